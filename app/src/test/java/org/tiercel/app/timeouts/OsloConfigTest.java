package org.tiercel.app.timeouts;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.bus.Json;
import org.tiercel.core.BadInput;
import org.tiercel.rules.timeouts.Config;
import org.tiercel.rules.timeouts.Project;
import org.tiercel.rules.timeouts.Setting;

/** The expected values are the real oslo.config's, as recorded by the script beside the cases. */
class OsloConfigTest {

    static Stream<Arguments> cases() throws IOException {
        try (InputStream in = OsloConfigTest.class.getResourceAsStream("oslo-cases.json")) {
            return Json.MAPPER
                    .readTree(in)
                    .valueStream()
                    .map(one -> Arguments.of(one.get("title").asText(), one));
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void readsAsOsloConfigDoes(String title, JsonNode recorded, @TempDir Path folder) throws IOException {
        for (var file : recorded.get("files").properties()) {
            Audited.write(folder, file.getKey(), file.getValue().asText().replace("HERE", folder.toString()));
        }
        String option = recorded.get("option").asText().replace("connection", "connection_parameters");
        Setting setting = Setting.of(Project.NOVA).stream()
                .filter(candidate -> option.equals(candidate.section() + "." + candidate.key()))
                .findFirst()
                .orElseThrow();

        assertThat(read(folder, setting))
                .as(title)
                .isEqualTo(recorded.get("value").asText());
    }

    private static String read(Path folder, Setting setting) {
        try {
            Config config = ConfigReader.read(List.of(folder.toString()), null)
                    .deployment()
                    .configs()
                    .get(0);
            Double value = requireNonNull(config.readings().get(setting)).value();
            return value == null ? "none" : setting.spell(value);
        } catch (BadInput e) {
            return "refused";
        }
    }
}
