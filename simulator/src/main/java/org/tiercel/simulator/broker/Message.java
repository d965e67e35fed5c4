package org.tiercel.simulator.broker;

import java.time.Instant;
import org.tiercel.oslo.Broker;

record Message(Broker.Delivery delivery, Instant expiresAt) {
    int size() {
        return delivery.body().length;
    }
}
