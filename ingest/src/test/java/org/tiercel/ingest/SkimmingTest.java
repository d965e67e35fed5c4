package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.tiercel.bus.Json;
import org.tiercel.core.Event;
import org.tiercel.core.Meters;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.Envelope;
import org.tiercel.oslo.Skimmer;

/** The tap skims messages, and must make of them what it would make of whole ones. */
class SkimmingTest {
    private static final List<Broker.Delivery> RECORDED = new ArrayList<>();

    @BeforeAll
    static void load() throws Exception {
        RECORDED.addAll(Recordings.deliveries(body -> body));
    }

    private static List<Event> eventsOfWhole(Broker.Delivery delivery, JsonNodeFactory nodes) throws Exception {
        JsonNode message = Json.MAPPER
                .reader(nodes)
                .readTree(Envelope.parse(delivery.body()).get("oslo.message").asText());
        var events = Messages.read(message, delivery.routingKey(), "bus", Instant.EPOCH);
        PortOrigins.read(message, Instant.EPOCH).ifPresent(events::add);
        return events;
    }

    @Test
    void everyRecordedMessageIsSkimmedAndGivesTheSameEvents() throws Exception {
        var messages = new Messages("bus", Meters.NONE);
        var skimmer = new Skimmer(Messages.FIELDS);

        assertThat(RECORDED).hasSizeGreaterThan(2000);
        for (var delivery : RECORDED) {
            assertThat(skimmer.open(delivery.body()).has("_unique_id")).isFalse();
            assertThat(messages.read(delivery, Instant.EPOCH))
                    .isEqualTo(eventsOfWhole(delivery, JsonNodeFactory.instance));
        }
    }

    /** This finds also a field that no recording has. */
    @Test
    void noReaderAsksForAFieldThatIsSkipped() throws Exception {
        var asked = new TreeSet<String>();
        for (var delivery : RECORDED) {
            eventsOfWhole(delivery, noting(asked));
        }

        assertThat(asked).contains("event_type", "unmanage_only").isSubsetOf(Messages.FIELDS);
    }

    private static JsonNodeFactory noting(Set<String> asked) {
        return new JsonNodeFactory() {
            @Override
            public ObjectNode objectNode() {
                return new ObjectNode(this, new LinkedHashMap<>() {
                    @Override
                    public JsonNode get(Object name) {
                        asked.add(name.toString());
                        return super.get(name);
                    }
                });
            }
        };
    }
}
