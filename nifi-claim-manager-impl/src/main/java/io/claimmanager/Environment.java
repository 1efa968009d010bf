package io.claimmanager;

import io.claimmanager.disk.Disk;
import io.claimmanager.disk.LocalDisk;
import io.claimmanager.task.Scheduler;
import io.claimmanager.task.ThreadScheduler;
import java.time.InstantSource;

/** What the repositories take from the machine. Tests and benchmarks supply their own. */
public record Environment(Disk disk, InstantSource clock, Scheduler scheduler) {

    /** Returns the real disk, clock and threads. */
    public static Environment system() {
        return new Environment(new LocalDisk(), InstantSource.system(), new ThreadScheduler());
    }
}
