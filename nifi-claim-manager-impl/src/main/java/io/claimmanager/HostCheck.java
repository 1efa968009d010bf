package io.claimmanager;

import io.claimmanager.claim.GatedClaimManager;
import io.claimmanager.journal.HostRefusal;
import io.claimmanager.journal.RecordEncoder;
import io.claimmanager.journal.Records;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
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
            RecordEncoder encoder = new RecordEncoder(new StandardRepositoryRecordSerdeFactory(host).createSerDe(null));
            if (!encoder.carriesNotes()) {
                throw HostRefusal.of("it writes DELETE records to its journal in a new way", null);
            }
            return encoder;
        } catch (IllegalStateException e) {
            throw HostRefusal.of(String.valueOf(e.getMessage()), e);
        } catch (LinkageError e) {
            throw HostRefusal.of(e.toString(), e);
        }
    }

    private static void requireComplete(Class<?> ours) {
        for (Method method : ours.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers())) {
                throw new IllegalStateException("it needs the new method " + method);
            }
        }
    }
}
