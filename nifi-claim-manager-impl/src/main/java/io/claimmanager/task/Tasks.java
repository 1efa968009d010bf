package io.claimmanager.task;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The tasks of one node, which stop together. */
public final class Tasks {

    private final Scheduler scheduler;
    private final List<Scheduler.Task> tasks = new CopyOnWriteArrayList<>();

    public Tasks(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public Scheduler.Task schedule(String name, Duration interval, Scheduler.Step step) {
        Scheduler.Task task = scheduler.schedule(name, interval, step);
        tasks.add(task);
        return task;
    }

    /** Stops them, last first. */
    public void stop() {
        tasks.reversed().forEach(Scheduler.Task::stop);
    }
}
