package org.tiercel.spy.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.apache.kafka.common.errors.SerializationException;
import org.tiercel.bus.Wire;

/**
 * How the spy stores a record: a CRC-32C in hexadecimal, a space, the record's versioned JSON, and a newline. JSON
 * holds no newline, so a reader finds its feet again after any damage.
 */
final class Lines {
    private static final int HEAD = 9;

    private Lines() {}

    static <T> byte[] write(Wire<T> wire, T value) {
        byte[] json = wire.write(value);
        byte[] line = Arrays.copyOf(head(json), HEAD + json.length + 1);
        System.arraycopy(json, 0, line, HEAD, json.length);
        line[line.length - 1] = '\n';
        return line;
    }

    /**
     * Empty for a line that is damaged.
     *
     * @throws SerializationException for a sound line that this release cannot read
     */
    static <T> Optional<T> read(Wire<T> wire, byte[] bytes, int start, int end) {
        if (end - start <= HEAD) {
            return Optional.empty();
        }
        byte[] json = Arrays.copyOfRange(bytes, start + HEAD, end);
        boolean sound = Arrays.equals(head(json), 0, HEAD, bytes, start, start + HEAD);
        return sound ? Optional.of(wire.read(json)) : Optional.empty();
    }

    /** The place of the next newline, or the end of the bytes. */
    static int end(byte[] bytes, int start) {
        int end = start;
        while (end < bytes.length && bytes[end] != '\n') {
            end++;
        }
        return end;
    }

    private static byte[] head(byte[] json) {
        var checksum = new CRC32C();
        checksum.update(json);
        return (HexFormat.of().toHexDigits((int) checksum.getValue()) + " ").getBytes(UTF_8);
    }
}
