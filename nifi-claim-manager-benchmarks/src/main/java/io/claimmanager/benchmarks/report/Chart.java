package io.claimmanager.benchmarks.report;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Draws ratios as pairs of bars, in SVG. It brings its own background, since an embedded image cannot know the
 * colour of the page, and follows the reader's light or dark scheme.
 */
public final class Chart {

    private static final int WIDTH = 820;
    private static final int LEFT = 320;
    private static final int LONGEST_BAR = 430;
    private static final int TOP = 72;
    private static final int ROW = 48;
    private static final int BAR = 16;

    private static final String STYLE = """
            <style>
              svg { --paper: #ffffff; --ink: #1f2328; --faint: #59636e; --first: #0969da; --second: #d4760a }
              @media (prefers-color-scheme: dark) {
                svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --first: #4493f8; --second: #e3a04a }
              }
              text { font: 13px system-ui, sans-serif; fill: var(--ink, #1f2328) }
              line { stroke: var(--ink, #1f2328) }
              .title { font-size: 15px; font-weight: 600 }
              .faint { fill: var(--faint, #59636e) }
              .paper { fill: var(--paper, #ffffff) }
              .first { fill: var(--first, #0969da) }
              .second { fill: var(--second, #d4760a) }
              .even { stroke: var(--faint, #59636e); stroke-dasharray: 3 }
            </style>
            """;

    private record Row(String title, String work, Series first, Series second) {}

    private final List<Row> rows = new ArrayList<>();

    /** Adds the ratios to stock with its shipped claim size, and with 8 MB claims. An empty series has no bar. */
    public void add(String title, String work, Series first, Series second) {
        rows.add(new Row(title, work, first, second));
    }

    public String svg() {
        double unit = LONGEST_BAR
                / rows.stream()
                        .flatMap(row -> Stream.of(row.first(), row.second()))
                        .filter(ratios -> !ratios.isEmpty())
                        .mapToDouble(Series::most)
                        .reduce(1, Math::max);
        int bottom = TOP + rows.size() * ROW;
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %1$d %2$d\">",
                WIDTH, bottom + 28));
        svg.append(STYLE)
                .append(box("paper", 0, 0, WIDTH, bottom + 28))
                .append(text("title", 16, 26, "Our throughput over stock's: median and range"))
                .append(box("first", 16, 39, 12, 12))
                .append(text("faint", 34, 50, "over stock with 50 KB claims"))
                .append(box("second", 240, 39, 12, 12))
                .append(text("faint", 258, 50, "over stock with 8 MB claims"))
                .append(line("even", LEFT + unit, TOP - 8, LEFT + unit, bottom))
                .append(text("faint", LEFT + unit - 6, bottom + 16, "1x: as fast as stock"));
        int y = TOP;
        for (Row row : rows) {
            svg.append(text("", 16, y + 13, row.title()))
                    .append(text("faint", 16, y + 30, row.work()))
                    .append(bar("first", y, row.first(), unit))
                    .append(bar("second", y + BAR + 2, row.second(), unit));
            y += ROW;
        }
        return svg + "</svg>\n";
    }

    private static String bar(String style, int y, Series ratios, double unit) {
        if (ratios.isEmpty()) {
            return "";
        }
        double middle = y + BAR / 2.0;
        return box(style, LEFT, y, ratios.median() * unit, BAR)
                + line("", LEFT + ratios.least() * unit, middle, LEFT + ratios.most() * unit, middle)
                + text("", LEFT + Math.max(1, ratios.most()) * unit + 6, y + 13, ratios.median("x"));
    }

    private static String box(String style, double x, double y, double width, double height) {
        return format(
                "<rect class=\"%s\" x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\"/>",
                style, x, y, width, height);
    }

    private static String line(String style, double x1, double y1, double x2, double y2) {
        return format("<line class=\"%s\" x1=\"%.0f\" y1=\"%.0f\" x2=\"%.0f\" y2=\"%.0f\"/>", style, x1, y1, x2, y2);
    }

    private static String text(String style, double x, double y, String words) {
        String escaped = words.replace("&", "&amp;").replace("<", "&lt;");
        return format("<text class=\"%s\" x=\"%.0f\" y=\"%.0f\">%s</text>", style, x, y, escaped);
    }

    @FormatMethod
    private static String format(String element, Object... values) {
        return String.format(Locale.ROOT, element, values) + "\n";
    }
}
