package io.claimmanager.benchmarks.report;

import java.util.ArrayList;
import java.util.List;

/** A Markdown table: columns of words, then columns of figures. */
public final class Table {

    private final List<String> lines = new ArrayList<>();

    public Table(List<String> wordColumns, List<String> figureColumns) {
        List<String> header = new ArrayList<>(wordColumns);
        header.addAll(figureColumns);
        add(header.toArray(String[]::new));
        lines.add("|" + "---|".repeat(wordColumns.size()) + "--:|".repeat(figureColumns.size()));
    }

    public void add(String... cells) {
        lines.add("| " + String.join(" | ", cells) + " |");
    }

    /** Prints the table under a caption, unless it has no rows. */
    public void print(String caption) {
        if (lines.size() > 2) {
            System.out.println(caption + "\n\n" + String.join("\n", lines) + "\n");
        }
    }
}
