package org.tiercel.drill.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.Words;

class SpecificationTest {
    private static List<String> words(String text) {
        return text == null ? List.of() : List.of(text.split(" ", -1));
    }

    private static List<Reality.Hold> holds(String nodes) {
        return words(nodes).stream().map(node -> new Reality.Hold(node, 1)).toList();
    }

    private static Reality.Vm server(String state, String host, String fault, List<String> volumes) {
        String[] parts = (state + "/").split("/", -1);
        return new Reality.Vm(parts[0], parts[1], host, host, 1, fault, volumes);
    }

    private static List<String> rules(List<Violation> violations) {
        return violations.stream().map(violation -> Words.of(violation.rule())).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # state          | host | guests | ports | holds | move     | its holds | broken
            ACTIVE           | a    | a      | p     | a     |          |           |
            SHUTOFF          | a    |        | p     | a     | error    |           |
            VERIFY_RESIZE    | b    | b      | p     | b     | finished | a         |
            ERROR            | ''   |        |       |       |          |           |
            ERROR            | a    |        | p     | a     |          |           |
                             |      |        |       |       |          |           |
            BUILD/scheduling | ''   |        |       | a     |          |           | unstable
            ACTIVE/deleting  | a    | a      | p     | a     |          |           | unstable
            ACTIVE           | a    | a      | p     | a     | running  |           | unstable
            ACTIVE           | a    | a      | p     | a     | finished |           | unstable
            ACTIVE           | a    |        | p     | a     |          |           | untrue
            ACTIVE           | a    | a b    | p     | a     |          |           | untrue
            ACTIVE           | a    | a      | p     | b     |          |           | untrue
            ACTIVE           | a    | a      |       | a     |          |           | untrue
            SHUTOFF          | a    | a      | p     | a     |          |           | untrue
            ERROR            | a    | a      | p     | a     |          |           | untrue
            ERROR            | a    |        | p     | b     |          |           | untrue
            ACTIVE           | a    | a      | p q   | a     |          |           | leak
            ACTIVE           | a    | a      | p     | a     | error    | a         | leak
            ERROR            | ''   |        |       | a     |          |           | leak
                             |      | a      | p     | a     | done     | a         | leak leak leak leak
            """)
    void aServer(
            String state,
            String host,
            String guests,
            String ports,
            String holds,
            String move,
            String moveHolds,
            String broken) {
        var reality = new Reality(
                state == null ? null : server(state, host, "", List.of()),
                words(guests),
                words(ports),
                holds(holds),
                move == null ? List.of() : List.of(new Reality.Move(move, holds(moveHolds))),
                null);

        assertThat(rules(Specification.of(reality))).isEqualTo(words(broken));
    }

    @ParameterizedTest
    @CsvSource({
        "in-use,x,v,",
        "available,,,",
        "reserved,x,v,unstable",
        "in-use,x,,untrue",
        "available,,v,untrue",
        "available,x,,leak",
        "in-use,x y,v,leak"
    })
    void aVolume(String status, String attachments, String inNova, String broken) {
        var reality = new Reality(
                server("ACTIVE", "a", "", words(inNova)),
                words("a"),
                words("p"),
                holds("a"),
                List.of(),
                new Reality.Disk("v", status, words(attachments)));

        assertThat(rules(Specification.of(reality))).isEqualTo(words(broken));
    }

    @ParameterizedTest
    @CsvSource({
        "202,30000,'',",
        "503,100,'',",
        "0,100,'',",
        "202,100,MessagingTimeout,",
        "202,30001,'',late-answer",
        "401,100,'',wrong-blame",
        "202,100,No valid host was found.,wrong-blame"
    })
    void anAnswer(int status, long millis, String fault, String broken) {
        var reality =
                new Reality(server("ERROR", "", fault, List.of()), List.of(), List.of(), List.of(), List.of(), null);

        assertThat(rules(Specification.of(new Answer(status, millis, ""), Duration.ofSeconds(30), reality)))
                .isEqualTo(words(broken));
    }
}
