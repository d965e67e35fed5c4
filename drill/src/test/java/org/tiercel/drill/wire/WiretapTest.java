package org.tiercel.drill.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The test plays both ends of each connection, byte by byte. */
class WiretapTest {
    private static final Service API = new Service("api", "nova-api", "controller");
    private static final Service COMPUTE = new Service("c1", "nova-compute", "compute-1");
    private static final Service TARGET = new Service("target", "target", "controller");
    private static final String OWN = "\"_context_global_request_id\": \"req-1\", ";
    private static final String CAST = "{" + OWN + "\"_unique_id\": \"u1\", \"method\": \"stop_instance\"}";
    private static final String GET =
            "GET /v2/ports/7c751fa0-911c-4513-96e5-9207cf1deba4?a=b HTTP/1.1\r\nX-Auth-Token: %s\r\n\r\n";
    private static final String OK = "HTTP/1.1 204 No Content\r\n\r\n";

    private final List<AutoCloseable> open = new ArrayList<>();
    private final Map<Integer, Service> callers = new ConcurrentHashMap<>();
    private ServerSocket server;
    private Wiretap wiretap;
    private Flow flow;

    private record Ends(Socket client, Socket server) {}

    private void start(Tap.Protocol protocol, Message.Stage at, Function<Message, Trap.Fate> fault) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        server = new ServerSocket(0, 5, loopback);
        var tap = new Tap(
                TARGET,
                protocol,
                new InetSocketAddress(loopback, 0),
                (InetSocketAddress) server.getLocalSocketAddress(),
                null);
        wiretap = Wiretap.open(List.of(tap), (caller, unused) -> Optional.ofNullable(callers.get(caller.getPort())));
        open.addAll(List.of(server, wiretap));
        flow = new Flow("req-1", "secret", "compute-1", new Trap() {
            @Override
            public boolean awaits(Place place, Message.Stage stage) {
                return stage == at;
            }

            @Override
            public Fate spring(Message message) {
                return fault.apply(message);
            }
        });
        wiretap.watch(flow);
    }

    private Ends connect(Service caller) throws IOException {
        var ends = new Ends(
                new Socket(InetAddress.getLoopbackAddress(), wiretap.ports().get(0)), server.accept());
        callers.put(ends.client().getLocalPort(), caller);
        ends.client().setSoTimeout(30_000);
        ends.server().setSoTimeout(30_000);
        open.addAll(List.of(ends.client(), ends.server()));
        return ends;
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable thing : open) {
            thing.close();
        }
    }

    private static void passes(Socket from, Socket to, byte[] bytes) throws IOException {
        from.getOutputStream().write(bytes);
        assertThat(to.getInputStream().readNBytes(bytes.length)).isEqualTo(bytes);
    }

    private static void passes(Socket from, Socket to, String text) throws IOException {
        passes(from, to, text.getBytes(UTF_8));
    }

    private List<String> seen() {
        return flow.messages().stream().map(message -> message.place.describe()).toList();
    }

    @Test
    void onlyTheRequestsOwnCallsAreRecordedAndEveryByteGoesOn() throws Exception {
        start(Tap.Protocol.HTTP, null, null);
        Ends ends = connect(API);

        for (String token : List.of("secret", "another", "secret")) {
            passes(ends.client(), ends.server(), GET.formatted(token));
            assertThat(flow.unanswered().isPresent()).isEqualTo(token.equals("secret"));
            passes(ends.server(), ends.client(), OK);
        }

        assertThat(seen()).containsExactly("GET /v2/ports/{id}", "GET /v2/ports/{id} #2");
        assertThat(flow.unanswered()).isEmpty();
    }

    @Test
    void aCallThatIsCutNeverArrives() throws Exception {
        start(Tap.Protocol.HTTP, Message.Stage.DELIVER, message -> Trap.Fate.CUT);
        Ends ends = connect(API);

        ends.client().getOutputStream().write(GET.formatted("secret").getBytes(UTF_8));

        assertThat(ends.server().getInputStream().readAllBytes()).isEmpty();
    }

    @Test
    void anAnswerThatIsCutFollowsACallThatArrived() throws Exception {
        start(Tap.Protocol.HTTP, Message.Stage.ANSWER, message -> Trap.Fate.CUT);
        Ends ends = connect(API);

        passes(ends.client(), ends.server(), GET.formatted("secret"));
        ends.server().getOutputStream().write(OK.getBytes(UTF_8));

        assertThat(ends.client().getInputStream().readAllBytes()).isEmpty();
    }

    @Test
    void aPartitionHoldsOneCallerUntilItHeals() throws Exception {
        start(Tap.Protocol.HTTP, Message.Stage.DELIVER, message -> {
            wiretap.partition(message.sender, message.via);
            return Trap.Fate.PASS;
        });
        Ends held = connect(API);
        Ends free = connect(COMPUTE);
        byte[] call = GET.formatted("secret").getBytes(UTF_8);

        held.client().getOutputStream().write(call);
        await().until(() -> !seen().isEmpty());
        passes(free.client(), free.server(), GET.formatted("another"));
        await().during(Duration.ofMillis(300))
                .until(() -> held.server().getInputStream().available() == 0);
        wiretap.heal();

        assertThat(held.server().getInputStream().readNBytes(call.length)).isEqualTo(call);
    }

    private static byte[] query(String sql) {
        return ByteBuffer.allocate(5 + sql.length())
                .put(new byte[] {(byte) (sql.length() + 1), 0, 0, 0, 3})
                .put(sql.getBytes(UTF_8))
                .array();
    }

    @Test
    void aTransactionThatWritesIsOneMessageOnceTheRequestHasReachedItsSender() throws Exception {
        start(Tap.Protocol.MYSQL, null, null);
        Ends ends = connect(API);
        passes(ends.client(), ends.server(), query("UPDATE instances SET a = 1"));
        assertThat(seen()).isEmpty();
        flow.reach(flow.sent(Service.USER, API, Place.Kind.REST, "POST /servers"), Message.Stage.DELIVER);

        for (String sql : List.of(
                "SELECT 1",
                "UPDATE services SET n = 2",
                "INSERT INTO ports VALUES (1)",
                "DELETE FROM other",
                "COMMIT")) {
            passes(ends.client(), ends.server(), query(sql));
            passes(ends.server(), ends.client(), "ok");
        }

        assertThat(seen()).containsExactly("POST /servers", "INSERT ports");
        assertThat(flow.messages().get(1).open).isFalse();
    }

    private static byte[] frame(int type, byte[] payload) {
        return ByteBuffer.allocate(payload.length + 8)
                .put((byte) type)
                .putShort((short) 1)
                .putInt(payload.length)
                .put(payload)
                .put((byte) 0xce)
                .array();
    }

    /** Its body is in two frames. */
    private static byte[] message(String method, String json) {
        var all = new ByteArrayOutputStream();
        all.writeBytes(frame(1, method.getBytes(ISO_8859_1)));
        all.writeBytes(frame(
                2,
                ByteBuffer.allocate(14).putInt(60 << 16).putLong(json.length()).array()));
        all.writeBytes(frame(3, json.substring(0, 5).getBytes(UTF_8)));
        all.writeBytes(frame(3, json.substring(5).getBytes(UTF_8)));
        return all.toByteArray();
    }

    private static byte[] publish(String json) {
        return message("\0<\0(\0\0\4nova\11compute.x\0", json);
    }

    private static byte[] deliver(String json) {
        return message("\0<\0<\1t\0\0\0\0\0\0\0\7\0\4nova\11compute.x", json);
    }

    private Ends onTheBus(Service caller) throws IOException {
        Ends ends = connect(caller);
        passes(ends.client(), ends.server(), "AMQP\0\0\11\1");
        return ends;
    }

    @Test
    void aCallIsFollowedThroughTheBrokerToItsReply() throws Exception {
        start(Tap.Protocol.AMQP, null, null);
        Ends sender = onTheBus(API);
        Ends receiver = onTheBus(COMPUTE);
        String call = "{" + OWN + "\"_unique_id\": \"u\", \"_msg_id\": \"m\", \"method\": \"object_action\","
                + " \"args\": {\"objinst\": {\"nova_object.name\": \"Instance\"}, \"objmethod\": \"save\"}}";

        for (String other : List.of(CAST.replace("req-1", "req-2"), "{" + OWN + "\"event_type\": \"x\"}", "not JSON")) {
            passes(sender.client(), sender.server(), publish(other));
        }
        passes(sender.client(), sender.server(), publish(call));
        passes(receiver.server(), receiver.client(), deliver(call));
        assertThat(flow.messages().get(0).open).isTrue();
        passes(receiver.client(), receiver.server(), publish("{\"_msg_id\": \"m\", \"ending\": true}"));

        assertThat(seen()).containsExactly("compute Instance.save");
        assertThat(flow.messages().get(0).receiver()).contains(COMPUTE);
        assertThat(flow.messages().get(0).open).isFalse();
    }

    @Test
    void aLostCastIsAcknowledgedInItsReceiversPlaceAndOnlyOnce() throws Exception {
        start(Tap.Protocol.AMQP, Message.Stage.DELIVER, message -> Trap.Fate.LOSE);
        Ends sender = onTheBus(API);
        Ends receiver = onTheBus(COMPUTE);
        passes(sender.client(), sender.server(), publish(CAST));

        receiver.server().getOutputStream().write(deliver(CAST));

        byte[] ack = frame(1, "\0<\0P\0\0\0\0\0\0\0\7\0".getBytes(ISO_8859_1));
        assertThat(receiver.server().getInputStream().readNBytes(ack.length)).isEqualTo(ack);
        passes(receiver.server(), receiver.client(), frame(8, new byte[0]));
        passes(receiver.server(), receiver.client(), deliver(CAST));
    }

    @Test
    void anUnroutedCastGoesToNoQueue() throws Exception {
        start(Tap.Protocol.AMQP, Message.Stage.SEND, message -> Trap.Fate.LOSE);
        Ends sender = onTheBus(API);

        sender.client().getOutputStream().write(publish(CAST));

        byte[] astray = message("\0<\0(\0\0\0\25tiercel-drill.nowhere\0", CAST);
        assertThat(sender.server().getInputStream().readNBytes(astray.length)).isEqualTo(astray);
    }
}
