package org.tiercel.spy.caps;

import java.io.IOException;
import org.tiercel.spy.watch.Guest;

/** One way to limit a guest's CPU. A failure's message is for the operator. */
interface Throttle {
    Bandwidth read(Guest guest) throws IOException, InterruptedException;

    void write(Guest guest, Bandwidth bandwidth) throws IOException, InterruptedException;
}
