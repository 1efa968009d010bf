package io.claimmanager.cli;

import io.claimmanager.config.InvalidSettingException;
import io.claimmanager.config.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.util.NiFiProperties;
import org.jspecify.annotations.Nullable;

/** Which repositories a node's properties select, and the edits that change that. */
record Selection(PropertiesFile properties) {
    private record Key(String name, String stock, String ours) {}

    private static final List<Key> REPOSITORIES = List.of(
            new Key(
                    NiFiProperties.FLOWFILE_REPOSITORY_IMPLEMENTATION,
                    "org.apache.nifi.controller.repository.WriteAheadFlowFileRepository",
                    Settings.FLOWFILE_REPOSITORY),
            new Key(
                    NiFiProperties.CONTENT_REPOSITORY_IMPLEMENTATION,
                    "org.apache.nifi.controller.repository.FileSystemRepository",
                    Settings.CONTENT_REPOSITORY));
    private static final Key SEGMENT_SIZE = new Key(NiFiProperties.MAX_APPENDABLE_CLAIM_SIZE, "50 KB", "8 MB");
    private static final List<Key> KEYS = List.of(REPOSITORIES.get(0), REPOSITORIES.get(1), SEGMENT_SIZE);

    boolean isOurs() {
        return REPOSITORIES.stream().allMatch(this::isOurs);
    }

    /** Says whether neither repository is ours. */
    boolean isStock() {
        return REPOSITORIES.stream().noneMatch(this::isOurs);
    }

    /** Throws if a repository is neither NiFi's default nor ours, since its files may mean something else. */
    void requireKnown() throws IOException {
        for (Key key : REPOSITORIES) {
            String value = properties.get(key.name);
            if (!List.of("", key.stock, key.ours).contains(value)) {
                throw new IOException(
                        ("%s is '%s', and the claim manager knows the files of NiFi's default only. Set it"
                                        + " to %s. If another repository has been in use, empty its queues first.")
                                .formatted(key.name, value, key.stock));
            }
        }
    }

    /** Returns the settings as a node in that home would read them. */
    Settings settings(Home home) throws IOException {
        for (String key : properties.conflicts()) {
            if (key.equals(NiFiProperties.FLOWFILE_REPOSITORY_DIRECTORY)
                    || key.startsWith(NiFiProperties.REPOSITORY_CONTENT_PREFIX)) {
                throw new IOException(conflict(key, home));
            }
        }
        try {
            return Settings.forHome(new NiFiProperties(properties.values()), home.directory());
        } catch (InvalidSettingException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Returns a message for each key that is repeated with different values. */
    List<String> conflicts(Home home) {
        return properties.conflicts().stream().map(key -> conflict(key, home)).toList();
    }

    /** Once installed, the segment size is the operator's to tune. */
    PropertiesFile installed() {
        PropertiesFile edited = properties;
        for (Key key : isOurs() ? REPOSITORIES : KEYS) {
            edited = edited.set(key.name, key.ours);
        }
        return edited;
    }

    /** Takes the earlier values from the backup, or NiFi's shipped ones if the install was made by hand. */
    PropertiesFile uninstalled(@Nullable PropertiesFile backup) {
        PropertiesFile edited = properties;
        for (Key key : KEYS) {
            boolean changedByInstall = key.equals(SEGMENT_SIZE) ? backup != null || !isStock() : isOurs(key);
            if (changedByInstall) {
                edited = backup != null && new Selection(backup).isStock()
                        ? edited.restore(key.name, backup)
                        : edited.set(key.name, key.stock);
            }
        }
        return edited;
    }

    /** Says what the values of the three keys are in an edited file, where they differ. */
    List<String> differences(PropertiesFile edited) {
        List<String> differences = new ArrayList<>();
        for (Key key : KEYS) {
            String value = edited.get(key.name);
            if (!value.equals(properties.get(key.name))) {
                differences.add(value.isEmpty() ? key.name + " unset" : key.name + "=" + value);
            }
        }
        return differences;
    }

    private boolean isOurs(Key key) {
        return properties.get(key.name).equals(key.ours);
    }

    private static String conflict(String key, Home home) {
        return "%s has different values on several lines of %s, and NiFi does not start with that. Keep one."
                .formatted(key, home.propertiesPath());
    }
}
