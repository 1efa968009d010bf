package io.claimmanager.recovery;

import io.claimmanager.flowfile.References;
import io.claimmanager.flowfile.SwapDirectory;
import io.claimmanager.flowfile.SwapFile;
import io.claimmanager.journal.RecordedState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How the swap files on disk differ from those that the journal knows.
 *
 * @param missing known, and not on disk
 * @param unreadable on disk and perhaps needed, with references that nobody can tell
 * @param stale not known to our own journal, so their FlowFiles are recorded elsewhere or gone
 * @param unclaimed not known to NiFi's journal, which can forget a swap file; their content is kept
 */
public record SwapSurvey(List<String> missing, List<Path> unreadable, List<Path> stale, List<Path> unclaimed) {

    /** Tallies every swap file that may matter, and corrects the recorded locations. */
    static SwapSurvey take(References references, boolean journalIsOurs) throws IOException {
        SwapSurvey survey = new SwapSurvey(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        SwapDirectory directory = references.swapDirectory();
        RecordedState recorded = references.recorded();
        Map<String, Path> files = directory.list(directory.path());
        for (String location : List.copyOf(recorded.swapLocations())) {
            Path file = files.remove(RecordedState.swapKey(location));
            if (file == null) {
                recorded.removeSwapFile(location);
                survey.missing.add(location);
            } else {
                recorded.addSwapFile(file.toString());
                survey.tally(file, references);
            }
        }
        (journalIsOurs ? survey.stale : survey.unclaimed).addAll(files.values());
        survey.unclaimed.addAll(directory.list(directory.unclaimed()).values());
        survey.unclaimed.forEach(file -> survey.tally(file, references));
        return survey;
    }

    private void tally(Path file, References references) {
        try {
            references.add(SwapFile.read(file, references.swapDirectory()));
        } catch (IOException | RuntimeException e) {
            unreadable.add(file);
        }
    }
}
