package org.tiercel.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tiercel.core.Authorities;

class TlsTest extends ServedApi {
    @TempDir
    Path folder;

    private void certify(String name, String... key) throws Exception {
        var command = new ArrayList<>(List.of(
                "openssl",
                "req",
                "-x509",
                "-nodes",
                "-days",
                "2",
                "-subj",
                "/CN=" + name,
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-out",
                name + ".crt",
                "-keyout",
                name + ".key",
                "-newkey"));
        command.addAll(List.of(key));
        var process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    private void install(String cert, String key) throws IOException {
        Files.writeString(
                folder.resolve("cert"),
                "\uFEFF" + Files.readString(folder.resolve(cert + ".crt")).replace("\n", "\r\n"));
        Files.writeString(folder.resolve("key"), Files.readString(folder.resolve(key + ".key")));
    }

    private Access access() {
        return new Access(List.of(), null, new Access.Tls(folder.resolve("cert"), folder.resolve("key")), false, null);
    }

    private int fetchTrusting(String name) throws Exception {
        return fetchTrusting(name, server.port(), "/-/healthy");
    }

    private int fetchTrusting(String name, int port, String path) throws Exception {
        return HttpClient.newBuilder()
                .sslContext(Authorities.trusting(folder.resolve(name + ".crt")))
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + path))
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    @Test
    void takesUpARenewedCertificateOnceItsKeyIsThereToo() throws Exception {
        certify("old", "rsa:2048");
        certify("new", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1");
        install("old", "old");
        restart(access(), null);
        assertThatThrownBy(() -> fetchTrusting("new")).isInstanceOf(SSLHandshakeException.class);

        install("new", "old");
        assertThatThrownBy(server::renewCertificate).hasMessageContaining("http.tls");
        assertThat(fetchTrusting("old")).isEqualTo(200);

        install("new", "new");
        server.renewCertificate();
        assertThat(fetchTrusting("new")).isEqualTo(200);
    }

    @Test
    void refusesToStartWithAnotherCertificatesKey() throws Exception {
        certify("one", "rsa:2048");
        certify("other", "rsa:2048");
        install("one", "other");

        assertThatThrownBy(() -> start(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), access(), null))
                .hasMessageContaining("is not the key of the first certificate");
    }

    @Test
    void theGuestsGatewayShowsItsOwnCertificate() throws Exception {
        certify("guests", "rsa:2048");
        install("guests", "guests");
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

        try (var gateway = GuestGateway.start(address, access().tls(), Duration.ZERO, new GuestGatewayTest())) {
            assertThat(fetchTrusting("guests", gateway.port(), "/v1/c/needs/url"))
                    .isEqualTo(202);
        }
    }
}
