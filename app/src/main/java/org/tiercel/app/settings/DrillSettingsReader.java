package org.tiercel.app.settings;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.drill.DrillSettings;
import org.tiercel.drill.plan.Fault;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.provider.Hook;
import org.tiercel.drill.provider.HookProvider;
import org.tiercel.drill.provider.LabProvider;
import org.tiercel.drill.provider.Provider;
import org.tiercel.drill.wire.Service;
import org.tiercel.drill.wire.Tap;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.openstack.yaml.TextFile;
import org.tiercel.openstack.yaml.YamlTree;

/** Reads a drill's settings strictly, and reports all that is wrong with them at once. */
public final class DrillSettingsReader {
    private static final Set<Hook> NEEDED =
            EnumSet.of(Hook.CRASH, Hook.START, Hook.FREEZE, Hook.THAW, Hook.STATE, Hook.GUESTS);

    private final Section root;
    private final Path baseDir;
    private final Map<String, Service> services = new LinkedHashMap<>();

    private DrillSettingsReader(Section root, Path baseDir) {
        this.root = root;
        this.baseDir = baseDir;
    }

    public static DrillSettings read(Path file, Map<String, String> environment) throws BadInput {
        String name = Words.printable(file.toString());
        var problems = new Problems(name);
        var root = new Section("", YamlTree.parse(name, TextFile.read(file)).orElse(null), problems);
        return new DrillSettingsReader(
                        root, requireNonNull(file.toAbsolutePath().getParent()))
                .settings(problems, environment);
    }

    private DrillSettings settings(Problems problems, Map<String, String> environment) throws BadInput {
        String cloud = needed(root, "cloud", "Name the staging cloud's entry in clouds.yaml.");
        root.require("services", "List the processes that faults may befall.");
        root.named("services", Values::busName)
                .forEach((name, section) -> services.put(
                        name,
                        new Service(
                                name,
                                section.value("program", Values::busName).orElse(name),
                                needed(section, "host", "Name the machine that it runs on."))));
        root.require("proxies", "List a proxy for the broker, the database and each API.");
        List<Tap> taps = root.sections("proxies").stream()
                .flatMap(section -> tap(section).stream())
                .toList();
        Provider provider = provider(taps);
        Section server = root.section("server");
        String host = needed(server, "host", "Name the compute on which each server starts.");
        if (!host.isEmpty()
                && services.values().stream()
                        .noneMatch(
                                service -> service.isCompute() && service.host().equals(host))) {
            server.problem("host", "is the host of no service whose program is nova-compute.");
        }
        String image = needed(server, "image", "Give a name or an id.");
        String network = needed(server, "network", "Give a name or an id.");
        String flavor = needed(server, "flavor", "Give a name or an id.");
        String larger = needed(server, "larger-flavor", "Give the one to resize to.");
        var faults = faults(provider);
        Duration answerWithin = root.value("answer-within", Values::duration).orElse(Duration.ofSeconds(30));
        Duration settle = root.value("settle", Values::duration).orElse(Duration.ofSeconds(150));
        root.refuseUnknownKeys();
        problems.throwIfAny();
        return new DrillSettings(
                CloudConfig.loadBeside(baseDir, cloud, environment),
                provider,
                List.copyOf(services.values()),
                taps,
                host,
                image,
                network,
                flavor,
                larger,
                faults,
                answerWithin,
                settle);
    }

    private static String needed(Section section, String key, String advice) {
        section.require(key, advice);
        return section.value(key, text -> text).orElse("");
    }

    private Optional<Tap> tap(Section section) {
        section.require("service", "Name the one behind the proxy.");
        section.require("listen", "Give the proxy's own address and port.");
        section.require("to", "Give the service's address and port.");
        var service = section.value("service", this::service);
        var protocol = section.value("protocol", text -> Values.constant(text, Tap.Protocol.class));
        var listen = section.value("listen", Addresses::listen);
        var to = section.value("to", Addresses::listen);
        var from = section.value("from", this::service);
        if (listen.isPresent() && listen.equals(to)) {
            section.problem("to", "is the proxy's own address.");
        }
        return service.isPresent() && listen.isPresent() && to.isPresent()
                ? Optional.of(new Tap(
                        service.get(), protocol.orElse(Tap.Protocol.HTTP), listen.get(), to.get(), from.orElse(null)))
                : Optional.empty();
    }

    private Service service(String name) throws BadInput {
        return Optional.ofNullable(services.get(name))
                .orElseThrow(() -> Values.wrong(name, "must be one of those under services."));
    }

    private Provider provider(List<Tap> taps) {
        Optional<Path> lab = root.value("lab", text -> Values.readableFile(text, baseDir));
        Section hooks = root.section("hooks");
        var lines = new EnumMap<Hook, String>(Hook.class);
        for (Hook hook : Hook.values()) {
            hooks.value(Words.of(hook), text -> text).ifPresent(line -> lines.put(hook, line));
        }
        if (root.has("lab")) {
            if (root.has("hooks")) {
                root.problem("hooks", "cannot stand beside lab. Keep one of them.");
            }
            return new LabProvider(lab.orElse(baseDir));
        }
        NEEDED.forEach(hook -> hooks.require(Words.of(hook), "Give a line of shell."));
        if (taps.stream().anyMatch(tap -> tap.from() == null)) {
            hooks.require("who", "Give a line of shell, or give each proxy a from.");
        }
        if (hooks.has("divert") != hooks.has("restore") || hooks.has("hang") != hooks.has("unhang")) {
            root.problem("hooks", "must have restore with divert, and unhang with hang.");
        }
        return new HookProvider(lines, baseDir);
    }

    private Map<Fault, List<Duration>> faults(Provider provider) {
        Section section = root.section("faults");
        var faults = new EnumMap<Fault, List<Duration>>(Fault.class);
        for (Fault fault : Fault.values()) {
            List<Optional<Duration>> times = section.values(Words.of(fault), text -> time(fault, text));
            boolean possible = fault != Fault.HUNG_HYPERVISOR || provider.offers(Hook.HANG);
            faults.put(
                    fault,
                    !possible
                            ? List.of()
                            : times.isEmpty()
                                    ? List.of(fault.usualTime)
                                    : times.stream().flatMap(Optional::stream).toList());
        }
        return faults;
    }

    /** Empty for a fault that is off. */
    private static Optional<Duration> time(Fault fault, String text) throws BadInput {
        if (fault.harm == Fault.Harm.LOSS || YamlTree.flag(text).isPresent()) {
            return Values.flag(text) ? Optional.of(fault.usualTime) : Optional.empty();
        }
        Duration time = Values.duration(text);
        if (time.toSeconds() < 1 || time.compareTo(Plan.LONGEST) > 0) {
            throw Values.wrong(text, "must be off, or from 1s to 1h.");
        }
        return Optional.of(time);
    }
}
