package org.tiercel.drill.wire;

/** Waits for one message. Its connection stands still while {@link #spring} runs. */
public interface Trap {
    enum Fate {
        PASS,
        /** It vanishes, and neither side is told. */
        LOSE,
        /** Its connection ends without it. */
        CUT
    }

    boolean awaits(Place place, Message.Stage stage);

    Fate spring(Message message);
}
