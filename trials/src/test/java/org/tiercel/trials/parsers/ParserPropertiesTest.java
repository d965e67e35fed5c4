package org.tiercel.trials.parsers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dinputs=N} and {@code -Dseed=N} vary it. An input that fails is left in target/parsers. */
class ParserPropertiesTest {
    private static final int INPUTS = Integer.getInteger("inputs", 1000);

    @ParameterizedTest
    @EnumSource
    void readsOrRefusesWhateverASampleIsChangedInto(Parser parser, @TempDir Path folder) throws Exception {
        var random = new Random(Long.getLong("seed", 1));
        var mutators = Samples.of(parser).stream()
                .map(sample -> new Mutator(sample, random))
                .toList();
        var failures = new TreeMap<String, Path>();
        int accepted = 0;
        for (int count = 0; count < INPUTS; count++) {
            byte[] input = mutators.get(count % mutators.size()).next().getBytes(UTF_8);
            try {
                accepted += parser.accepts(input, folder) ? 1 : 0;
            } catch (RuntimeException | AssertionError e) {
                Path kept =
                        Files.createDirectories(Path.of("target", "parsers")).resolve(parser + "-" + count);
                if (failures.putIfAbsent(place(e), kept) == null) {
                    Files.write(kept, input);
                }
            }
        }

        assertThat(failures).isEmpty();
        assertThat(accepted).as("some are read, and some refused").isStrictlyBetween(0, INPUTS);
    }

    private static String place(Throwable failure) {
        return failure.getClass().getSimpleName() + " at "
                + Stream.of(failure.getStackTrace())
                        .filter(frame -> frame.getClassName().startsWith("org.tiercel"))
                        .limit(2)
                        .toList();
    }
}
