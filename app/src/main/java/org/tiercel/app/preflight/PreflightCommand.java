package org.tiercel.app.preflight;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.JsonText;
import org.tiercel.app.preflight.Check.Result;
import org.tiercel.app.service.Wiring;
import org.tiercel.app.settings.ConfigOption;
import org.tiercel.app.settings.Settings;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.core.BadInput;
import org.tiercel.core.Meters;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.TransportUrl;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "preflight",
        description =
                "Check that the cloud gives Tiercel what it needs, and print the broker policy that bounds its queues.",
        footer =
                "%nChanges no server, and asks fence devices only for their status. Exits with 1 if a check fails, and with 3 if something cannot be reached.")
public final class PreflightCommand implements Callable<Integer> {
    @Mixin
    ConfigOption config = new ConfigOption();

    @Option(names = "--json", description = "Print the checks and the policies as JSON.")
    boolean json;

    @Spec
    @Nullable
    CommandSpec spec;

    private record Report(List<Check> items, List<String> policies) {}

    /** Where the brokers come from. */
    interface Buses {
        List<Broker> of(Wiring wiring) throws BadInput;
    }

    private final Map<String, String> environment;
    private final Buses buses;

    public PreflightCommand() {
        this(System.getenv(), Wiring::brokers);
    }

    PreflightCommand(Map<String, String> environment, Buses buses) {
        this.environment = environment;
        this.buses = buses;
    }

    @Override
    public Integer call() throws BadInput, IOException, InterruptedException {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        var loaded = SettingsReader.readWithCloud(config.file(), environment);
        Settings settings = loaded.settings();
        CloudConfig login = loaded.cloud();
        var wiring = new Wiring(settings);
        var checks = new ArrayList<Check>();
        Consumer<Check> report = check -> {
            checks.add(check);
            if (!json) {
                out.printf("%-12s%-15s%s%n", Words.of(check.result()), check.name(), Words.printable(check.detail()));
                check.remedy().forEach(line -> out.println(" ".repeat(12) + Words.printable(line)));
                out.flush();
            }
        };
        List<ComputeService> computes = new CloudChecks(
                        wiring.cloud(login, Meters.NONE),
                        settings.repairs().modes().containsValue(RepairMode.AUTO),
                        report)
                .run();
        var rights = new ArrayList<BrokerRights>();
        for (String url : settings.bus().urls()) {
            rights.add(new BrokerRights(TransportUrl.parse(url), wiring.busOptions()));
        }
        checkBuses(
                wiring,
                rights,
                computes.stream()
                        .filter(ComputeService::up)
                        .map(ComputeService::host)
                        .toList(),
                report);
        new RecoveryChecks(settings.repairs().recovery(), computes, report).run();
        new StoreChecks(settings, login.name(), report).run();
        var policies = rights.stream().map(BrokerRights::policy).distinct().toList();
        if (json) {
            out.println(JsonText.of(new Report(checks, policies)));
        } else {
            out.println();
            out.println(
                    "So that a Tiercel that is down cannot fill the broker, run this once on each broker, unless you have:");
            policies.forEach(policy -> out.println("  " + Words.printable(policy)));
            out.println("RabbitMQ applies one policy to a queue: if another matches these, add its keys to this one.");
        }
        out.flush();
        return checks.stream().map(Check::result).max(Comparator.naturalOrder()).orElseThrow().exitStatus;
    }

    private void checkBuses(Wiring wiring, List<BrokerRights> rights, List<String> computes, Consumer<Check> report)
            throws BadInput, InterruptedException {
        var unseen = new ArrayList<>(computes);
        boolean allUsable = true;
        List<Broker> brokers = buses.of(wiring);
        for (int i = 0; i < brokers.size(); i++) {
            var found = new BusChecks(brokers.get(i), wiring.busOptions(), rights.get(i), report).run(unseen);
            found.ifPresent(unseen::removeAll);
            allUsable &= found.isPresent();
        }
        if (!allUsable || computes.isEmpty()) {
            return;
        }
        String some = Check.some(unseen);
        report.accept(
                unseen.isEmpty()
                        ? Check.of(Result.OK, "computes", "each compute that is up has its queue on a bus")
                        : Check.of(
                                Result.FAILED,
                                "computes",
                                "no bus has the queue of " + Words.count(unseen.size(), "compute") + ": " + some,
                                "Add each cell's transport_url to bus.urls. To list them: nova-manage cell_v2 list_cells"));
    }
}
