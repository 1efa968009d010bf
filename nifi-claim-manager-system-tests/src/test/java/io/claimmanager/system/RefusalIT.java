package io.claimmanager.system;

import static io.claimmanager.harness.Repositories.CONTENT_IMPLEMENTATION;
import static io.claimmanager.harness.Repositories.FLOWFILE_IMPLEMENTATION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.claimmanager.harness.FileTree;
import io.claimmanager.harness.NiFiHome;
import io.claimmanager.harness.NiFiNode;
import io.claimmanager.harness.Repositories;
import io.claimmanager.harness.StartFailedException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalIT {
    @AutoClose
    private final NiFiHome home = NiFiHome.scratch().use(Repositories.OURS);

    @ParameterizedTest
    @ValueSource(strings = {FLOWFILE_IMPLEMENTATION, CONTENT_IMPLEMENTATION})
    void withOnlyOneRepositoryOursNiFiStopsAndNamesThePropertyAndItsCure(String leftStock) {
        home.set(leftStock, Repositories.STOCK.properties().get(leftStock));

        assertRefused(home, leftStock, Repositories.OURS.properties().get(leftStock));
        assertThat(FileTree.files(home.flowFileRepository())).isEmpty();
        assertThat(FileTree.files(home.container().path())).isEmpty();
    }

    @Test
    void aSecondNodeOnTheSameDirectoriesStopsAndNamesThem() {
        try (NiFiNode first = new NiFiNode(home).start();
                NiFiHome second = NiFiHome.scratch().use(Repositories.OURS)) {
            second.set(NiFiHome.FLOWFILE_DIRECTORY, home.flowFileRepository());
            second.set(NiFiHome.CONTENT_DIRECTORY, home.container().path());

            assertRefused(second, home.flowFileRepository().toString());
            assertThat(first.log().errors()).isEmpty();
        }
    }

    private static void assertRefused(NiFiHome home, String... words) {
        try (NiFiNode node = new NiFiNode(home)) {
            assertThatThrownBy(node::start)
                    .isInstanceOf(StartFailedException.class)
                    .hasMessageContainingAll(words);
        }
    }
}
