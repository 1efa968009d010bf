package io.claimmanager.harness;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Nothing that drives a scratch node can recover from a failed file operation or an interrupt. */
public final class Unchecked {
    /** Work with a result. */
    public interface Call<T> {
        T call() throws IOException, InterruptedException;
    }

    /** Work without one. */
    public interface Action {
        void run() throws IOException, InterruptedException;
    }

    private Unchecked() {}

    public static <T> T get(Call<T> call) {
        try {
            return call.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        }
    }

    public static void run(Action action) {
        get(() -> {
            action.run();
            return true;
        });
    }
}
