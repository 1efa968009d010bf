package io.claimmanager.harness;

import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A node's provenance events. */
public record Provenance(RestClient api) {
    /** One event. "Input" is the FlowFile's content as it was before the event, which is what a replay queues. */
    public record Event(RestClient api, long id) {
        public boolean isInputAvailable() {
            return api.get(path()).at("/provenanceEvent/inputContentAvailable").asBoolean();
        }

        public byte[] downloadInput() {
            return api.download(path() + "/content/input");
        }

        public void replay() {
            api.post("/provenance-events/replays", Map.of("eventId", id));
        }

        private String path() {
            return "/provenance-events/" + id;
        }
    }

    /** Waits until an event of this type, such as DROP, is indexed for a file name. */
    public Event find(String eventType, String filename) {
        Map<String, ?> terms = Map.of("EventType", Map.of("value", eventType), "Filename", Map.of("value", filename));
        Map<String, ?> query = Map.of("provenance", Map.of("request", Map.of("maxResults", 1, "searchTerms", terms)));
        JsonNode events = Wait.until(
                "a " + eventType + " event is indexed for " + filename,
                () -> api.complete("/provenance", "provenance", query).at("/results/provenanceEvents"),
                found -> !found.isEmpty());
        return new Event(api, events.path(0).path("eventId").asLong());
    }
}
