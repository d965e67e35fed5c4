package org.tiercel.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.spot.Spot;

class SpotRoutesTest extends ServedApi {
    @ParameterizedTest
    @ValueSource(strings = {"\"0.0790\"", "0.079", "7.9e-2"})
    void aPriceIsSetExactlyAndLeavesATrail(String price) throws IOException {
        var answer = post("/api/v1/spot/prices", "{\"flavor\": \"small\", \"price\": " + price + "}");

        assertThat(answer.json().get("price").textValue()).isEqualTo("0.079");
        var entry = get("/api/v1/trail").json().at("/items/0");
        assertThat(entry.get("action").asText()).isEqualTo("spot-price");
        assertThat(entry.get("summary").asText()).isEqualTo("the price is 0.079");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"0,079\"", "-1", "1e999", "null", "[]", "true", "\"\""})
    void anythingElseSetsNone(String price) throws IOException {
        var answer = post("/api/v1/spot/prices", "{\"flavor\": \"small\", \"price\": " + price + "}");

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.body()).contains("price must be a decimal number");
        assertThat(spot.price).isEqualTo("0.081");
    }

    @Test
    void serversAreFilteredByProjectAndState() throws IOException {
        assertThat(get("/api/v1/spot/servers?project=p-2").json().findValuesAsText("id"))
                .containsExactly("s-2");
        assertThat(get("/api/v1/spot/servers?state=capped").json().findValuesAsText("id"))
                .containsExactly("s-1");
    }

    @Test
    void aBillIsForThePeriodThatWasAskedAndHasNoExponents() throws IOException {
        var answer = get("/api/v1/spot/charges?from=2020-03-01T00:00:00Z&to=2020-04-01T00:00:00Z&project=p-1");

        assertThat(answer.json().at("/items/0/amount").textValue()).isEqualTo("0.0000000001");
        assertThat(spot.queries)
                .containsExactly(new Spot.Query(
                        Instant.parse("2020-03-01T00:00:00Z"), Instant.parse("2020-04-01T00:00:00Z"), "p-1", true));
        assertThat(get("/api/v1/spot/bill?from=2020-04-01T00:00:00Z&to=2020-03-01T00:00:00Z")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void onlyTheFlavorsInTheSettingsHaveMetrics() throws IOException {
        assertThat(get("/metrics").body())
                .contains(
                        "tiercel_spot_price{flavor=\"small\",} 0.081",
                        "tiercel_spot_servers{flavor=\"small\",state=\"capped\",} 1.0",
                        "tiercel_spot_lowest_cap_ratio{flavor=\"small\",} 0.556",
                        "tiercel_spot_yielded_vcpus{flavor=\"small\",} 1.77")
                .doesNotContain("secret");
    }
}
