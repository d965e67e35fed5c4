package org.tiercel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.tiercel.oslo.Broker;

class BindingsTest {
    private final Set<Object> bound = new HashSet<>();
    private final Broker.Session session = (Broker.Session) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Broker.Session.class},
            (proxy, method, args) -> method.getName().equals("bind")
                    ? bound.add(args[1] + " " + args[2])
                    : bound.remove(args[1] + " " + args[2]));

    @Test
    void copiesNotificationsOnlyUntilTheirQueueHasCome() throws IOException {
        var bindings = new Bindings(session, "openstack", List.of("casts"), List.of("tiercel.info", "tiercel.error"));

        bindings.tend(Set.of("tiercel.info", "tiercel.error"));
        assertThat(bound).containsOnly("openstack casts", "openstack tiercel.info", "openstack tiercel.error");

        bindings.tend(Set.of("tiercel.error"));
        assertThat(bound).containsOnly("openstack casts", "openstack tiercel.error");
    }
}
