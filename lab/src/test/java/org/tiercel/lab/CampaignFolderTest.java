package org.tiercel.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code lab/campaign} does to its folder before it touches the lab. */
class CampaignFolderTest {
    private static final String CHOOSE = """
            import json, pathlib, sys
            from labctl import campaign
            print(campaign.choose(pathlib.Path(sys.argv[1]), json.loads(sys.argv[2]), sys.argv[3] == "true"))
            """;

    @TempDir
    Path folder;

    private String choose(String given, boolean resume) throws Exception {
        Process python = new ProcessBuilder(
                        "/usr/bin/python3", "-Bc", CHOOSE, folder.toString(), given, String.valueOf(resume))
                .directory(Path.of(System.getProperty("tiercel.root"), "lab").toFile())
                .redirectErrorStream(true)
                .start();
        return new String(python.getInputStream().readAllBytes(), UTF_8);
    }

    @BeforeEach
    void begin() throws Exception {
        assertThat(choose("{\"seed\": 7, \"sample\": 5}", false)).contains("'sample': 5, 'seed': 7");
        Files.writeString(Files.createDirectory(folder.resolve("results")).resolve("one.json"), "{}");
    }

    @Test
    void resumingKeepsTheSeedAndMayTakeMorePlans() throws Exception {
        assertThat(choose("{\"sample\": 9}", true)).contains("'sample': 9, 'seed': 7");
        assertThat(choose("{}", true)).contains("'sample': 9, 'seed': 7");
        assertThat(folder.resolve("results/one.json")).exists();
    }

    @Test
    void resumingRefusesOtherPlans() throws Exception {
        assertThat(choose("{\"seed\": 8}", true)).contains("was not begun with --seed 8");
        assertThat(choose("{\"fault\": \"partition\"}", true)).contains("was not begun with --fault partition");
    }

    @Test
    void beginningAgainLosesNoResult() throws Exception {
        assertThat(choose("{}", false)).contains("'sample': 150, 'seed': 1");
        assertThat(folder.resolve("results")).doesNotExist();
        assertThat(folder.resolve("earlier/results/one.json")).exists();
        assertThat(folder.resolve("earlier/lab-campaign")).content().contains("7");
    }
}
