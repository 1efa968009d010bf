package io.claimmanager.testkit;

import io.claimmanager.Environment;
import io.claimmanager.disk.Disk;
import io.claimmanager.task.Scheduler;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** An environment that can be taken from a node, as the system takes files, locks and threads from a dead process. */
final class Mortal implements Scheduler {

    private final Set<Closeable> held = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final List<Task> tasks = new CopyOnWriteArrayList<>();
    private final Environment real;
    private volatile boolean dead;

    Mortal(Environment real) {
        this.real = real;
    }

    Environment environment() {
        Disk disk = (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(),
                new Class<?>[] {Disk.class},
                (proxy, method, arguments) -> callDisk(method, arguments));
        return new Environment(disk, real.clock(), this);
    }

    @Override
    public Task schedule(String name, Duration interval, Step step) {
        Task task = real.scheduler().schedule(name, interval, step);
        tasks.add(task);
        return task;
    }

    @Override
    public Duration patience() {
        return real.scheduler().patience();
    }

    void kill() throws IOException {
        dead = true;
        for (Closeable closeable : held.toArray(new Closeable[0])) {
            closeable.close();
        }
        tasks.forEach(Task::stop);
    }

    private Object callDisk(Method method, Object[] arguments) throws Throwable {
        if (dead) {
            throw new IOException("The node was killed");
        }
        try {
            Object result = method.invoke(real.disk(), arguments);
            if (result instanceof Closeable closeable) {
                held.add(closeable);
            }
            return result;
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
