package io.claimmanager.task;

import java.io.IOException;
import java.time.Duration;

/** Runs background steps. A node gives each its own thread; a test can keep the steps and call them by hand. */
public interface Scheduler {

    /** One bounded piece of background work. */
    @FunctionalInterface
    interface Step {
        /** Returns how much was done. A step that did something is run again at once. */
        int run() throws IOException;
    }

    /** A scheduled step. */
    interface Task {
        /** Runs the step soon. Calls that arrive before that run begins share it. */
        void nudge();

        /** Waits for a running step to end, and runs no more. */
        void stop();
    }

    /** Runs a step whenever it is nudged, and otherwise after each interval. */
    Task schedule(String name, Duration interval, Step step);

    /** Returns how long a step may block while it waits for work. */
    Duration patience();
}
