package org.tiercel.drill.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;

/** What a drill's proxy before the broker is sent. */
public final class FrameInputs {
    private FrameInputs() {}

    /** Each frame that is read goes on unchanged, and can be asked what the proxy asks of it. */
    public static boolean frames(byte[] input) {
        var in = new ByteArrayInputStream(input);
        var passed = new ByteArrayOutputStream();
        try {
            for (AmqpFrame frame = AmqpFrame.read(in); frame != null; frame = AmqpFrame.read(in)) {
                passed.writeBytes(frame.bytes);
                frame.bodySize();
                frame.addBodyTo(new ByteArrayOutputStream());
                if (frame.is(AmqpFrame.PUBLISH)) {
                    assertThat(frame.topic()).isNotNull();
                } else if (frame.is(AmqpFrame.DELIVER)) {
                    assertThat(frame.acknowledgement().channel()).isEqualTo(frame.channel());
                }
            }
        } catch (IOException e) {
            return false;
        }
        assertThat(passed.toByteArray()).isEqualTo(Arrays.copyOf(input, passed.size()));
        return true;
    }
}
