package io.claimmanager.cases;

import static io.claimmanager.testkit.TestNode.to;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.claimmanager.disk.Disk;
import io.claimmanager.testkit.Address;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.nifi.controller.queue.FlowFileQueue;
import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.RepositoryRecord;
import org.apache.nifi.controller.repository.StandardFlowFileRecord;
import org.apache.nifi.controller.repository.StandardRepositoryRecord;
import org.apache.nifi.controller.repository.claim.ContentClaim;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Giving back dead ranges never harms a FlowFile that shares its bytes with one that was dropped. */
class SharedContentTest extends NodeCase {
    private final byte[] large = Payloads.of(MB);
    private Address address;

    /** What happens to one copy, in queue {@code b}, of a FlowFile whose other copy must stay whole. */
    enum Fate {
        CLONED_AND_BOTH_DROPPED,
        SLICED_AND_ALL_DROPPED,
        CLONE_ROLLED_BACK,
        OVERWRITTEN,
        SENT_BY_SITE_TO_SITE,
        BALANCED_OR_OFFLOADED
    }

    /** Where the copy that must stay whole is meanwhile. */
    enum Place {
        IN_MEMORY,
        SWAPPED_OUT,
        RECOVERED,
        RECOVERED_WHILE_SWAPPED_OUT,
        IN_A_SESSION
    }

    @BeforeEach
    void startWithoutArchive() throws IOException {
        start(rig.node().archive(false));
    }

    static Stream<Arguments> theOtherCopyOfAFanOutStaysWhole() {
        return Stream.of(Fate.values())
                .flatMap(fate -> Stream.of(Place.values()).map(place -> arguments(fate, place)));
    }

    @ParameterizedTest
    @MethodSource
    void theOtherCopyOfAFanOutStaysWhole(Fate fate, Place place) throws IOException {
        ingestAndDrop(Payloads.of(MB));
        ProcessSession source = node.session();
        FlowFile original = source.write(source.create(), out -> out.write(large));
        source.transfer(original, to("a", "b"));
        source.commit();
        address = Address.of(original);
        if (place == Place.SWAPPED_OUT || place == Place.RECOVERED_WHILE_SWAPPED_OUT) {
            node.swapOut("a", 1);
        }
        if (place == Place.RECOVERED || place == Place.RECOVERED_WHILE_SWAPPED_OUT) {
            restart();
        }
        ProcessSession holder = node.session("a");
        if (place == Place.IN_A_SESSION) {
            holder.remove(holder.get());
        }

        meet(fate);
        settle();
        holder.rollback();

        assertThat(allocated(address)).as("its dead neighbours are given back").isEqualTo(MB);
        assertThat(node.drain("a")).containsExactly(large);
        assertNothingRemains();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4095, 4096, 4097, 512 * KB, MB - KB})
    void aSliceKeepsItsOwnBytesAndNotItsParents(int offset) throws IOException {
        address = ingest("b", large);
        ProcessSession session = node.session("b");
        FlowFile parent = session.get();
        session.transfer(session.clone(parent, offset, KB), to("a"));
        session.remove(parent);
        session.commit();
        settle();

        byte[] slice = Arrays.copyOfRange(large, offset, offset + KB);
        assertThat(allocated(address)).isLessThanOrEqualTo(2 * Disk.BLOCK);
        assertThat(peek("a")).containsExactly(slice);
        restart();
        assertThat(node.drain("a")).containsExactly(slice);
    }

    @Test
    void aCloneThatIsNotCommittedYetKeepsItsBytes() throws IOException {
        ingest("a", Payloads.of(KB));
        ingest("b", large);
        ProcessSession session = node.session("b");
        FlowFile parent = session.get();
        FlowFile clone = session.clone(parent);
        session.remove(parent);
        ingestAndDrop(Payloads.of(MB));

        settle();
        session.transfer(clone, to("b"));
        session.commit();
        settle();

        assertThat(node.drain("b")).containsExactly(large);
    }

    /** NiFi's receiver puts a whole transaction in one claim, and calls each new FlowFile an update. */
    @Test
    void flowFilesReceivedByLoadBalancingKeepTheirPartOfOneClaim() throws IOException {
        int part = MB / 4;
        ContentClaim claim = node.content().create(false);
        node.content().importFrom(new ByteArrayInputStream(large), claim);
        List<RepositoryRecord> records = new ArrayList<>();
        for (String queue : List.of("b", "a", "b", "b")) {
            node.content().incrementClaimaintCount(claim);
            FlowFileRecord flowFile = new StandardFlowFileRecord.Builder()
                    .id(node.flowFiles().getNextFlowFileSequence())
                    .addAttribute("uuid", UUID.randomUUID().toString())
                    .contentClaim(claim)
                    .contentClaimOffset((long) records.size() * part)
                    .size(part)
                    .build();
            StandardRepositoryRecord record = new StandardRepositoryRecord(node.queue(queue), flowFile);
            record.setDestination(node.queue(queue));
            records.add(record);
        }
        node.content().decrementClaimantCount(claim);
        settle();
        node.flowFiles().updateRepository(records);
        records.forEach(record -> record.getDestination().put(record.getCurrent()));

        dropAll("b");
        settle();

        assertThat(allocated(Address.of(records.getFirst().getCurrent())))
                .isBetween((long) part, (long) part + Disk.BLOCK);
        assertThat(node.drain("a")).containsExactly(Arrays.copyOfRange(large, part, 2 * part));
        assertNothingRemains();
    }

    private void meet(Fate fate) throws IOException {
        if (fate == Fate.BALANCED_OR_OFFLOADED) {
            sendToAnotherNode();
            return;
        }
        ProcessSession session = node.session("b");
        FlowFile copy = session.get();
        switch (fate) {
            case CLONED_AND_BOTH_DROPPED -> session.remove(session.clone(copy));
            case SLICED_AND_ALL_DROPPED -> session.remove(session.clone(copy, KB, 100 * KB));
            case OVERWRITTEN -> copy = session.write(copy, out -> out.write(Payloads.of(MB)));
            case SENT_BY_SITE_TO_SITE -> session.exportTo(copy, OutputStream.nullOutputStream());
            default -> {
                session.clone(copy);
                session.rollback();
                copy = session.get();
            }
        }
        session.remove(copy);
        session.commit();
    }

    /** Does what a remote queue partition does: it reads and records the drop itself, with no session. */
    private void sendToAnotherNode() throws IOException {
        FlowFileQueue queue = node.queue("b");
        FlowFileRecord sent = queue.poll(new HashSet<>());
        node.content().exportTo(sent.getContentClaim(), OutputStream.nullOutputStream());
        StandardRepositoryRecord record = new StandardRepositoryRecord(queue, sent);
        record.markForDelete();
        node.flowFiles().updateRepository(List.of(record));
        queue.acknowledge(sent);
    }
}
