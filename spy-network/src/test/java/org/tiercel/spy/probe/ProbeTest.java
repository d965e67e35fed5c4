package org.tiercel.spy.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.BadInput;
import org.tiercel.core.spy.Order;
import org.tiercel.core.spy.Outcome.Result;

class ProbeTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final Duration AMPLE = Duration.ofSeconds(20);
    private static final Duration BRIEF = Duration.ofMillis(100);

    private final List<AutoCloseable> open = new ArrayList<>();

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : open) {
            each.close();
        }
    }

    @Test
    void oneGreetingAmongSeveralAddressesIsEnough() throws Exception {
        assertThat(reach(AMPLE, deadEnd(), closedPort(), "nonsense", spy("compute-2")))
                .isEqualTo(Result.DONE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"compute-3", "compute-20", "compute"})
    void anotherHostsGreetingDoesNotVouchForTheSpy(String host) throws Exception {
        assertThat(reach(AMPLE, spy(host))).isEqualTo(Result.HOST_ONLY);
    }

    @Test
    void aFrozenOrDeadSpyShowsThatItsHostLives() throws Exception {
        assertThat(reach(BRIEF, address(keep(new ServerSocket(0, 5, LOOPBACK)).getLocalPort())))
                .isEqualTo(Result.HOST_ONLY);
        assertThat(reach(AMPLE, closedPort())).isEqualTo(Result.HOST_ONLY);
    }

    @Test
    void onlySilenceOnEveryAddressIsUnreachable() throws Exception {
        String silent = deadEnd();

        assertThat(reach(BRIEF, silent, silent)).isEqualTo(Result.UNREACHABLE);
        assertThat(reach(BRIEF, silent, closedPort())).isEqualTo(Result.HOST_ONLY);
        assertThat(reach(BRIEF, silent, "nonsense")).isEqualTo(Result.FAILED);
    }

    @Test
    void noAddressOrTooManyIsAFailure() throws Exception {
        String spy = spy("compute-2");

        assertThat(reach(AMPLE)).isEqualTo(Result.FAILED);
        assertThat(reach(AMPLE, spy, spy, spy, spy, spy)).isEqualTo(Result.FAILED);
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.5:9475, true",
        "[fd00::5]:9475, true",
        "localhost:9475, false",
        "10.0.0.256:9475, false",
        "010.0.0.5:9475, false",
        "10.0.0.5, false",
        "10.0.0.5:0, false",
        "10.0.0.5:65536, false",
        "0.0.0.0:9475, false",
        "224.0.0.1:9475, false",
        "[fe80::1]:9475, false",
        "[:::]:9475, false"
    })
    void parsesOnlyTheLiteralAddressOfOneHost(String text, boolean usable) {
        assertThat(PeerAddress.parse(text).isPresent()).isEqualTo(usable);
    }

    @Test
    void aPortInUseIsNamed() throws Exception {
        int port = keep(new ServerSocket(0, 5, LOOPBACK)).getLocalPort();

        assertThatThrownBy(() -> Greeter.listen(new InetSocketAddress(LOOPBACK, port), "compute-2"))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining("cannot listen on " + address(port));
    }

    private static Result reach(Duration patience, String... addresses) throws InterruptedException {
        return Probe.reach(new Order.Reach("compute-2", List.of(addresses)), patience)
                .result();
    }

    private String spy(String host) throws BadInput {
        return address(
                keep(Greeter.listen(new InetSocketAddress(LOOPBACK, 0), host)).port());
    }

    /** Bound, so that it stays the test's own, but not listening. */
    private String closedPort() throws IOException {
        var socket = keep(new Socket());
        socket.bind(new InetSocketAddress(LOOPBACK, 0));
        return address(socket.getLocalPort());
    }

    /** Linux ignores a connection to a port whose queue is full. */
    private String deadEnd() throws IOException {
        var server = keep(new ServerSocket(0, 1, LOOPBACK));
        try {
            while (true) {
                keep(new Socket()).connect(server.getLocalSocketAddress(), 100);
            }
        } catch (SocketTimeoutException e) {
            return address(server.getLocalPort());
        }
    }

    private static String address(int port) {
        return PeerAddress.text(LOOPBACK, port);
    }

    private <T extends AutoCloseable> T keep(T resource) {
        open.add(resource);
        return resource;
    }
}
