package org.tiercel.drill.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.stream.Stream;
import org.tiercel.oslo.Envelope;

/** oslo.messaging's calls, casts and replies. Each is held until it is whole. Notifications only pass. */
record AmqpDialect(Link link) implements Dialect {
    private static final int GREETING = 8;

    /** The frames of one message. */
    private static final class Parcel {
        final AmqpFrame method;
        final ByteArrayOutputStream rest = new ByteArrayOutputStream();
        final ByteArrayOutputStream body = new ByteArrayOutputStream();
        long size = -1;

        Parcel(AmqpFrame method) {
            this.method = method;
        }

        /** @return whether it is whole, or too large to hold */
        boolean add(AmqpFrame frame) {
            rest.writeBytes(frame.bytes);
            frame.addBodyTo(body);
            size = Math.max(size, frame.bodySize());
            return size < 0 || size > Envelope.MAX_BYTES || body.size() >= size;
        }

        byte[] after(AmqpFrame first) {
            return ByteBuffer.allocate(first.bytes.length + rest.size())
                    .put(first.bytes)
                    .put(rest.toByteArray())
                    .array();
        }

        JsonNode content() {
            try {
                return Envelope.open(Envelope.parse(body.toByteArray()));
            } catch (Envelope.Unreadable e) {
                return MissingNode.getInstance();
            }
        }
    }

    private interface Taker<T> {
        void take(T thing) throws IOException;
    }

    @Override
    public void relayRequests(InputStream fromClient) throws IOException {
        link.toServer(fromClient.readNBytes(GREETING));
        relay(fromClient, AmqpFrame.PUBLISH, link::toServer, this::publish);
    }

    @Override
    public void relayAnswers(InputStream fromServer) throws IOException {
        relay(fromServer, AmqpFrame.DELIVER, link::toClient, this::deliver);
    }

    private static void relay(InputStream in, int method, Taker<byte[]> others, Taker<Parcel> parcels)
            throws IOException {
        var held = new HashMap<Short, Parcel>();
        for (AmqpFrame frame = AmqpFrame.read(in); frame != null; frame = AmqpFrame.read(in)) {
            Parcel parcel = held.get(frame.channel());
            if (parcel != null) {
                if (parcel.add(frame)) {
                    held.remove(frame.channel());
                    parcels.take(parcel);
                }
            } else if (frame.is(method)) {
                held.put(frame.channel(), new Parcel(frame));
            } else {
                others.take(frame.bytes);
            }
        }
    }

    private void publish(Parcel parcel) throws IOException {
        Flow flow = link.flow();
        boolean routed = flow == null || isRouted(flow, parcel);
        link.toServer(parcel.after(routed ? parcel.method : parcel.method.toNowhere()));
    }

    private boolean isRouted(Flow flow, Parcel parcel) throws IOException {
        JsonNode content = parcel.content();
        String callId = content.path("_msg_id").asText();
        String id = content.path("_unique_id").asText();
        if (content.path("ending").asBoolean()) {
            Message call = flow.named(callId).orElse(null);
            if (call != null) {
                link.passes(call, Message.Stage.ANSWER);
                call.close();
            }
            return true;
        }
        boolean news = content.has("method")
                && content.path("_context_global_request_id").asText().equals(flow.requestId)
                && flow.named(id).isEmpty();
        Service sender = news ? link.caller().orElse(null) : null;
        if (sender == null) {
            return true;
        }
        Message message = flow.sent(
                sender,
                link.tap.service(),
                callId.isEmpty() ? Place.Kind.CAST : Place.Kind.CALL,
                parcel.method.topic() + " " + method(content));
        Stream.of(id, callId).filter(name -> !name.isEmpty()).forEach(name -> flow.name(name, message));
        return link.passes(message, Message.Stage.SEND);
    }

    /** Half of all calls ask the conductor to act on an object, so those go by the object. */
    private static String method(JsonNode content) {
        JsonNode arguments = content.path("args");
        return arguments.has("objmethod")
                ? arguments
                                .path("objname")
                                .asText(arguments
                                        .at("/objinst/nova_object.name")
                                        .asText()) + "."
                        + arguments.path("objmethod").asText()
                : content.path("method").asText();
    }

    private void deliver(Parcel parcel) throws IOException {
        Flow flow = link.flow();
        if (flow == null || arrives(flow, parcel)) {
            link.toClient(parcel.after(parcel.method));
        } else {
            link.toServer(parcel.method.acknowledgement().bytes);
        }
    }

    private boolean arrives(Flow flow, Parcel parcel) throws IOException {
        Message message =
                flow.named(parcel.content().path("_unique_id").asText()).orElse(null);
        Service receiver = message == null ? null : link.caller().orElse(null);
        if (message == null || receiver == null) {
            return true;
        }
        message.receiver = receiver;
        return link.passes(message, Message.Stage.DELIVER);
    }
}
