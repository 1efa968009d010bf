package io.claimmanager.cli;

import static io.claimmanager.cli.TestHome.DIRECTORIES;
import static io.claimmanager.cli.TestHome.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import io.claimmanager.cli.TestHome.Result;
import io.claimmanager.testkit.TestNode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstallTest {
    private static final String OURS = """
            # Repositories
            nifi.flowfile.repository.implementation=io.claimmanager.DurableFlowFileRepository
            nifi.content.repository.implementation=io.claimmanager.DurableContentRepository
            nifi.content.claim.max.appendable.size=8 MB
            """ + DIRECTORIES;
    private static final String BACKUP = "conf/nifi.properties.before-claim-manager";
    private static final String NAR = "lib/nifi-claim-manager-nar-2.0.nar";

    private TestHome home;

    @BeforeEach
    void makeHome(@TempDir Path scratch) throws IOException {
        home = new TestHome(scratch);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void onlyThreeValuesChangeAndUninstallingBringsBackEveryByte(String lineEnd) throws IOException {
        String other = "# café \\\n  spaced : out  \nlong=one \\\n  two\nrepeated=1\nrepeated=1\n\nlast=no line end";
        home.write((STOCK.replace("=", " = ") + other).replace("\n", lineEnd));
        Map<String, String> before = home.files();

        assertThat(home.install().status()).isZero();
        assertThat(home.read()).isEqualTo((OURS.replace("=", " = ") + other).replace("\n", lineEnd));
        assertThat(home.files()).containsEntry(BACKUP, before.get("conf/nifi.properties"));
        assertThat(home.path.resolve(NAR)).hasSameBinaryContentAs(home.nar);

        assertThat(home.run("uninstall").status()).isZero();
        assertThat(home.files()).isEqualTo(before);
    }

    @Test
    void keysThatWereAbsentAreAddedAndRemovedAgain() throws IOException {
        home.write(DIRECTORIES.strip());

        home.install();
        assertThat(home.read().lines()).containsAll(OURS.lines().skip(1).toList());

        home.run("uninstall");
        assertThat(home.read()).isEqualTo(DIRECTORIES.strip());
    }

    @Test
    void aRepeatedKeyIsSetEverywhereSinceNiFiRefusesTwoValues() throws IOException {
        home.write(STOCK + "nifi.content.claim.max.appendable.size=50 KB\n");

        assertThat(home.install().err()).isEmpty();

        assertThat(home.read()).isEqualTo(OURS + "nifi.content.claim.max.appendable.size=8 MB\n");
    }

    @Test
    void anotherKeyWithTwoValuesIsLeftAloneWithAWarning() throws IOException {
        home.write(STOCK + "twice=1\ntwice=2\n");

        assertThat(home.install().err()).contains("twice has different values");

        assertThat(home.read()).isEqualTo(OURS + "twice=1\ntwice=2\n");
    }

    @Test
    void aSecondInstallKeepsTheBackupAndATunedSegmentSize() throws IOException {
        home.install();
        home.write(OURS.replace("8 MB", "32 MB"));
        Map<String, String> before = home.files();

        assertThat(home.install().out()).contains("Already installed");

        assertThat(home.files()).isEqualTo(before).containsEntry(BACKUP, STOCK);
    }

    @Test
    void olderNarsGoWhereverNiFiWouldFindThemAndWhateverTheyAreCalled() throws IOException {
        home.write(STOCK + "nifi.nar.library.directory.custom=./custom\n");
        for (String old : List.of("lib/old.nar", "extensions/renamed.nar", "custom/mine.nar")) {
            TestHome.writeNar(home.path.resolve(old), "nifi-claim-manager-nar", "1.0");
        }
        Files.writeString(home.path.resolve("lib/nifi-claim-manager-nar-1.1.nar"), "a download that failed");
        TestHome.writeNar(home.path.resolve("lib/other.nar"), "other-nar", "1.0");

        home.install();

        assertThat(home.files().keySet())
                .filteredOn(name -> name.endsWith(".nar"))
                .containsExactlyInAnyOrder(NAR, "lib/other.nar");
    }

    @Test
    void dryRunsSayWhatWouldChangeAndChangeNothing() throws IOException {
        Map<String, String> stock = home.files();
        assertThat(home.install("--dry-run").out()).contains(NAR, BACKUP, "appendable.size=8 MB");
        assertThat(home.files()).isEqualTo(stock);

        home.install();
        Map<String, String> installed = home.files();
        assertThat(home.run("uninstall", "--dry-run").out()).contains(NAR, "appendable.size=1 MB");
        assertThat(home.files()).isEqualTo(installed);
    }

    @Test
    void uninstallingKeepsWhatWasEditedSinceTheInstall() throws IOException {
        home.install();
        home.write(OURS + "nifi.sensitive.props.key=generated\n");

        home.run("uninstall");

        assertThat(home.read()).isEqualTo(STOCK + "nifi.sensitive.props.key=generated\n");
        assertThat(home.run("uninstall").out()).contains("nothing to uninstall");
    }

    @Test
    void theDataCanBeHandedBackWithoutTouchingConfOrLib() throws IOException {
        home.install();
        Map<String, String> installed = home.files();
        try (TestNode node = TestNode.ours(home.path).start()) {
            node.ingest("a", new byte[10]);
        }

        assertThat(home.run("uninstall", "--data-only").status()).isZero();

        assertThat(home.files()).containsAllEntriesOf(installed);
        assertThat(home.run("inspect", "--json").out()).contains("\"lastWriter\" : \"STOCK\"", "\"count\" : 1,");
    }

    @Test
    void anInstallMadeByHandGoesBackToShippedValues() throws IOException {
        home.write(OURS);

        home.run("uninstall");

        assertThat(home.read()).isEqualTo(STOCK.replace("1 MB", "50 KB"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void linkedPropertiesStayLinkedAndTheyAndTheBackupStayPrivate() throws IOException {
        Path real = Files.move(home.propertiesFile, home.path.resolve("secret.properties"));
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("r--r-----"));
        Files.createSymbolicLink(home.propertiesFile, real);

        home.install();

        assertThat(home.propertiesFile).isSymbolicLink().hasContent(OURS);
        for (Path file : List.of(real, home.path.resolve(BACKUP))) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("r--r-----");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nifi.flowfile.repository.checkpoint.interval=often",
                "nifi.flowfile.repository.directory=./elsewhere",
                "nifi.content.repository.implementation=com.example.Encrypted"
            })
    void aSettingThatTheNodeCouldNotStartWithIsNamedAndNothingChanges(String line) throws IOException {
        home.write(STOCK + line);
        assertInstallIsRefused(line.substring(0, line.indexOf('=')));
    }

    @Test
    void aWindowsPathThatJavaCannotReadIsReportedByItsLine() throws IOException {
        home.write(STOCK + "nifi.database.directory=C:\\users\\nifi\n");
        assertInstallIsRefused("Line 7");
    }

    @Test
    void anotherNarIsRefused() throws IOException {
        TestHome.writeNar(home.nar, "other-nar", "1.0");
        assertInstallIsRefused("not the claim manager's NAR");
    }

    @Test
    void aStockNodeIsKnownToBeRunningByTheLockOnItsDatabase() throws IOException {
        Path lock =
                Files.createDirectory(home.path.resolve("database_repository")).resolve("xd.lck");
        try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            channel.lock();
            assertInstallIsRefused("Stop NiFi");
        }
        assertThat(home.install().status()).isZero();
    }

    private void assertInstallIsRefused(String cause) throws IOException {
        Map<String, String> before = home.files();
        Result result = home.install();
        assertThat(result.status()).isEqualTo(Main.FAILED);
        assertThat(result.err()).contains(cause).hasLineCount(1);
        assertThat(home.files()).isEqualTo(before);
    }
}
