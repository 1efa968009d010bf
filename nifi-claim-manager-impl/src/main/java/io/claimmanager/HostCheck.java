package io.claimmanager;

import io.claimmanager.claim.GatedClaimManager;
import io.claimmanager.journal.RecordEncoder;
import io.claimmanager.journal.Records;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.security.CodeSource;
import java.util.List;
import org.apache.nifi.controller.repository.FlowFileRepository;
import org.apache.nifi.controller.repository.RepositoryRecordType;
import org.apache.nifi.controller.repository.StandardRepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.claim.ResourceClaimManager;

/** Refuses a NiFi whose interfaces, record types or journal have changed in a way that this release does not know. */
final class HostCheck {

    private HostCheck() {}

    /** Returns the encoder for this host's journal. */
    static RecordEncoder check(ResourceClaimManager host) throws IOException {
        try {
            List.of(DurableFlowFileRepository.class, DurableContentRepository.class, GatedClaimManager.class)
                    .forEach(HostCheck::requireComplete);
            List.of(RepositoryRecordType.values()).forEach(Records::effect);
            return new RecordEncoder(new StandardRepositoryRecordSerdeFactory(host).createSerDe(null));
        } catch (IllegalStateException | LinkageError e) {
            throw refusal(e);
        }
    }

    private static IOException refusal(Throwable cause) {
        return new IOException(
                ("This release of the claim manager cannot work with NiFi %s: %s. No data was changed. Install a release"
                                + " that supports it, or run 'claim-manager uninstall' with the NiFi release that last"
                                + " ran.")
                        .formatted(version(), cause instanceof LinkageError ? cause : cause.getMessage()),
                cause);
    }

    private static void requireComplete(Class<?> ours) {
        for (Method method : ours.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers())) {
                throw new IllegalStateException("it needs the new method " + method);
            }
        }
    }

    private static String version() {
        String version = FlowFileRepository.class.getPackage().getImplementationVersion();
        CodeSource jar = FlowFileRepository.class.getProtectionDomain().getCodeSource();
        return version != null ? version : "at " + (jar == null ? "an unknown place" : jar.getLocation());
    }
}
