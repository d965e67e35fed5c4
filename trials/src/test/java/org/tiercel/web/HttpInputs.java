package org.tiercel.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import org.tiercel.core.Finding;

/** What must hold of the API's readers for any input: it is read, or refused with 400 and one printable line. */
public final class HttpInputs {
    private static final List<String> ITEMS = List.of("a", "b", "c", "d");
    private static final Paging<String> PAGING = Paging.byId("items", item -> item);

    private HttpInputs() {}

    public static boolean body(byte[] input) {
        return reads(() -> {
            var silence = SilenceBody.read(input);
            assertThat(silence.host()).isNotBlank().doesNotContainPattern("[\\p{Cc}*]");
            assertThat(silence.length()).isPositive().isLessThanOrEqualTo(Duration.ofDays(30));
        });
    }

    public static boolean query(String text) {
        return reads(() -> {
            Request request = request(text);
            request.time("since");
            assertThat(request.choice("kind", Finding.Kind.class)).isNotEmpty();
            Page<String> page = PAGING.select(request).apply(ITEMS.stream());
            if (page.next() != null) {
                var rest = PAGING.select(request("cursor=" + page.next())).apply(ITEMS.stream());
                assertThat(rest.items())
                        .isEqualTo(ITEMS.subList(
                                ITEMS.indexOf(page.items().get(0))
                                        + page.items().size(),
                                ITEMS.size()));
            }
        });
    }

    private static Request request(String query) {
        var context = answering(RoutingContext.class, answering(HttpServerRequest.class, query));
        return new Request(context, List.of("limit", "cursor", "since", "kind"), null);
    }

    private static <T> T answering(Class<T> type, Object answer) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> answer));
    }

    private static boolean reads(Runnable reader) {
        try {
            reader.run();
            return true;
        } catch (ApiError e) {
            assertThat(e.status()).isEqualTo(400);
            assertThat(e.getMessage()).isNotBlank().hasSizeLessThan(1000).doesNotContainPattern("\\p{Cc}");
            return false;
        }
    }
}
