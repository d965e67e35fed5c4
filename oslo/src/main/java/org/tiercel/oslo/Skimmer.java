package org.tiercel.oslo;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens a body as {@link Envelope} does, and refuses the same ones, but may leave out each field whose name is not
 * wanted. It is quick for what oslo.messaging writes, and leaves the rest to {@code Envelope}. Safe for many threads.
 */
public final class Skimmer {
    /** With Python's spaces, and without. */
    private static final List<byte[]> OPENINGS = Stream.of(" ", "")
            .map(space -> "{'oslo.version': '2.0', 'oslo.message': '"
                    .replace('\'', '"')
                    .replace(" ", space)
                    .getBytes(US_ASCII))
            .toList();

    private final Names wanted;

    /** @param wanted names of fields, at any depth, in ASCII */
    public Skimmer(Set<String> wanted) {
        this.wanted = new Names(wanted);
    }

    public JsonNode open(byte[] body) throws Envelope.Unreadable {
        JsonNode message = body.length > Envelope.MAX_BYTES ? null : skim(body);
        return message != null ? message : Envelope.open(Envelope.parse(body));
    }

    private @Nullable JsonNode skim(byte[] body) {
        for (byte[] opening : OPENINGS) {
            if (Arrays.mismatch(body, opening) == opening.length) {
                return QuotedJson.read(body, opening.length, wanted);
            }
        }
        return null;
    }
}
