package io.claimmanager.crash;

/** A broken promise. */
final class Violation extends AssertionError {

    private static final long serialVersionUID = 1;

    enum Kind {
        /** A FlowFile's content is missing or wrong, or a download gave other bytes. */
        CONTENT,
        /** The recovered queues are no prefix of the commits. */
        NOT_A_PREFIX,
        /** They are a prefix, but without a commit that had to survive. */
        LOST_COMMIT,
        /** The node did not start, or a call failed on a running disk. */
        FAILED_CALL,
        /** Something stayed on the disk after all was dropped. */
        LEAK
    }

    private final Kind kind;

    Violation(Kind kind, String detail, Throwable cause) {
        super(kind + ": " + detail, cause);
        this.kind = kind;
    }

    Violation(Kind kind, String detail) {
        this(kind, detail, null);
    }

    Kind kind() {
        return kind;
    }
}
