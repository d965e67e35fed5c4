package org.tiercel.trials.parsers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jazzer, guided by coverage, for {@code -Dfuzz.seconds} each. Its log, and an input that fails, are in target/parsers. */
@Tag("long")
class FuzzTest {
    @ParameterizedTest
    @EnumSource
    void findsNothing(Parser parser, @TempDir Path corpus, @TempDir Path scratch) throws Exception {
        List<String> samples = Samples.of(parser);
        for (int index = 0; index < samples.size(); index++) {
            Files.writeString(corpus.resolve("sample-" + index), samples.get(index));
        }
        Path kept = Files.createDirectories(Path.of("target", "parsers").toAbsolutePath());
        Path log = kept.resolve(parser + ".log");

        int status = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-Xmx1g",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-Djdk.attach.allowAttachSelf=true",
                        "-Dparser=" + parser,
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + Target.class.getName(),
                        "--instrumentation_includes=org.tiercel.**:org.yaml.**",
                        // A template's allowed_pattern is meant to be one, and settings are meant to name files.
                        "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection:com.code_intelligence.jazzer.sanitizers.FilePathTraversal",
                        "-max_total_time=" + Integer.getInteger("fuzz.seconds", 60),
                        "-timeout=20",
                        "-artifact_prefix=" + kept.resolve(parser + "-"),
                        corpus.toString())
                .directory(scratch.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();

        assertThat(status).as("see " + log).isZero();
    }

    public static final class Target {
        private static final Parser PARSER = Parser.valueOf(System.getProperty("parser"));

        private Target() {}

        /** Instrumenting the classes that a first input loads can outlast the time limit, which does not apply here. */
        public static void fuzzerInitialize() throws IOException {
            fuzzerTestOneInput(new byte[0]);
        }

        public static void fuzzerTestOneInput(byte[] input) throws IOException {
            PARSER.accepts(input, Path.of("").toAbsolutePath());
        }
    }
}
