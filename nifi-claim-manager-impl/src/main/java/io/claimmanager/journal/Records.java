package io.claimmanager.journal;

import org.apache.nifi.controller.repository.FlowFileRecord;
import org.apache.nifi.controller.repository.ReconstitutedSerializedRepositoryRecord;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.jspecify.annotations.Nullable;

/** Makes NiFi's journal records, and says what each type does. */
public final class Records {

    /** What a type of record does to the recorded state. */
    public enum Effect {
        STORE,
        REMOVE,
        SWAP_IN,
        SWAP_OUT,
        SWAP_FILE_DELETED,
        SWAP_FILE_RENAMED,
        /** Not journalled. */
        NONE
    }

    private static final RepositoryRecordType[] TYPES = RepositoryRecordType.values();
    private static final @Nullable Effect[] EFFECTS = new Effect[TYPES.length];

    static {
        for (int i = 0; i < TYPES.length; i++) {
            EFFECTS[i] = switch (TYPES[i].name()) { // by name: later NiFi releases have more types
                case "CREATE", "UPDATE" -> Effect.STORE;
                case "DELETE", "CONTENTMISSING" -> Effect.REMOVE;
                case "SWAP_IN" -> Effect.SWAP_IN;
                case "SWAP_OUT" -> Effect.SWAP_OUT;
                case "SWAP_FILE_DELETED" -> Effect.SWAP_FILE_DELETED;
                case "SWAP_FILE_RENAMED" -> Effect.SWAP_FILE_RENAMED;
                case "CLEANUP_TRANSIENT_CLAIMS" -> Effect.NONE;
                default -> null;
            };
        }
    }

    private Records() {}

    @SuppressWarnings("EnumOrdinal") // the table is built from this host's own constants
    public static Effect effect(RepositoryRecordType type) {
        Effect effect = EFFECTS[type.ordinal()];
        if (effect == null) {
            throw new IllegalStateException("its FlowFile repository has a record type " + type + " that is new");
        }
        return effect;
    }

    public static SerializedRepositoryRecord of(
            RepositoryRecordType type, FlowFileRecord flowFile, @Nullable String queue, @Nullable String swapLocation) {
        return new ReconstitutedSerializedRepositoryRecord.Builder()
                .type(type)
                .flowFileRecord(flowFile)
                .queueIdentifier(queue)
                .swapLocation(swapLocation)
                .build();
    }

    /** Returns the swap file that a renaming replaces. NiFi has had this method since 2.9. */
    public static String renamedFrom(SerializedRepositoryRecord record) {
        try {
            return (String) SerializedRepositoryRecord.class
                    .getMethod("getOriginalSwapLocation")
                    .invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This NiFi renames swap files without saying which", e);
        }
    }
}
