package io.claimmanager.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.AccessDeniedException;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;

/**
 * The command line. It starts without NiFi's classes, so it parses its arguments twice: here, to answer a request for
 * help or learn the home, and again in a class loader that has that home's jars.
 */
@Command(
        name = "claim-manager",
        description = "Installs the claim manager in a stopped NiFi, removes it, or inspects the repositories.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        subcommands = {InstallCommand.class, UninstallCommand.class, InspectCommand.class})
public final class Main {
    static final int UNSOUND = 1;
    static final int FAILED = 3;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine()
                .setExecutionStrategy(parsed -> runInHost(parsed, arguments))
                .execute(arguments));
    }

    /** Runs a command where NiFi's classes can be loaded, and returns its exit status. */
    public static int run(String[] arguments) {
        return commandLine().execute(arguments);
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, command.getErr()));
    }

    static String version() {
        return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unreleased");
    }

    private static int runInHost(ParseResult parsed, String[] arguments) {
        if (!parsed.hasSubcommand()
                || parsed.asCommandLineList().stream()
                        .anyMatch(command -> command.isUsageHelpRequested() || command.isVersionHelpRequested())) {
            return new RunLast().execute(parsed);
        }
        HomeCommand command = (HomeCommand) parsed.subcommand().commandSpec().userObject();
        PrintWriter err = parsed.commandSpec().commandLine().getErr();
        try (HostClassLoader host = HostClassLoader.of(command.home())) {
            Thread.currentThread().setContextClassLoader(host);
            return (int) host.loadClass(Main.class.getName())
                    .getMethod("run", String[].class)
                    .invoke(null, (Object) arguments);
        } catch (InvocationTargetException e) {
            return report(Objects.requireNonNullElse(e.getCause(), e), err);
        } catch (IOException | ReflectiveOperationException | RuntimeException e) {
            return report(e, err);
        }
    }

    private static int report(Throwable failure, PrintWriter err) {
        String message = switch (failure) {
            case AccessDeniedException denied ->
                "Permission denied for " + denied.getFile() + ". Run this as the user that owns it, or as root.";
            case OutOfMemoryError full ->
                "Java ran out of memory. Give it as much as NiFi has: JDK_JAVA_OPTIONS=-Xmx8g, for instance.";
            case LinkageError mismatch ->
                "This release of the claim manager cannot work with that NiFi's jars (" + mismatch + ").";
            // The message of any other kind may be no more than a path.
            case IOException explained when explained.getClass() == IOException.class -> explained.getMessage();
            default -> failure.toString();
        };
        err.println("claim-manager: " + Text.printable(String.valueOf(message)));
        if (failure instanceof RuntimeException) {
            failure.printStackTrace(err);
        }
        err.flush();
        return FAILED;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"claim-manager " + version()};
        }
    }
}
