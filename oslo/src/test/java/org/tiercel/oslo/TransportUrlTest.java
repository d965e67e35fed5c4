package org.tiercel.oslo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.BadInput;
import org.tiercel.oslo.TransportUrl.Host;

class TransportUrlTest {
    @Test
    void eachHostHasItsOwnLogin() throws BadInput {
        var url =
                TransportUrl.parse("rabbit://ann:one@mq-1:5673,bob:two@[2001:db8::2]:5674,cy:three@[::1],mq_4:/cell1");

        assertThat(url.hosts())
                .containsExactly(
                        new Host("mq-1", 5673, "ann", "one"),
                        new Host("2001:db8::2", 5674, "bob", "two"),
                        new Host("::1", 5672, "cy", "three"),
                        new Host("mq_4", 5672, "guest", "guest"));
        assertThat(url.virtualHost()).isEqualTo("cell1");
        assertThat(url.tls()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p%40ss%2Fw%2crd%23%3F | p@ss/w,rd#?
            a+b%2Bc               | a+b+c
            at@and:colon          | at@and:colon
            caf%C3%A9             | café
            100%                  | 100%
            %zz%2541              | %zz%41
            %241%5C               | $1\\
            """)
    void passwordsAreUnescapedOnce(String written, String meant) throws BadInput {
        assertThat(TransportUrl.parse("rabbit://n%6Fva:" + written + "@mq/").hosts())
                .containsExactly(new Host("mq", 5672, "nova", meant));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rabbit://                  | localhost:5672/  | /
            rabbit:///nova             | localhost:5672/nova | nova
            rabbit://mq                | mq:5672/         | /
            RABBIT://mq/               | mq:5672/         | /
            kombu://mq//               | mq:5672/         | /
            rabbit://mq/%2F?ssl=1      | mq:5672/         | /
            rabbit://mq//nova          | mq:5672//nova    | /nova
            rabbit://u:p@[::1]:1,b/a+b | [::1]:1/a+b      | a+b
            ' rabbit://mq,/cell1#old ' | mq:5672/cell1    | cell1
            """)
    void isNamedByItsFirstHostAndVirtualHost(String text, String name, String virtualHost) throws BadInput {
        var url = TransportUrl.parse(text);

        assertThat(url.name()).isEqualTo(name);
        assertThat(url.virtualHost()).isEqualTo(virtualHost);
    }

    @ParameterizedTest
    @CsvSource({
        "ssl=true,true",
        "ssl=1,true",
        "ssl=On,true",
        "heartbeat_rate=3&ssl=YES,true",
        "ssl=0,false",
        "ssl=,false"
    })
    void tlsIsOneOfOslosBooleans(String query, boolean tls) throws BadInput {
        assertThat(TransportUrl.parse("rabbit://mq/?" + query).tls()).isEqualTo(tls);
    }

    @Test
    void theCaFileMayBeInTheUrl() throws BadInput {
        assertThat(TransportUrl.parse("rabbit://mq?ssl=1&ssl_ca_file=%2Fetc/my+ca.pem")
                        .caFile())
                .isEqualTo(Path.of("/etc/my ca.pem"));
    }

    @Test
    void printsNoPassword() throws BadInput {
        assertThat(TransportUrl.parse("rabbit://ann:hunter2@a,bob:hunter3@b:1/v%0A?ssl=1"))
                .hasToString("rabbit://ann:***@a:5672,bob:***@b:1/v\\u000a?ssl=true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nova:hunter@mq                         | does not have the form
            hunter://nova:hunter@mq                | must begin with rabbit://
            amqps://nova:hunter@mq                 | ?ssl=true
            rabbit://nova:hunter/                  | port for host 1
            rabbit://n:hunter@a,n:hunter@b:65536   | port for host 2
            rabbit://nova:hunter@[::1/             | IPv6
            rabbit://nova:hunter@my host/          | host 1
            rabbit://nova:12/hunter@mq/            | %2F
            rabbit://nova:12?hunter@mq/            | %3F
            rabbit://nova:12#hunter@mq/            | %23
            rabbit://nova:12,hunter@mq/            | %2C
            rabbit://nova:a@hunter,b@mq/           | %2C
            rabbit://nova:hunter@mq/?ssl=hunter    | neither true nor false
            rabbit://nova:hunter@mq/?ssl_ca_file=%00 | not a path
            rabbit://nova:hunter@mq/?ssl_key_file=k | client certificate
            """)
    void aMalformedUrlIsExplainedWithoutItsPassword(String text, String explanation) {
        assertThatThrownBy(() -> TransportUrl.parse(text))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(explanation)
                .hasMessageNotContaining("hunter")
                .hasNoCause();
    }

    /** A pattern that backtracks would try every way to share the letters among hosts, path and query. */
    @Test
    void aLongUrlWithALineBreakAtItsEndIsRefused() {
        assertThatThrownBy(() -> TransportUrl.parse("rabbit://" + "a".repeat(8000) + "#\nb"))
                .hasMessageContaining("does not have the form");
    }

    @Test
    void anEndlessUrlIsRefused() {
        assertThatThrownBy(() -> TransportUrl.parse("rabbit://" + "a,".repeat(5000)))
                .hasMessageContaining("longer than 8192");
    }
}
