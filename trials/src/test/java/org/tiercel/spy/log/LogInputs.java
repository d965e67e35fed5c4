package org.tiercel.spy.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.tiercel.core.BadInput;

/** What must hold of the spy's log for any input. */
public final class LogInputs {
    private LogInputs() {}

    /** A line that begins as JSON does is given its checksum, so that changes reach the record. */
    public static boolean segment(byte[] input, Path folder) throws IOException, BadInput {
        String lines = new String(input, ISO_8859_1)
                .lines()
                .map(line -> line.startsWith("{") ? checksum(line) + " " + line : line)
                .collect(Collectors.joining("\n"));
        Path file = Files.writeString(folder.resolve("000000000000000001.log"), lines, ISO_8859_1);

        var contents = Segment.in(folder).get(0).read(0);

        assertThat(contents.lost()).isNotNegative();
        assertThat(contents.records()).map(Logged::number).isSorted().doesNotHaveDuplicates();
        // What the spy asks of a record to send it.
        assertThat(contents.records())
                .allMatch(record -> record.what() != null && record.at().ageAt(Moment.now()) >= 0);
        if (!lines.isEmpty() && contents.records().isEmpty()) {
            assertThat(contents.lost()).as("a loss is told").isPositive();
        }
        new Note<>(file, SpyLog.Mark.class).read();
        return contents.lost() == 0;
    }

    private static String checksum(String line) {
        var checksum = new CRC32C();
        checksum.update(line.getBytes(ISO_8859_1));
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }
}
