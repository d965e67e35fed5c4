package org.tiercel.drill.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One frame of AMQP 0-9-1, as it was on the wire. */
final class AmqpFrame {
    static final int PUBLISH = 60 << 16 | 40;
    static final int DELIVER = 60 << 16 | 60;

    private static final int ACK = 60 << 16 | 80;
    private static final byte METHOD = 1;
    private static final byte CONTENT_HEADER = 2;
    private static final byte BODY = 3;
    private static final byte END = (byte) 0xce;
    private static final int HEAD = 7;
    private static final int LARGEST = 16 << 20;

    final byte[] bytes;

    private AmqpFrame(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Null at the end. */
    static @Nullable AmqpFrame read(InputStream in) throws IOException {
        byte[] head = in.readNBytes(HEAD);
        if (head.length < HEAD) {
            return null;
        }
        int size = ByteBuffer.wrap(head).getInt(3);
        if (size < 0 || size > LARGEST) {
            throw new IOException("this is not plain AMQP 0-9-1");
        }
        byte[] bytes = Arrays.copyOf(head, HEAD + size + 1);
        new DataInputStream(in).readFully(bytes, HEAD, size + 1);
        var frame = new AmqpFrame(bytes);
        if (frame.bytesRead() > size) {
            throw new IOException("an AMQP frame is cut short");
        }
        return frame;
    }

    /** How much of the payload the other methods look at. */
    private int bytesRead() {
        if (is(PUBLISH)) {
            return afterText(afterText(6));
        }
        if (is(DELIVER)) {
            return afterText(4) + Long.BYTES;
        }
        return bytes[0] == CONTENT_HEADER ? 4 + Long.BYTES : 0;
    }

    private int afterText(int start) {
        return start + 1 + (start < payload().limit() ? payload().get(start) & 0xff : 0);
    }

    short channel() {
        return ByteBuffer.wrap(bytes).getShort(1);
    }

    private ByteBuffer payload() {
        return ByteBuffer.wrap(bytes, HEAD, bytes.length - HEAD - 1).slice();
    }

    boolean is(int method) {
        return bytes[0] == METHOD
                && payload().remaining() >= Integer.BYTES
                && payload().getInt() == method;
    }

    /** Of the message that a content header announces; -1 for any other frame. */
    long bodySize() {
        return bytes[0] == CONTENT_HEADER ? payload().getLong(4) : -1;
    }

    void addBodyTo(ByteArrayOutputStream body) {
        if (bytes[0] == BODY) {
            body.write(bytes, HEAD, bytes.length - HEAD - 1);
        }
    }

    /** Of a publish: the topic, without the server's name, by its routing key or its fanout exchange. */
    String topic() {
        ByteBuffer arguments = payload().position(6);
        String exchange = text(arguments);
        String key = text(arguments);
        return (exchange.endsWith("_fanout") ? exchange.replaceFirst("_fanout$", "") : key).replaceFirst("\\..*", "");
    }

    /** Of a publish: one that the broker confirms and drops. */
    AmqpFrame toNowhere() {
        byte[] key = "tiercel-drill.nowhere".getBytes(UTF_8);
        return method(ByteBuffer.allocate(key.length + 9)
                .putInt(PUBLISH)
                .putShort((short) 0)
                .put((byte) 0)
                .put((byte) key.length)
                .put(key)
                .put((byte) 0));
    }

    /** Of a delivery: what its consumer would answer. */
    AmqpFrame acknowledgement() {
        ByteBuffer arguments = payload().position(4);
        text(arguments);
        return method(
                ByteBuffer.allocate(13).putInt(ACK).putLong(arguments.getLong()).put((byte) 0));
    }

    private AmqpFrame method(ByteBuffer payload) {
        return new AmqpFrame(ByteBuffer.allocate(HEAD + payload.capacity() + 1)
                .put(METHOD)
                .putShort(channel())
                .putInt(payload.capacity())
                .put(payload.flip())
                .put(END)
                .array());
    }

    private static String text(ByteBuffer arguments) {
        byte[] text = new byte[arguments.get() & 0xff];
        arguments.get(text);
        return new String(text, UTF_8);
    }
}
