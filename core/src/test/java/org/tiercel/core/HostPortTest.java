package org.tiercel.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostPortTest {
    @ParameterizedTest
    @CsvSource({"mq, mq:1", "127.0.0.1, 127.0.0.1:1", "::1, [::1]:1", "[::1], [::1]:1"})
    void bracketsAnIpv6AddressOnce(String host, String joined) {
        assertThat(HostPort.of(host, 1)).isEqualTo(joined);
    }
}
