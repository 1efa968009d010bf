package io.claimmanager.task;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Nudges tasks. It can be handed out before they are scheduled, which is how a step's own parts can ask for it. */
public final class Trigger implements Runnable {

    private final List<Scheduler.Task> tasks = new CopyOnWriteArrayList<>();

    public void add(Scheduler.Task task) {
        tasks.add(task);
    }

    @Override
    public void run() {
        tasks.forEach(Scheduler.Task::nudge);
    }
}
