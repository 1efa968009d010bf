package io.claimmanager.journal;

import java.io.IOException;
import java.security.CodeSource;
import org.apache.nifi.controller.repository.FlowFileRepository;
import org.jspecify.annotations.Nullable;

/** Says that this NiFi has changed in a way that this release does not know. */
public final class HostRefusal {

    private HostRefusal() {}

    public static IOException of(String change, @Nullable Throwable cause) {
        return new IOException(
                ("This release of the claim manager cannot work with NiFi %s: %s. No data was changed. Install a release"
                                + " that supports it, or run 'claim-manager uninstall' with the NiFi release that last"
                                + " ran.")
                        .formatted(version(), change),
                cause);
    }

    private static String version() {
        String version = FlowFileRepository.class.getPackage().getImplementationVersion();
        CodeSource jar = FlowFileRepository.class.getProtectionDomain().getCodeSource();
        return version != null ? version : "at " + (jar == null ? "an unknown place" : jar.getLocation());
    }
}
