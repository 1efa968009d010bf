package io.claimmanager.harness;

import java.util.Map;

/** Whose repositories a node runs on: the three properties that an install changes. */
public enum Repositories {
    STOCK(
            "org.apache.nifi.controller.repository.WriteAheadFlowFileRepository",
            "org.apache.nifi.controller.repository.FileSystemRepository",
            "50 KB"),
    OURS("io.claimmanager.DurableFlowFileRepository", "io.claimmanager.DurableContentRepository", "8 MB");

    public static final String FLOWFILE_IMPLEMENTATION = "nifi.flowfile.repository.implementation";
    public static final String CONTENT_IMPLEMENTATION = "nifi.content.repository.implementation";
    public static final String APPENDABLE_SIZE = "nifi.content.claim.max.appendable.size";

    private final String flowFileClass;
    private final String contentClass;
    private final String appendableSize;

    Repositories(String flowFileClass, String contentClass, String appendableSize) {
        this.flowFileClass = flowFileClass;
        this.contentClass = contentClass;
        this.appendableSize = appendableSize;
    }

    public Map<String, String> properties() {
        return Map.of(
                FLOWFILE_IMPLEMENTATION, flowFileClass,
                CONTENT_IMPLEMENTATION, contentClass,
                APPENDABLE_SIZE, appendableSize);
    }
}
