package org.tiercel.trials.parsers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.errors.SerializationException;
import org.tiercel.app.settings.DrillSettingsReader;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.app.settings.SpyArguments;
import org.tiercel.app.settings.SpySettingsReader;
import org.tiercel.app.timeouts.TimeoutsCommand;
import org.tiercel.bus.Topic;
import org.tiercel.bus.Wire;
import org.tiercel.bus.spy.Pass;
import org.tiercel.core.BadInput;
import org.tiercel.core.Durations;
import org.tiercel.core.Event;
import org.tiercel.core.stack.Stacks;
import org.tiercel.drill.Folder;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.wire.FrameInputs;
import org.tiercel.ingest.BusInputs;
import org.tiercel.ingest.Recording;
import org.tiercel.openstack.AnswerInputs;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.oslo.TransportUrl;
import org.tiercel.rules.Detectors;
import org.tiercel.rules.Ledger;
import org.tiercel.rules.Limits;
import org.tiercel.spot.history.PriceFile;
import org.tiercel.spot.history.Series;
import org.tiercel.spy.log.LogInputs;
import org.tiercel.spy.probe.PeerAddress;
import org.tiercel.spy.watch.ProcInputs;
import org.tiercel.stacks.template.Template;
import org.tiercel.stacks.template.TemplateReader;
import org.tiercel.web.HttpInputs;
import picocli.CommandLine;

/** Each reader of strangers' text, and what must hold of it for any input. None of them connects to anything. */
enum Parser {
    TEMPLATE,
    SETTINGS,
    SPY_SETTINGS,
    CLOUDS,
    OSLO_CONFIG,
    MESSAGE,
    STORED_EVENT,
    PASS,
    TRANSPORT_URL,
    DURATION,
    PEER_ADDRESS,
    SKIMMED_MESSAGE,
    SPY_LOG,
    PROC_STAT,
    PROC_FILES,
    CGROUP,
    COMMAND_LINE,
    HTTP_BODY,
    HTTP_QUERY,
    CLOUD_ANSWER,
    DRILL_SETTINGS,
    DRILL_PLAN,
    AMQP_FRAMES,
    PRICES;

    private static final String STAGING =
            "clouds: {staging: {auth: {auth_url: 'http://127.0.0.1:1/v3', username: u, password: p, project_name: p}}}";

    /**
     * Fails unless the input is read, or is refused with a message that a terminal can show.
     *
     * @return whether it was read
     */
    boolean accepts(byte[] input, Path folder) throws IOException {
        try {
            return read(input, folder);
        } catch (BadInput e) {
            assertThat(e.getMessage()).isNotBlank().doesNotContainPattern("[\\p{Cc}&&[^\\n]]");
            return false;
        }
    }

    private boolean read(byte[] input, Path folder) throws BadInput, IOException {
        String text = new String(input, UTF_8);
        return switch (this) {
            case TEMPLATE ->
                survivesStorage(
                        new Wire<>(Template.class),
                        TemplateReader.read("shop", new Stacks.Source("t", text, Map.of(), Map.of()))
                                .template());
            case SETTINGS -> SettingsReader.parse("t", text, folder) != null;
            case SPY_SETTINGS ->
                SpySettingsReader.read(new SpyArguments(
                                Files.write(folder.resolve("spy.yaml"), input),
                                null,
                                List.of(),
                                Map.of(),
                                () -> "host"))
                        != null;
            case CLOUDS ->
                CloudConfig.load(
                                "lab",
                                Map.of(
                                        "OS_CLIENT_CONFIG_FILE",
                                        Files.write(folder.resolve("clouds.yaml"), input)
                                                .toString()))
                        != null;
            case OSLO_CONFIG -> audit(Files.write(folder.resolve("nova.conf"), input));
            case MESSAGE ->
                detect(Recording.read(List.of(Files.write(folder.resolve("bus.jsonl"), input)))
                        .events());
            case STORED_EVENT -> isAnEvent(input);
            case PASS -> {
                Pass pass = Pass.read(Files.write(folder.resolve("pass"), input));
                pass.write(folder.resolve("again"));
                assertThat(Pass.read(folder.resolve("again")).kafka()).isEqualTo(pass.kafka());
                yield true;
            }
            case TRANSPORT_URL -> {
                var url = TransportUrl.parse(text);
                assertThat(url.hosts()).isNotEmpty().allMatch(host -> host.port() >= 1 && host.port() <= 65_535);
                assertThat(url.toString()).doesNotContainPattern("\\p{Cc}");
                yield true;
            }
            case DURATION -> {
                Duration length = Durations.parse(text, Duration.ofDays(7));
                assertThat(Durations.parse(length.toMillis() + "ms", Duration.ofDays(7)))
                        .isEqualTo(length);
                yield true;
            }
            case PEER_ADDRESS -> {
                var read = PeerAddress.parse(text);
                assertThat(read.flatMap(address ->
                                PeerAddress.parse(PeerAddress.text(address.getAddress(), address.getPort()))))
                        .isEqualTo(read);
                yield read.isPresent();
            }
            case PRICES -> {
                var prices = Series.only(PriceFile.parse("t", input, null), List.of())
                        .prices();
                assertThat(prices.values()).isNotEmpty().allMatch(price -> price.signum() >= 0);
                yield true;
            }
            case SKIMMED_MESSAGE -> BusInputs.skims(input);
            case SPY_LOG -> LogInputs.segment(input, folder);
            case PROC_STAT -> ProcInputs.stat(text);
            case PROC_FILES -> ProcInputs.files(input, folder);
            case CGROUP -> ProcInputs.cgroup(text);
            case COMMAND_LINE -> ProcInputs.commandLine(text);
            case HTTP_BODY -> HttpInputs.body(input);
            case HTTP_QUERY -> HttpInputs.query(text);
            case CLOUD_ANSWER -> AnswerInputs.answer(text);
            case DRILL_SETTINGS -> {
                Path clouds = Files.writeString(folder.resolve("clouds.yaml"), STAGING);
                yield DrillSettingsReader.read(
                                Files.write(folder.resolve("drill.yaml"), input),
                                Map.of("OS_CLIENT_CONFIG_FILE", clouds.toString()))
                        != null;
            }
            case DRILL_PLAN -> {
                Plan plan = Folder.plansIn(List.of(Files.write(folder.resolve("plan.json"), input)))
                        .get(0);
                assertThat(plan.id()).as("it names a file").matches("[a-z0-9-]+");
                yield !plan.describe().isEmpty();
            }
            case AMQP_FRAMES -> FrameInputs.frames(input);
        };
    }

    /** What reads back otherwise than it was stored looks like a change. */
    private static <T> boolean survivesStorage(Wire<T> wire, T value) {
        T again = wire.read(wire.write(value));
        if (!again.equals(value)) {
            assertThat(again).isEqualTo(value);
        }
        return true;
    }

    private static boolean audit(Path file) throws BadInput {
        var command = new TimeoutsCommand();
        new CommandLine(command)
                .setOut(new PrintWriter(Writer.nullWriter()))
                .setErr(new PrintWriter(Writer.nullWriter()))
                .parseArgs(file.toString());
        return command.call() <= 1;
    }

    private static boolean detect(List<Event> events) {
        var detectors = new Detectors(new Ledger((key, value) -> {}), Limits.DEFAULT);
        for (Event event : events) {
            survivesStorage(Topic.EVENTS.wire(), event);
            detectors.step(event);
            detectors.step(new Event.Tick(event.at().plus(Duration.ofHours(1)), List.of()));
        }
        return !events.isEmpty();
    }

    private static boolean isAnEvent(byte[] input) {
        try {
            return Topic.EVENTS.wire().read(input) != null;
        } catch (SerializationException e) {
            return false;
        }
    }
}
