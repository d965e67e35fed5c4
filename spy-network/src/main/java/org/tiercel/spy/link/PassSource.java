package org.tiercel.spy.link;

import java.io.IOException;
import org.tiercel.bus.spy.Pass;
import org.tiercel.core.BadInput;

/** Where the spy gets its pass. It asks again while Kafka is away, since the address or the key may have changed. */
@FunctionalInterface
public interface PassSource {
    Pass get() throws IOException, BadInput, InterruptedException;
}
