package org.tiercel.oslo;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.SocketFrameHandler;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts long bodies short as they come off the socket. Left alone, the client would either hold a huge message twice
 * over, or close the connection and meet the same message on the next one.
 */
final class ClippedFrames extends SocketFrameHandler {
    /** In a content header, the body's size follows the class and the weight. */
    private static final int SIZE_OFFSET = 4;

    private final int limit;

    /** What is still wanted of the body that is arriving. One channel consumes, so bodies never interleave. */
    private int wanted;

    ClippedFrames(Socket socket, int limit) throws IOException {
        super(socket, null, 2 * limit);
        this.limit = limit;
    }

    /** Null where nothing came in time. */
    @Override
    public @Nullable Frame readFrame() throws IOException {
        Frame frame;
        do {
            frame = super.readFrame();
        } while (frame != null && frame.getType() == AMQP.FRAME_BODY && wanted == 0);
        if (frame == null) {
            return null;
        }
        return switch (frame.getType()) {
            case AMQP.FRAME_HEADER -> clipHeader(frame);
            case AMQP.FRAME_BODY -> clipBody(frame);
            default -> frame;
        };
    }

    private Frame clipHeader(Frame frame) {
        var header = ByteBuffer.wrap(frame.getPayload());
        wanted = (int) Math.min(header.getLong(SIZE_OFFSET), limit);
        return new Frame(
                frame.getType(),
                frame.getChannel(),
                header.putLong(SIZE_OFFSET, wanted).array());
    }

    private Frame clipBody(Frame frame) {
        byte[] part = frame.getPayload();
        int kept = Math.min(part.length, wanted);
        wanted -= kept;
        return kept == part.length ? frame : new Frame(frame.getType(), frame.getChannel(), Arrays.copyOf(part, kept));
    }
}
