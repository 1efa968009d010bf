package io.claimmanager.testkit;

/** The calls that a {@link HostileDisk} counts, and at which it can be made to fail. */
public enum Operation {
    OPEN,
    CREATE,
    READ,
    WRITE,
    SIZE,
    TRUNCATE,
    SYNC,
    STATUS,
    LIST,
    CREATE_DIRECTORY,
    /** Its path is the source. */
    MOVE,
    DELETE,
    SYNC_DIRECTORY,
    PUNCH_HOLE,
    VOLUME,
    LOCK;

    /** Says whether the call changes what a power cut can leave behind. */
    public boolean changesDisk() {
        return switch (this) {
            case CREATE, WRITE, TRUNCATE, SYNC, CREATE_DIRECTORY, MOVE, DELETE, SYNC_DIRECTORY, PUNCH_HOLE -> true;
            case OPEN, READ, SIZE, STATUS, LIST, VOLUME, LOCK -> false;
        };
    }
}
