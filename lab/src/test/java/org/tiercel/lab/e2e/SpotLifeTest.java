package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a cap outlasts and what it does not, with prices from a file. */
@Tag("long")
@Tag("spot")
class SpotLifeTest extends WithSpot {
    @Override
    String spotSettings() throws IOException {
        write("0.076");
        return "file: prices.csv\nlapse-after: 20s\n";
    }

    @Test
    void aCapOutlastsRestartsAndMoves() throws Exception {
        String id = outbid("compute-1");

        nova.hardReboot(id);
        awaitState(id, "ACTIVE");
        awaitShare(id, 55.6);

        for (String end : new String[] {"kill", "stop"}) {
            lab.run(end, "spy-compute-1");
            awaitShare(id, end.equals("kill") ? 55.6 : 100);
            lab.run("start", "spy-compute-1");
            awaitHealth();
            awaitShare(id, 55.6);
        }

        assertThat(nova.act(id, "{\"os-migrateLive\": {\"host\": \"compute-2\", \"block_migration\": \"auto\"}}"))
                .isEqualTo(202);
        soon().until(() -> spot(id).path("host").asText().equals("compute-2"));
        awaitShare(id, 55.6);

        assertThat(nova.act(id, "{\"migrate\": {\"host\": \"compute-3\"}}")).isEqualTo(202);
        awaitState(id, "VERIFY_RESIZE");
        awaitShare(id, 55.6);
        assertThat(nova.act(id, "{\"confirmResize\": null}")).isEqualTo(204);
        awaitState(id, "ACTIVE");
        awaitShare(id, 55.6);
        assertThat(findings("kind", "spot-fault")).isEmpty();
    }

    @Test
    void aCapIsRenewedWhileTiercelRunsAndLapsesWhenItStaysAway() throws Exception {
        String id = outbid("compute-2");
        holdsFor(
                Duration.ofSeconds(25),
                () -> assertThat(spot(id).path("cap").asDouble()).isEqualTo(55.6));
        awaitShare(id, 55.6);

        tiercel.kill();
        awaitShare(id, 100);

        tiercel.run();
        awaitShare(id, 55.6);
    }

    @Test
    void aGuestWithNoGroupOfItsOwnIsAFindingAndAFaultyFileMovesNoPrice() throws Exception {
        write("0.081");
        String id = active("idle", "compute-1");
        bid(id, "0.077");

        assertThat(awaitFinding("cap-unapplied", "compute-1").path("cause").asText())
                .contains("shares the control group");
        assertThat(metadata(id).path("tiercel:cap").asText()).isEqualTo("100");

        write("0.81");
        assertThat(awaitFinding("price-unknown", "spot-prices").path("cause").asText())
                .contains("prices.csv, line 2");
        assertThat(texts(tiercel.list("spot/prices"), "/price")).containsExactly("0.081");

        write("0.076");
        soon().until(() -> tiercel.list("findings?state=open&kind=spot-fault").isEmpty());
    }

    @Test
    void atItsStopPriceAServerIsStoppedAndItsOwnerHasTheSnapshot() throws Exception {
        write("0.081");
        var owner = lab.novaAsDemo();
        String id = owner.boot("batch 1", null);
        afterwards(() -> owner.delete(id));
        awaitState(id, "ACTIVE");
        owner.setMetadata(id, "tiercel:stop-price", "0.083");
        bid(id, "0.09");
        holdsFor(Duration.ofSeconds(6), () -> assertThat(nova.actions(id)).containsExactly("create"));

        write("0.083");

        soon().until(() -> metadata(id).has("tiercel:snapshot") && news(id).contains("spot.stopped 100.0"));
        assertThat(nova.state(id)).contains("SHUTOFF");
        assertThat(nova.actions(id)).containsOnlyOnce("createImage", "stop");
        String image = "/v2/images/" + metadata(id).path("tiercel:snapshot").asText();
        JsonNode shown = owner.callService("image 2", "GET", image, null).body();
        assertThat(shown.path("status").asText()).isEqualTo("active");
        assertThat(shown.path("owner")).isEqualTo(spot(id).path("project_id"));

        owner.start(id);
        awaitState(id, "ACTIVE");
        holdsFor(Duration.ofSeconds(8), () -> assertThat(nova.state(id)).contains("ACTIVE"));
        assertThat(owner.callService("image 2", "DELETE", image, null).status()).isEqualTo(204);
        assertThat(repairs()).isEmpty();
    }

    private String outbid(String host) throws Exception {
        String id = busy(host);
        write("0.081");
        bid(id, "0.077");
        awaitShare(id, 55.6);
        return id;
    }

    private void write(String price) throws IOException {
        Files.writeString(folder.resolve("prices.csv"), "flavor,price\nsmall," + price + "\n");
    }
}
