package io.claimmanager.sync;

import java.util.List;

/**
 * The segments that may hold bytes which are not on disk: those listed, and all that are numbered from {@code
 * nextNumber} on. Every other segment is sealed and synced. Each journal opens with this.
 */
public record Unfinished(long nextNumber, List<ContentCheck> segments) {}
