package org.tiercel.trials;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Grafana publishes its schema as TypeScript, so each dashboard is compiled as a value of that type. */
class DashboardSchemaTest {
    @TempDir
    Path folder;

    static List<Path> dashboards() throws IOException {
        try (var files = Files.list(Tools.ROOT.resolve("dashboards/grafana"))) {
            return files.sorted().toList();
        }
    }

    @Test
    void theDashboardsFitGrafanasSchemaAndSpoiledOnesDoNot() throws Exception {
        for (String name : List.of("package.json", "schema.ts")) {
            Files.copy(Tools.ROOT.resolve("trials/src/test/resources/grafana").resolve(name), folder.resolve(name));
        }
        Tools.succeed(new ProcessBuilder(Tools.find("npm"), "install", "--ignore-scripts", "--no-audit", "--no-fund")
                .directory(folder.toFile()));
        assertThat(dashboards()).hasSize(6);
        for (Path file : dashboards()) {
            declare(file.getFileName().toString(), Files.readString(file));
        }
        String sound = Files.readString(dashboards().get(0));
        declare("spoiled-field", sound.replace("\"gridPos\"", "\"gridPosition\""));
        declare("spoiled-option", sound.replace("\"background\"", "\"backdrop\""));
        declare("spoiled-style", sound.replace("\"bars\"", "\"columns\""));
        Files.writeString(folder.resolve("tsconfig.json"), """
                {"compilerOptions": {"strict": true, "noEmit": true, "skipLibCheck": true, "module": "preserve", "target": "es2022"}}
                """);

        var result = Tools.run(
                new ProcessBuilder(folder.resolve("node_modules/.bin/tsc").toString()).directory(folder.toFile()));

        assertThat(result.out()
                        .lines()
                        .filter(line -> line.contains("error TS"))
                        .map(line -> line.replaceFirst("\\(.*", "")))
                .as(result.out())
                .containsOnly("spoiled-field.ts", "spoiled-option.ts", "spoiled-style.ts");
    }

    private void declare(String name, String json) throws IOException {
        Files.writeString(
                folder.resolve(name + ".ts"),
                "import type { Dashboard } from './schema';\nexport const it: Dashboard = " + json);
    }
}
