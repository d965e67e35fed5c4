package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nova's record and what really runs have parted, which only a spy can see. */
@Tag("long")
@Tag("faults")
class StrayGuestsTest extends WithSpies {
    private final Leftovers left = new Leftovers(this);

    @Override
    String settings() {
        return "audit: {every: 10s}";
    }

    @Test
    void endsTheGuestOfAServerThatWasDeletedWhileItsComputeWasDown() {
        String id = active("deleted", "compute-1");
        String kept = active("kept", "compute-1");
        inject("stop", "start", "compute-1");
        left.forceDown("compute-1");
        nova.delete(id);
        awaitState(id, "gone");
        assertThat(lab.guests()).containsKey(id);
        lab.run("start", "compute-1");
        nova.readmit("compute-1");

        left.awaitMended(id, "guest-orphaned");
        assertThat(lab.guests()).containsKey(kept).doesNotContainKey(id);
    }

    @Test
    void findsServersWhoseStateBeliesTheirGuest() throws Exception {
        String stopped = active("stopped", "compute-3");
        nova.stop(stopped);
        awaitState(stopped, "SHUTOFF");
        inject("hold", "release", "spawned");
        String built = ask("built", "compute-2");
        left.awaitHeld("spawned", built);
        lab.run("kill", "compute-2");
        lab.run("release", "spawned");

        var finding = left.awaitFinding(built, "error-with-guest");
        // Right after the stop, this would look like a guest that had died, which is another finding.
        nova.resetState(stopped, "active");
        assertThat(finding.path("commands")).isNotEmpty();
        assertThat(nova.state(built)).contains("ERROR");
        assertThat(lab.guests()).containsKey(built);
        left.approve(built);
        awaitState(built, "ACTIVE");

        assertThat(left.awaitFinding(stopped, "active-without-guest")
                        .path("severity")
                        .asText())
                .isEqualTo("critical");
        left.approve(stopped);
        awaitState(stopped, "SHUTOFF");
    }
}
