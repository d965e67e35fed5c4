package org.tiercel.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.StackView.Component;
import org.tiercel.core.stack.StackView.Resource;

/** Several things can happen between two looks at a stack. */
class StackTextTest {
    private static List<String> progress(List<Resource> resources, Component... components) {
        return StackText.progress(new StackView(
                "shop",
                1,
                StackView.State.STARTING,
                "",
                false,
                Instant.EPOCH,
                resources,
                List.of(components),
                Map.of()));
    }

    private static Component done(String id, String... providers) {
        var need = new StackView.Need("url", 1, List.of(providers), List.of(providers));
        return new Component(id, Component.Stage.DONE, "", List.of(need), List.of("url"), "");
    }

    @Test
    void aProviderIsToldBeforeThoseThatWaitedForIt() {
        assertThat(progress(List.of(), done("a.proxy", "b.shop"), done("b.shop", "c.sql"), done("c.sql")))
                .containsExactly("c.sql: done", "b.shop: done", "a.proxy: done");
    }

    @Test
    void peersThatMayProvideForEachOtherAreEachToldOnce() {
        assertThat(progress(List.of(), done("a.peer", "b.peer"), done("b.peer", "a.peer")))
                .containsExactlyInAnyOrder("a.peer: done", "b.peer: done");
    }

    @Test
    void whatIsReadyIsToldBeforeWhatBegins() {
        assertThat(progress(List.of(
                        new Resource("db", "OS::Nova::Server", Resource.Stage.CREATING, null, null, ""),
                        new Resource("db_port", "OS::Neutron::Port", Resource.Stage.READY, "1", null, ""))))
                .containsExactly("db_port: ready", "db: creating");
    }
}
