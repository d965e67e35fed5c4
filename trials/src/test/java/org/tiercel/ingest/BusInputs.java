package org.tiercel.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.tiercel.core.Event;
import org.tiercel.oslo.Envelope;
import org.tiercel.oslo.Skimmer;

/** What must hold of the tap's reader for any input. */
public final class BusInputs {
    private static final Skimmer SKIMMER = new Skimmer(Messages.FIELDS);

    private interface Opener {
        JsonNode open(byte[] body) throws Envelope.Unreadable;
    }

    private BusInputs() {}

    /** As a body, and as the message in one, it gives the same skimmed as whole. Returns whether it was read. */
    public static boolean skims(byte[] input) {
        String text = new String(input, ISO_8859_1).replace("\\", "\\\\").replace("\"", "\\\"");
        boolean bare = same(input);
        return same(("{\"oslo.version\": \"2.0\", \"oslo.message\": \"" + text + "\"}").getBytes(ISO_8859_1)) || bare;
    }

    private static boolean same(byte[] body) {
        Object whole = outcome(body, bytes -> Envelope.open(Envelope.parse(bytes)));
        assertThat(outcome(body, SKIMMER::open)).isEqualTo(whole);
        return whole instanceof List;
    }

    private static Object outcome(byte[] body, Opener opener) {
        try {
            JsonNode message = opener.open(body);
            var events = new ArrayList<Event>();
            for (String key : List.of("conductor", "compute.c1", "cinder-volume.c1@lvm")) {
                events.addAll(Messages.read(message, key, "bus", Instant.EPOCH));
            }
            PortOrigins.read(message, Instant.EPOCH).ifPresent(events::add);
            return events;
        } catch (Envelope.Unreadable e) {
            return e.getMessage();
        }
    }
}
