package org.tiercel.spy.link;

import java.io.IOException;
import java.util.function.Supplier;
import org.tiercel.core.spy.Report;

/** Where reports go. */
@FunctionalInterface
public interface Sender {
    /**
     * Tries once, and returns when Kafka has the report. After a failure, Kafka may have it all the same.
     *
     * @param report asked for at the last moment, so that its times are true
     */
    void send(Supplier<Report> report) throws IOException, InterruptedException;
}
