package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class TokenCheckTest extends CloudFixture {
    private static final String CHECK = "GET /identity/v3/auth/tokens?nocatalog";

    @Test
    void measuresByKeystonesAnswerAndNeverQuotesIt() throws Exception {
        mock.on(
                CHECK,
                MockCloud.json(200, "{'token': {'expires_at': '" + Instant.now().plusSeconds(3600) + "'}}"),
                MockCloud.json(404, "{}"),
                MockCloud.json(403, "{'message': 'users-token'}"));

        assertThat(cloud.tokens().lifeLeft("users-token")).isBetween(Duration.ofMinutes(55), Duration.ofMinutes(61));
        assertThat(cloud.tokens().lifeLeft("users-token")).isZero();
        assertThat(failure(() -> cloud.tokens().lifeLeft("users-token")).getMessage())
                .contains("403")
                .doesNotContain("users-token");
        assertThat(mock.calls(CHECK).get(0).headers().getFirst("X-Subject-Token"))
                .isEqualTo("users-token");
    }
}
