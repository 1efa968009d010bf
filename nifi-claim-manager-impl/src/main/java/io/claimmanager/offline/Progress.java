package io.claimmanager.offline;

/** Hears how far a long piece of work has got. Any thread may call it, and often. */
@FunctionalInterface
public interface Progress {
    Progress NONE = (activity, done, total) -> {};

    /** Reports on an activity. The total is 0 if its steps cannot be counted. */
    void update(String activity, long done, long total);

    default void begin(String activity) {
        update(activity, 0, 0);
    }
}
