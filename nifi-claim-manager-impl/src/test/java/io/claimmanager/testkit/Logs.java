package io.claimmanager.testkit;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.AppenderBase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Takes the log away from the console until it is closed, and keeps it for a test to read. Needs Logback. */
public final class Logs implements AutoCloseable {

    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private final Level usualLevel = root.getLevel();
    private final List<Appender<ILoggingEvent>> usual = new ArrayList<>();
    private final List<String> lines = Collections.synchronizedList(new ArrayList<>());
    private final AppenderBase<ILoggingEvent> keeper = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            lines.add(event.getLevel() + " " + event.getFormattedMessage());
        }
    };

    private Logs(Level level) {
        root.iteratorForAppenders().forEachRemaining(usual::add);
        usual.forEach(root::detachAppender);
        keeper.start();
        root.addAppender(keeper);
        root.setLevel(level);
    }

    public static Logs capture() {
        return new Logs(Level.INFO);
    }

    public static Logs silence() {
        return new Logs(Level.OFF);
    }

    /** Returns each message so far, after its level and a space. */
    public List<String> lines() {
        return List.copyOf(lines);
    }

    public void clear() {
        lines.clear();
    }

    @Override
    public void close() {
        root.detachAppender(keeper);
        usual.forEach(root::addAppender);
        root.setLevel(usualLevel);
    }
}
