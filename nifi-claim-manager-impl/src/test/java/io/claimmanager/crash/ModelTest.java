package io.claimmanager.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.crash.Model.Commit;
import io.claimmanager.crash.Model.Crash;
import io.claimmanager.crash.Model.Item;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ModelTest {

    private static final Item ONE = new Item(1, "a");
    private static final Item TWO = new Item(2, "a");
    private static final Item THREE = new Item(3, "a");

    private final Model model = new Model();

    @Test
    void aCutMayUndoTheLastCommitsButAKillMayNot() {
        model.returned(call(Set.of(), Set.of(ONE)));
        model.returned(call(Set.of(ONE), Set.of(TWO)));

        assertThatThrownBy(() -> model.recovered(Set.of(ONE), Crash.KILL)).hasMessageStartingWith("LOST_COMMIT");
        assertThat(model.recovered(Set.of(ONE), Crash.POWER_CUT)).isEqualTo(1);
    }

    @Test
    void aCommitThatWaitedMustSurvive() {
        Commit source = call(Set.of(), Set.of(ONE));
        source.durableOnReturn = true;
        model.returned(source);

        assertThatThrownBy(() -> model.recovered(Set.of(), Crash.POWER_CUT)).hasMessageStartingWith("LOST_COMMIT");
    }

    @Test
    void aLaterCommitWithoutAnEarlierIsNoPrefix() {
        model.returned(call(Set.of(), Set.of(ONE)));
        model.returned(call(Set.of(), Set.of(TWO)));

        assertThatThrownBy(() -> model.recovered(Set.of(TWO), Crash.POWER_CUT)).hasMessageStartingWith("NOT_A_PREFIX");
    }

    @Test
    void overlappingCommitsMayLandInEitherOrder() {
        Commit first = call(Set.of(), Set.of(ONE));
        model.returned(call(Set.of(), Set.of(TWO)));
        model.returned(first);

        assertThat(model.recovered(Set.of(TWO), Crash.POWER_CUT)).isEqualTo(1);
    }

    @Test
    void aHandOffOrdersCommitsThatOverlap() {
        Commit first = call(Set.of(), Set.of(ONE, TWO));
        model.returned(call(Set.of(ONE), Set.of(THREE)));
        model.returned(first);

        assertThatThrownBy(() -> model.recovered(Set.of(THREE), Crash.POWER_CUT))
                .hasMessageStartingWith("NOT_A_PREFIX");
    }

    @Test
    void halfACommitIsNoPrefix() {
        call(Set.of(), Set.of(ONE, TWO));

        assertThatThrownBy(() -> model.recovered(Set.of(ONE), Crash.POWER_CUT)).hasMessageStartingWith("NOT_A_PREFIX");
    }

    private Commit call(Set<Item> takes, Set<Item> leaves) {
        Commit commit = new Commit();
        commit.takes.addAll(takes);
        commit.leaves.addAll(leaves);
        model.calling(commit);
        return commit;
    }
}
