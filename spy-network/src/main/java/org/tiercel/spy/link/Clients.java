package org.tiercel.spy.link;

import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.tiercel.bus.spy.Pass;

/** Makes Kafka's clients. */
public interface Clients {
    Producer<String, byte[]> producer(Pass pass);

    Consumer<String, byte[]> consumer(Pass pass);
}
