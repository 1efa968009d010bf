package io.claimmanager.sync;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.nifi.controller.repository.claim.ResourceClaim;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;
import org.jspecify.annotations.Nullable;

/** A content file in NiFi's layout: {@code <container>/<section>/<millis>-<number>}. */
public record SegmentAddress(String container, int section, long millis, long number) {

    public static final int SECTIONS = 1024;

    private static final long MOST_IN_A_RUN = 1L << 40;
    private static final Pattern SECTION = Pattern.compile("0|[1-9]\\d{0,3}");
    private static final Pattern ID = Pattern.compile("(0|[1-9]\\d{0,17})-(0|[1-9]\\d{0,17})");

    /** Returns the number of a section's directory, or -1 if NiFi would not have named one so. */
    public static int parseSection(String name) {
        int section = SECTION.matcher(name).matches() ? Integer.parseInt(name) : -1;
        return section < SECTIONS ? section : -1;
    }

    /** Returns null if NiFi would not have named a file so. */
    public static @Nullable SegmentAddress parse(String container, int section, String id) {
        Matcher matcher = ID.matcher(id);
        return section >= 0 && matcher.matches()
                ? new SegmentAddress(
                        container, section, Long.parseLong(matcher.group(1)), Long.parseLong(matcher.group(2)))
                : null;
    }

    public static @Nullable SegmentAddress of(ResourceClaim claim) {
        return parse(claim.getContainer(), parseSection(claim.getSection()), claim.getId());
    }

    /** Says whether this segment can be one of those that a run numbered upwards from the given number. */
    public boolean isNumberedFrom(long first) {
        return number >= first && number - first < MOST_IN_A_RUN;
    }

    public String id() {
        return millis + "-" + number;
    }

    /** Returns a claim on this file that is not writable, and counts nothing. */
    public ResourceClaim claim(ResourceClaimManager manager) {
        return manager.newResourceClaim(container, Integer.toString(section), id(), false, false);
    }
}
