package org.tiercel.drill.wire;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.regex.Pattern;

/** A call belongs to the request if it bears the request's id, or shows or checks its token. */
record HttpDialect(Link link) implements Dialect {
    /** The last is a port's binding, which goes by its host. */
    private static final Pattern ID =
            Pattern.compile("\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}|(?<=/bindings/)[^/]+");

    private static final int LONGEST_HEAD = 1 << 20;

    @Override
    public void relayRequests(InputStream fromClient) throws IOException {
        // It only looks on: the bytes that go on are the client's own.
        var decoder = new EmbeddedChannel(new HttpRequestDecoder(LONGEST_HEAD, LONGEST_HEAD, Link.CHUNK));
        try {
            byte[] chunk = new byte[Link.CHUNK];
            for (int length = fromClient.read(chunk); length >= 0; length = fromClient.read(chunk)) {
                decoder.writeInbound(Unpooled.copiedBuffer(chunk, 0, length));
                for (Object part = decoder.readInbound(); part != null; part = decoder.readInbound()) {
                    ReferenceCountUtil.release(part);
                    if (part instanceof HttpRequest request) {
                        note(request);
                    }
                }
                link.toServer(Arrays.copyOf(chunk, length));
            }
        } finally {
            decoder.finishAndReleaseAll();
        }
    }

    private void note(HttpRequest request) throws IOException {
        Flow flow = link.flow();
        var headers = request.headers();
        if (flow != null
                && (flow.requestId.equals(headers.get("X-OpenStack-Request-ID"))
                        || flow.isToken(headers.get("X-Auth-Token"))
                        || flow.isToken(headers.get("X-Subject-Token")))) {
            String path = ID.matcher(request.uri().replaceFirst("\\?.*", "")).replaceAll("{id}");
            link.expectAnswer(link.send(
                    flow, link.caller().orElse(Service.USER), Place.Kind.REST, request.method() + " " + path));
        }
    }

    @Override
    public void relayAnswers(InputStream fromServer) throws IOException {
        link.relayAnswers(fromServer);
    }
}
