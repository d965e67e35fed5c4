package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.tiercel.oslo.Broker;

class CinderBindingsTest {
    private final Set<Object> bound = new HashSet<>();
    private final Broker.Session session = (Broker.Session) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Broker.Session.class},
            (proxy, method, args) -> switch (method.getName()) {
                case "bind" -> bound.add(args[1] + " " + args[2]);
                case "unbind" -> bound.remove(args[1] + " " + args[2]);
                default -> true;
            });

    @Test
    void copiesCindersNotificationsOnlyUntilTheirQueueHasCome() {
        var bindings = new CinderBindings(session, Bench.OPTIONS);

        bindings.tend(Set.of("tiercel.info", "tiercel.error"));
        assertThat(bound).contains("openstack tiercel.info", "openstack tiercel.error");

        bindings.tend(Set.of("tiercel.error"));
        assertThat(bound).contains("openstack tiercel.error").doesNotContain("openstack tiercel.info");
    }
}
