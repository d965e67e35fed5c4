package org.tiercel.trials.parsers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tiercel.bus.Json;
import org.tiercel.bus.Topic;
import org.tiercel.ingest.Recording;
import org.tiercel.trials.Recordings;

/** Sound inputs, from which the others are bred. */
final class Samples {
    private static final Path ROOT = Path.of(System.getProperty("tiercel.root"));

    private Samples() {}

    static List<String> of(Parser parser) throws IOException {
        return switch (parser) {
            case TEMPLATE ->
                List.of(
                        file("docs/examples/shop.yaml")
                                .replace(
                                        "{type: string, description: With",
                                        "{default: tiny, type: string, description: With"),
                        own("functions.yaml"),
                        own("cloudformation.yaml"));
            case SETTINGS -> List.of(file("tiercel.example.yaml"), own("settings.yaml"));
            case SPY_SETTINGS -> List.of(own("spy.yaml"));
            case CLOUDS -> List.of(own("clouds.yaml"));
            case OSLO_CONFIG -> List.of(own("nova.conf"));
            case MESSAGE -> messages();
            case STORED_EVENT ->
                Recording.read(Recordings.files()).events().stream()
                        .collect(Collectors.toMap(
                                event -> event.getClass().getName(),
                                event -> new String(Topic.EVENTS.wire().write(event), UTF_8),
                                (first, later) -> first,
                                TreeMap::new))
                        .values()
                        .stream()
                        .toList();
            case PASS ->
                List.of(
                        "format = 1\nhost = compute-1\nkafka = 192.0.2.1:9476\nprefix = tiercel\ncertificate = none\nkey = "
                                + Base64.getEncoder().encodeToString(new byte[32]));
            case TRANSPORT_URL ->
                List.of(
                        "rabbit://u:p%40@h1:5672,u:p@[2001:db8::1]:5671/v%2F?ssl=true&ssl_ca_file=/ca.pem",
                        "rabbit://");
            case DURATION -> List.of("1h30m", "2 min", "1.5s", "500ms");
            case PEER_ADDRESS -> List.of("192.0.2.1:9475", "[2001:db8::1]:9475", "[::ffff:192.0.2.1]:1");
            case SKIMMED_MESSAGE -> bodies();
            case SPY_LOG -> withEachLine(own("spy-log.jsonl"));
            case PROC_STAT ->
                List.of(
                        "7 (nova) compute) S 1 7 7 0 -1 4194560 900 0 0 0 50 9 0 0 20 0 3 0 4711 1000 250"
                                + " 18446744073709551615 1 1 140730000000000 0 0 0 0 0 0 0 0 0 17 1 0 0 0 0 0 0 0 0 0 0 0 0 9\n");
            case PROC_FILES ->
                List.of(
                        "Name:\tnova\nState:\tS (sleeping)\nvoluntary_ctxt_switches:\t12\n5:freezer:/box\n0::/box\n",
                        "0.20 0.18 1/80 11206\n");
            case CGROUP ->
                List.of(
                        "0::/system.slice/system-nova.slice/nova-compute@a.service\n",
                        "5:freezer:/\n1:name=systemd:/docker/" + "a1".repeat(32) + "\n",
                        "0::/machine.slice/libpod-" + "b2".repeat(32) + ".scope/container\n");
            case COMMAND_LINE ->
                List.of(
                        "/usr/bin/python3\0-W\0ignore\0/usr/bin/nova-compute\0--config-file=/etc/nova/nova.conf\0",
                        "python3\0-m\0cinder.cmd.volume\0",
                        "uwsgi\0--ini\0/etc/nova/nova-api-uwsgi.ini\0",
                        "(wsgi:keystone-public) -k start",
                        "/bin/sh\0-c\0tail -f nova-compute.log\0",
                        "/usr/bin/qemu-system-x86_64\0-name\0guest=instance-1\0-uuid\0" + new UUID(1, 2),
                        "lab-guest c1 " + new UUID(1, 2));
            case HTTP_BODY ->
                List.of(
                        "{\"host\": \"compute-1\", \"layer\": \"nova-compute\", \"for\": \"1h\", \"reason\": \"a disk\"}",
                        "{\"host\": \"c\", \"duration\": \"90s\"}");
            case HTTP_QUERY ->
                List.of("limit=2&cursor=aXRlbXMgYQ", "limit=1&since=2026-12-25T10%3A15%3A02.114Z&kind=stuck-request");
            case CLOUD_ANSWER -> own("answers.jsonl").lines().toList();
            case DRILL_SETTINGS -> List.of(file("docs/examples/drill.yaml"));
            case PRICES ->
                List.of(
                        file("docs/examples/prices.csv"),
                        "Prices\nDate;Time;Price\n13/3/26;2:30 PM;\"0,081\"\nMar 14, 2026;04:05:06.5+01:00;8.1E-2\n",
                        "small\t0.08\t1772323200\nsmall\t$0.081\t20260302T040506Z\n",
                        "{\"SpotPriceHistory\": [{\"InstanceType\": \"m1\", \"SpotPrice\": 0.08, \"Timestamp\": \"2026-03-01\"}]}");
            case DRILL_PLAN -> List.of(own("plan.json"));
            case AMQP_FRAMES ->
                List.of(
                        frame(1, "\0<\0(\0\0\4nova\12compute.c1\0")
                                + frame(2, "\0<" + "\0".repeat(9) + "\2\0\0")
                                + frame(3, "{}"),
                        frame(1, "\0<\0<\3tag" + "\0".repeat(7) + "\1\0\4nova\0"),
                        frame(8, ""));
        };
    }

    /** Short enough for each byte to be a character. */
    private static String frame(int type, String payload) {
        return (char) type + "\0\1\0\0\0" + (char) payload.length() + payload + ".";
    }

    /** One of each kind, out of its envelope so that changes reach its fields. */
    private static List<String> messages() throws IOException {
        var kinds = new TreeMap<String, String>();
        for (JsonNode line : Recordings.lines()) {
            JsonNode message = Recordings.message(line);
            String kind = message.path("event_type").asText()
                    + message.path("method").asText()
                    + message.at("/args/objmethod").asText();
            kinds.computeIfAbsent(
                    kind, unused -> ((ObjectNode) line).set("body", message).toString());
        }
        return List.copyOf(kinds.values());
    }

    /** Each message alone, and the first few also in their envelopes. */
    private static List<String> bodies() throws IOException {
        var bodies = new ArrayList<String>();
        for (String line : messages()) {
            bodies.add(Json.MAPPER.readTree(line).get("body").toString());
        }
        for (String message : List.copyOf(bodies.subList(0, 10))) {
            bodies.add(Json.MAPPER
                    .createObjectNode()
                    .put("oslo.version", "2.0")
                    .put("oslo.message", message)
                    .toString());
        }
        return bodies;
    }

    private static List<String> withEachLine(String text) {
        return Stream.concat(Stream.of(text), text.lines()).toList();
    }

    private static String file(String path) throws IOException {
        return Files.readString(ROOT.resolve(path));
    }

    private static String own(String name) throws IOException {
        return file("trials/src/test/resources/parsers/" + name);
    }
}
