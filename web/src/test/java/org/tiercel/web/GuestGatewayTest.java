package org.tiercel.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.tiercel.core.stack.Guests;

/** A token here is its stack's name. */
class GuestGatewayTest implements Guests {
    private static final InetSocketAddress ANY = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Map<String, String> values = new ConcurrentHashMap<>();
    private final AtomicInteger reads = new AtomicInteger();

    private CompletableFuture<HttpResponse<String>> call(GuestGateway gateway, String token, String path, String form) {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + gateway.port() + "/v1/c/" + path))
                .header("Authorization", "Bearer " + token);
        return client.sendAsync(
                (form == null ? request : request.POST(HttpRequest.BodyPublishers.ofString(form))).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void aReadIsHeldUntilItsOwnStackHasTheValue() throws Exception {
        try (var gateway = GuestGateway.start(ANY, null, Duration.ofHours(1), this)) {
            var read = call(gateway, "ours", "needs/url", null);
            await().atMost(Duration.ofMinutes(1)).until(() -> reads.get() == 1);
            call(gateway, "theirs", "done", "url=their-url").get();
            await().atMost(Duration.ofMinutes(1)).until(() -> reads.get() == 2);
            call(gateway, "ours", "done", "url=our-url").get();

            assertThat(read.get().body()).isEqualTo("our-url");
            assertThat(reads).hasValue(3);
        }
    }

    @Test
    void aReadThatHasWaitedInVainIsToldToAskAgain() throws Exception {
        try (var gateway = GuestGateway.start(ANY, null, Duration.ofMillis(10), this)) {
            assertThat(call(gateway, "ours", "needs/url", null).get().statusCode())
                    .isEqualTo(202);
        }
    }

    @Override
    public Optional<String> read(String token, String component, String value) {
        var found = Optional.ofNullable(values.get(token));
        reads.incrementAndGet();
        return found;
    }

    @Override
    public void done(String token, String component, Map<String, String> provided) {
        values.put(token, provided.get("url"));
    }

    @Override
    public void join(String token, String component) {}

    @Override
    public void running(String token, String component) {}

    @Override
    public void failed(String token, String component, String why, String output) {}
}
