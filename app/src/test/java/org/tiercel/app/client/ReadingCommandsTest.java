package org.tiercel.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.app.client.FakeService.WEB;
import static org.tiercel.app.client.FakeService.finding;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Member;
import org.tiercel.core.Subject;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.repair.Control;

class ReadingCommandsTest extends ServedCommands {
    private void lostStop(Subject server) {
        service.findings.add(finding("f-1", server, service.earlier));
        service.propose("r-1", server, Act.RESET_TO_ACTIVE, Act.STOP);
    }

    @Test
    void aHealthyCloudSaysSo() {
        assertThat(run(new StatusCommand())).isEqualTo(new Run(0, """
            Tiercel is watching lab.
              Findings  none open
              Layers    none seen yet
              Repairs   none
              Mode      propose; auto for finish-stop
              Service   1.2.3, up for 5 h, holds the repair lease
            """, ""));
        assertThat(run(new FindingsCommand()))
                .satisfies(run -> assertThat(run.out()).startsWith("No open findings.\n"))
                .returns(0, Run::status);
        assertThat(run(new RepairsCommand())).isEqualTo(new Run(0, "No repairs.\n", ""));
    }

    @Test
    void statusShowsTheMembersOfACluster() {
        var all = List.of(Member.Role.values());
        service.members = List.of(
                new Member("node-1", "ops-1", all, "1.2.3", service.earlier, 7, false, List.of()),
                new Member("node-2", "ops-2", all, "1.2.3", service.earlier, 0, true, List.of("Kafka")),
                new Member("node-3", "ops-3", all.subList(0, 1), "1.2.3", service.earlier, 0, false, List.of()));

        assertThat(run(new StatusCommand()).out()).endsWith("""
              Member    ops-1 (node-1, this one): leads, with the epoch 7; could detect
              Member    ops-2 (node-2): could lead; detects; waits for Kafka
              Member    ops-3 (node-3): answers the API
            """);
    }

    @Test
    void statusNamesEachTroubleAndItsNextStep() {
        lostStop(WEB);
        service.layers.add(new Layer("l-1", "nova-compute", "c1", Layer.State.SUSPECT, "deaf", service.earlier));
        service.control = new Control(true, "f-9");

        assertThat(run(new StatusCommand())).isEqualTo(new Run(1, """
            Tiercel is watching lab.
              Findings  1 open: 1 lost-cast
              Layers    1 suspect
              Suspect   nova-compute on c1, for 5 h: deaf
              Repairs   1 proposed
              Paused    no repair will start, not even an approved one
              Braked    automatic repairs were stopped by the mass failure f-9
              Mode      propose; auto for finish-stop
              Service   1.2.3, up for 5 h, holds the repair lease

            Next
              tiercel layers --url URL    # see each host's layers
              tiercel findings --url URL  # see what is wrong
              tiercel repairs --url URL   # see what is proposed
              tiercel resume --url URL    # let repairs run again
            """, ""));
    }

    @Test
    void silenceIsNoComfortWhileTiercelIsNotReady() throws IOException {
        service.waitingFor = List.of("the bus");

        assertThat(run(new StatusCommand()).out()).contains("NOT READY", "the bus");
        assertThat(run(new StatusCommand(), "--json")).returns(1, Run::status);
        assertThat(run(new StatusCommand(), "--json")
                        .json()
                        .at("/open_findings/lost-cast")
                        .asInt(-1))
                .isZero();
        assertThat(run(new FindingsCommand()).out()).contains("not ready");
    }

    @Test
    void listsOpenFindingsUnlessAskedForAll() {
        lostStop(WEB);
        service.findings.add(
                finding("f-0", WEB, service.earlier.minus(Duration.ofDays(3))).resolved(service.earlier, "it stopped"));

        assertThat(run(new FindingsCommand(), "--all")).isEqualTo(new Run(1, """
            ID   AGE     STATUS    KIND       SUMMARY
            f-1  5 h     critical  lost-cast  web-3 is stuck in powering-off
            f-0  3 days  resolved  lost-cast  web-3 is stuck in powering-off

            Next
              tiercel explain f-1 --url URL  # its cause, evidence and repair
            """, ""));
        assertThat(run(new FindingsCommand()).out()).contains("f-1").doesNotContain("f-0");
        assertThat(run(new FindingsCommand(), "--kind", "blind-spot").status()).isZero();
        assertThat(run(new FindingsCommand(), "--kind", "lost"))
                .returns(2, Run::status)
                .extracting(Run::err)
                .asString()
                .contains("lost-cast")
                .hasLineCount(1);
    }

    @Test
    void showsEffectsUnderTheirCause() {
        var host = new Subject(Subject.Type.HOST, "c1", "c1");
        service.findings.add(finding("f-1", host, service.earlier, Finding.Reason.HOST_FENCED, null));
        service.findings.add(finding("f-2", WEB, service.earlier.plusSeconds(1), Finding.Reason.OWNER_FENCED, "f-0"));
        service.findings.add(finding("f-3", WEB, service.earlier.plusSeconds(2), Finding.Reason.OWNER_FENCED, "f-1"));
        service.findings.add(finding("f-4", WEB, service.earlier.plusSeconds(3), Finding.Reason.OWNER_FENCED, "f-4"));

        assertThat(run(new FindingsCommand()).out().lines().skip(1).limit(4))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("f-2 ").endsWith("(caused by f-0)"),
                        line -> assertThat(line).startsWith("f-1 "),
                        line -> assertThat(line).startsWith("  f-3 ").doesNotContain("caused by"),
                        line -> assertThat(line).startsWith("f-4 "));
        assertThat(run(new ExplainCommand(), "c1").out())
                .containsSubsequence("Host  ", "Its effects", "f-3")
                .doesNotContain("f-2");
        assertThat(run(new ExplainCommand(), "f-3").out())
                .containsSubsequence("Caused by  f-1", "Its cause", "failed-layer", "tiercel explain f-1");
        assertThat(run(new ExplainCommand(), "f-2").out())
                .contains("Caused by  f-0")
                .doesNotContain("Its cause");
    }

    @Test
    void followsPages() throws IOException {
        service.findings.addAll(IntStream.range(0, 1100)
                .mapToObj(n -> finding("f-" + n, WEB, service.earlier))
                .toList());

        JsonNode list = run(new FindingsCommand(), "--json").json();
        assertThat(list.get("items")).hasSize(1100).doesNotHaveDuplicates();
        assertThat(list.get("next").isNull()).isTrue();
    }

    @Test
    void listsRepairs() {
        lostStop(WEB);

        assertThat(run(new RepairsCommand()).out()).startsWith("""
            ID   AGE  STATE     KIND         SUBJECT  NOTE
            r-1  5 h  proposed  finish-stop  web-3    waits for approval
            """).contains("tiercel approve r-1");
        assertThat(run(new RepairsCommand(), "--state", "failed").out()).isEqualTo("No failed repairs.\n");
    }

    @ParameterizedTest
    @CsvSource({
        "f-1, /id, f-1",
        "r-1, /id, r-1",
        "req-1, /items/0/state, running",
        "9f0c, /items/0/id, f-1",
        "a/b & c?, /items/0/id, f-1"
    })
    void explainsByAnyName(String id, String pointer, String expected) throws IOException {
        lostStop(new Subject(Subject.Type.SERVER, "9f0c", "a/b & c?"));

        Run run = run(new ExplainCommand(), id);
        assertThat(run.status()).isZero();
        assertThat(run.out())
                .containsSubsequence(
                        "the cast never arrived",
                        "stop it again",
                        "stop_instance to c1",
                        "Call 2   compute POST /servers/9f0c/action {\"os-stop\": null}",
                        "tiercel approve r-1");
        assertThat(run(new ExplainCommand(), id, "--json").json().at(pointer).asText())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"f-9", "req-9", "..", "../status", ""})
    void cannotExplainWhatItDoesNotKnow(String id) {
        Run run = run(new ExplainCommand(), id);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("tiercel findings").hasLineCount(1);
    }

    @Test
    void printsAFindingInFull() {
        var text = new StringWriter();
        Instant midnight = Instant.parse("2026-12-25T00:00:01Z");
        FindingText.print(
                new PrintWriter(text), finding("f-1", WEB, midnight).resolved(midnight.plusSeconds(9), "it stopped"));

        assertThat(text).hasToString("""
            web-3 is stuck in powering-off
              Cause     the cast never arrived
              Outcome   it stopped
              Finding   f-1 (lost-cast, critical, resolved)
              Server    web-3 (9f0c)
              Request   stop (req-1)
              Step      cast
              Owner     nova-compute:c1
              Opened    2026-12-25 00:00:01 UTC
              Resolved  2026-12-25 00:00:10 UTC

            Evidence (UTC)
              2026-12-24 23:59:59.500  cast   stop_instance to c1
              2026-12-25 00:00:01.000  queue  empty
            """);
    }

    @Test
    void aCloudsTextCannotSteerTheTerminal() {
        lostStop(new Subject(Subject.Type.SERVER, "9f0c", "web\033[2J\n" + (char) 0x9b + (char) 0x202e));

        assertThat(List.of(
                        run(new FindingsCommand()),
                        run(new FindingsCommand(), "--json"),
                        run(new RepairsCommand()),
                        run(new ExplainCommand(), "req-1"),
                        run(new ApproveCommand(), "r-1", "--no-wait"),
                        run(new RejectCommand(), "r-1")))
                .allSatisfy(run -> assertThat(run.out())
                        .containsIgnoringCase("web\\u001b[2J\\")
                        .matches("[ -~\n]*"));
    }

    @Test
    void readsWhatItCanWithoutTheReconciler() {
        lostStop(WEB);
        service.loseZooKeeper();

        assertThat(run(new StatusCommand()).out()).contains("unknown: ZooKeeper is away");
        assertThat(run(new ExplainCommand(), "web-3").out())
                .contains("the cast never arrived", "could not be read: ZooKeeper is away");
        assertThat(run(new RepairsCommand())).isEqualTo(new Run(3, "", "tiercel: ZooKeeper is away.\n"));
    }

    @Test
    void acceptsAUrlAsPeopleTypeItAndNamesABadOne() {
        assertThat(runAt(url().replace("http://", "") + "/", new StatusCommand())
                        .status())
                .isZero();
        assertThat(List.of("ftp://127.0.0.1", "http://ann:hush@127.0.0.1", "http://127.0.0.1:99999", "a b"))
                .allSatisfy(url -> {
                    Run run = runAt(url, new StatusCommand());
                    assertThat(run.status()).isEqualTo(2);
                    assertThat(run.err()).startsWith("tiercel: --url must be").doesNotContain("hush");
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"<html>", "{}", "null", ""})
    void saysWhenSomethingElseOrNothingAnswers(String body) throws IOException {
        var other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.close();
        });
        other.start();
        String url = "http://127.0.0.1:" + other.getAddress().getPort();
        Run stranger = runAt(url, new FindingsCommand());
        other.stop(0);
        Run nothing = runAt(url, new FindingsCommand());

        assertThat(List.of(stranger, nothing)).map(Run::status).containsOnly(3);
        assertThat(stranger.err()).contains("is not Tiercel").hasLineCount(1);
        assertThat(nothing.err()).contains("nothing answers at " + url).hasLineCount(1);
    }
}
