package org.tiercel.drill.score;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.tiercel.drill.Folder;
import org.tiercel.drill.trial.Arm;

/** The README and the manual say what the results in lab/scorecard say, as today's judge reads them. */
class PublishedScoreTest {
    private static final Path ROOT = Path.of(System.getProperty("tiercel.root"));
    private static final String MANUAL = "docs/scorecard.md";
    private static final Pattern PLAN_ID = Pattern.compile("[a-z-]+-\\p{XDigit}{12}");

    private static Report report;

    @BeforeAll
    static void score() throws Exception {
        var folder = new Folder(ROOT.resolve("lab/scorecard"));
        report = Report.of(folder.resultsOf(Arm.STOCK), folder.resultsOf(Arm.TIERCEL));
    }

    private static String section(String page, String heading) throws IOException {
        String text = Files.readString(ROOT.resolve(page));
        return Stream.of(text.split("\n## "))
                .filter(section -> section.startsWith(heading + "\n"))
                .findAny()
                .orElseThrow();
    }

    private static List<List<String>> table(String section) {
        return section.lines()
                .filter(line -> line.startsWith("|") && !line.startsWith("|-"))
                .map(line -> plain(Stream.of(line.substring(1).split("\\|"))))
                .toList();
    }

    private static List<String> plain(Stream<String> cells) {
        return cells.map(cell -> cell.replaceAll("`|&emsp;", "").strip()).toList();
    }

    private static List<List<String>> scorecard() {
        return Scorecard.of(report.score()).stream()
                .map(row -> plain(row.stream()))
                .toList();
    }

    @Test
    void theManualHasTheWholeScore() throws Exception {
        assertThat(table(section(MANUAL, "Score"))).isEqualTo(scorecard());
    }

    @Test
    void theReadmeHasItsHeadlines() throws Exception {
        var rows = table(section("README.md", "Scorecard"));

        assertThat(rows).isSubsetOf(scorecard());
        assertThat(rows).map(row -> row.get(0)).contains("Plans run", "F1", "Wrong repairs", "as a share");
    }

    @Test
    void theManualCountsEachOfThePapersCategories() throws Exception {
        assertThat(table(section(MANUAL, "The paper's findings")))
                .map(row -> row.subList(0, 3))
                .isEqualTo(Scorecard.categories(report.score()));
    }

    @Test
    void theManualNamesEveryPlanInWhichTiercelFellShortAndNoOther() throws Exception {
        var shortfalls = report.rows().stream()
                .filter(row -> row.detection() == Verdict.Detection.MISSED
                        || (row.tiercel() != null && !row.tiercel().lasting().isEmpty())
                        || !row.falseFindings().isEmpty()
                        || !row.wrongRepairs().isEmpty())
                .map(Report.Row::id)
                .toList();

        assertThat(PLAN_ID.matcher(section(MANUAL, "Misses")).results().map(MatchResult::group))
                .containsExactlyInAnyOrderElementsOf(shortfalls);
    }
}
