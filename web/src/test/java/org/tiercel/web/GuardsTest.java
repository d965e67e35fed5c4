package org.tiercel.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuardsTest extends ServedApi {
    @ParameterizedTest
    @CsvSource({
        "localhost:8000, 200",
        "LOCALHOST, 200",
        "127.0.0.1:9474, 200",
        "127.8.9.10, 200",
        "[::1]:9474, 200",
        "other.example, 403",
        "127.0.0.1.other.example, 403",
        "localhost.other.example:9474, 403",
        "192.0.2.1, 403"
    })
    void answersOnlyUnderALoopbackName(String host, int status) throws IOException {
        assertThat(send("GET", "/api/v1/findings", "Host: " + host).status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({
        "User-Agent: curl, true",
        "Origin: http://localhost:9474, true",
        "Sec-Fetch-Site: same-origin, true",
        "Origin: https://other.example, false",
        "Origin: http://localhost:3000, false",
        "Origin: null, false",
        "Sec-Fetch-Site: cross-site, false",
        "Sec-Fetch-Site: same-site, false"
    })
    void isSteeredByNoOtherSite(String header, boolean allowed) throws IOException {
        Answer answer = send("POST", "/api/v1/pause", "Host: localhost:9474", header);

        assertThat(answer.status()).isEqualTo(allowed ? 200 : 403);
        assertThat(service.control.paused()).isEqualTo(allowed);
    }

    @Test
    void refusesWhatIsTooLarge() throws IOException {
        String filler = "x".repeat(Dispatcher.SIZE_LIMIT + 1);
        String head = "POST /api/v1/pause HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n";

        assertThat(get("/" + filler).error()).contains("request line");
        assertThat(send("GET", "/", "Host: localhost", "Filler: " + filler).status())
                .isEqualTo(431);
        assertThat(exchange(head + "Content-Length: " + filler.length() + "\r\n\r\n" + filler)
                        .status())
                .isEqualTo(413);
        assertThat(exchange(head
                                + "Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"
                                        .formatted(filler.length(), filler))
                        .status())
                .isEqualTo(413);
        assertThat(service.control.paused()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/json", "application/x-www-form-urlencoded"})
    void ignoresASmallBody(String type) throws IOException {
        Answer answer = exchange("POST /api/v1/pause HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Type: "
                + type + "\r\nContent-Length: 2\r\n\r\n{}");

        assertThat(answer.json().get("paused").asBoolean()).isTrue();
    }

    @Test
    void namesAPortThatIsInUseAndFreesItsOwn() throws IOException {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port());

        assertThatThrownBy(() -> start(address))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith("cannot listen on localhost:" + server.port() + ": the port is in use.");
        server.close();
        server = start(address);
        assertThat(get("/api/v1").body()).contains("Tiercel 1.2.3", "POST   /api/v1/pause");
    }

    @Test
    void listensBeyondLoopbackOnlyWithAuthenticationAndTls() {
        var token = new Access.Token("ops", Role.OPERATOR, Access.sha256("a secret"));
        var anywhere = new InetSocketAddress(0);
        assertThatThrownBy(() -> start(anywhere)).hasMessageContaining("anyone who reached it");
        assertThatThrownBy(() -> start(anywhere, new Access(List.of(), null, null, true, null), null))
                .hasMessageContaining("anyone who reached it");
        assertThatThrownBy(() -> start(anywhere, new Access(List.of(token), null, null, false, null), null))
                .hasMessageContaining("in the clear");
        assertThat(new Access(List.of(token), null, null, true, null).objectionTo(anywhere.getAddress()))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "/, 200",
        "/console/main.js, 200",
        "/console/none.js, 404",
        "/console/..%2Fopenapi.yaml, 404",
        "/console/..%2FApi.class, 404"
    })
    void servesOnlyTheConsolesOwnFiles(String path, int status) throws IOException {
        Answer answer = get(path);
        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.headers())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
    }
}
