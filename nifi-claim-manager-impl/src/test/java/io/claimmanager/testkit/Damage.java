package io.claimmanager.testkit;

/** What a power cut does to one file's unsynced changes. */
public enum Damage {
    /** All reached the disk. */
    KEPT,
    /** None did: the file is as it was at its last sync. */
    LOST,
    /** The first part of what was appended did. */
    HALVED,
    /** The length did, and no page: appended bytes read as zeros. */
    ZEROED,
    /** Some pages did. Appended bytes in the others are zeros. */
    PATCHY,
    /** Some pages did. Appended bytes in the others are noise. */
    GARBLED
}
