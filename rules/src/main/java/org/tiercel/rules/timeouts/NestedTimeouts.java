package org.tiercel.rules.timeouts;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the waits that end before a wait inside them. A wait with no end is {@link MissingTimeouts}' to report. */
final class NestedTimeouts {
    private final Deployment deployment;
    private final List<Risk> risks = new ArrayList<>();

    private NestedTimeouts(Deployment deployment) {
        this.deployment = deployment;
    }

    static List<Risk> in(Deployment deployment) {
        var found = new NestedTimeouts(deployment);
        found.calls();
        found.responses();
        found.builds();
        found.ports();
        found.volumes();
        return found.risks;
    }

    private void calls() {
        for (Project project : Project.values()) {
            nest(
                    "rpc-over-database",
                    deployment.all(project),
                    Setting.RPC,
                    database(project),
                    "The caller fails with MessagingTimeout while the database may yet commit the change.");
        }
        List<Config> controllers = deployment.controllers(Project.NOVA);
        nest(
                "rpc-over-neutron",
                controllers,
                Setting.RPC,
                Wait.longest(deployment.workers(Project.NOVA), NestedTimeouts::neutron),
                "The API waits for the compute to attach an interface. Its user gets an error, and the port may be"
                        + " attached all the same.");
        nest(
                "long-rpc-over-placement",
                controllers,
                Setting.LONG_RPC,
                Wait.longest(controllers, nova -> Wait.of(nova, Setting.PLACEMENT_HTTP, "a call to Placement")),
                "The conductor fails the build while the scheduler goes on, and may claim resources for it.");
        for (Config nova : deployment.all(Project.NOVA)) {
            if (nova.number(Setting.LONG_RPC) < nova.number(Setting.RPC)) {
                nest(
                        "long-rpc-over-rpc",
                        List.of(nova),
                        Setting.LONG_RPC,
                        Wait.of(nova, Setting.RPC, "an ordinary call"),
                        "The calls that are known to be slow, such as scheduling, get less time than all others.");
            }
        }
    }

    private void responses() {
        List<Config> novas = deployment.all(Project.NOVA);
        nest(
                "neutron-over-database",
                novas,
                Setting.NEUTRON_HTTP,
                database(Project.NEUTRON),
                "Nova gives up or asks again while Neutron still works, which can leave a port that nothing uses.");
        nest(
                "cinder-over-rpc",
                novas,
                Setting.CINDER_HTTP,
                Wait.longest(
                        deployment.controllers(Project.CINDER),
                        cinder -> Wait.of(cinder, Setting.RPC, "cinder-api's call to cinder-volume")),
                "Nova gives up or asks again while the backend still connects the volume, and the two then disagree"
                        + " about the attachment.");
    }

    private void builds() {
        for (Config compute : deployment.workers(Project.NOVA)) {
            Wait longest = Stream.of(
                            Wait.forVolume(compute)
                                    .then(
                                            Wait.of(compute, Setting.VIF_PLUGGING, "the ports"),
                                            "the waits for a new volume and then for the ports"),
                            neutron(compute),
                            Wait.ofSession(compute, Setting.CINDER_HTTP, Setting.CINDER_RETRIES, "a call to Cinder"),
                            Wait.ofGlance(compute, Setting.GLANCE_HTTP, Setting.GLANCE_RETRIES, "a call to Glance"))
                    .max(Comparator.comparingDouble(Wait::seconds))
                    .orElseThrow();
            nest(
                    "build-over-steps",
                    List.of(compute),
                    Setting.BUILD,
                    longest,
                    "A build that is within its own limits is set to ERROR, and goes on running.");
        }
    }

    private void ports() {
        List<Config> computes = deployment.workers(Project.NOVA);
        List<Config> servers = deployment.controllers(Project.NEUTRON);
        nest(
                "vif-over-event",
                computes,
                Setting.VIF_PLUGGING,
                Wait.longest(servers, NestedTimeouts::event),
                "The compute gives up on a port that is plugged, while Neutron is still trying to say so.");
        Optional<Config> waiting = computes.stream()
                .filter(compute -> compute.get(Setting.VIF_PLUGGING).bounds())
                .max(Comparator.comparingDouble(compute -> compute.number(Setting.VIF_PLUGGING_IS_FATAL)));
        for (Config server : servers) {
            if (waiting.isPresent() && server.number(Setting.NOTIFY_NOVA) == 0) {
                Reading fatal = waiting.get().get(Setting.VIF_PLUGGING_IS_FATAL);
                Risk risk = Risk.contradiction(
                        "vif-without-event",
                        "Nova waits to hear that a port is plugged, and Neutron never tells it",
                        "Under libvirt with KVM or QEMU, every build with a port waits out vif_plugging_timeout"
                                + (fatal.bounds() ? " and then fails." : "."),
                        "Neutron needs credentials in its [nova] section.",
                        List.of(waiting.get().get(Setting.VIF_PLUGGING), fatal),
                        server.change(Setting.NOTIFY_NOVA, 1));
                risks.add(fatal.bounds() ? risk.critical() : risk);
            }
        }
    }

    private void volumes() {
        Wait image = Wait.longest(
                deployment.workers(Project.CINDER),
                cinder -> Wait.ofGlance(cinder, Setting.IMAGE_HTTP, Setting.IMAGE_RETRIES, "Cinder's call to Glance"));
        for (Config compute : deployment.workers(Project.NOVA)) {
            Wait outer = Wait.forVolume(compute);
            if (image.seconds() == 0 || outer.seconds() > image.seconds()) {
                continue;
            }
            boolean pauses = compute.get(Setting.VOLUME_INTERVAL).bounds();
            double interval = pauses
                    ? compute.number(Setting.VOLUME_INTERVAL)
                    : Reading.byDefault(Setting.VOLUME_INTERVAL).number();
            Change retries = compute.change(Setting.VOLUME_RETRIES, Math.ceil(image.outlasted() / interval));
            risks.add(Risk.contradiction(
                    "volume-over-glance",
                    tooShort("Nova's wait for a new volume", outer.seconds(), image),
                    "A boot from a new volume fails with VolumeNotCreated while Cinder is still making the volume.",
                    "A volume that is stuck holds up its build for longer. A large image may need more time still.",
                    outer.then(image, "").readings(),
                    pauses
                            ? new Change[] {retries}
                            : new Change[] {retries, compute.change(Setting.VOLUME_INTERVAL, interval)}));
        }
    }

    private void nest(String rule, List<Config> configs, Setting outer, Wait inner, String harm) {
        for (Config config : configs) {
            Reading reading = config.get(outer);
            // For the others, zero switches the wait or its limit off.
            boolean ends = reading.bounds() || outer == Setting.RPC || outer == Setting.LONG_RPC;
            if (ends && inner.seconds() > 0 && reading.number() <= inner.seconds()) {
                risks.add(Risk.contradiction(
                        rule,
                        tooShort(config.project().title() + "'s " + outer.label(), reading.number(), inner),
                        harm,
                        "A real failure takes longer to show. Shortening the inner wait, or its retries, serves too.",
                        inner.readings(),
                        config.change(outer, inner.outlasted())));
            }
        }
    }

    private static String tooShort(String outer, double seconds, Wait inner) {
        return "%s ends after %s s, but %s can take %s s"
                .formatted(outer, Setting.number(seconds), inner.what(), Setting.number(inner.seconds()));
    }

    private Wait database(Project project) {
        return Wait.longest(
                deployment.all(project),
                config -> Wait.of(config, Setting.DATABASE_READ, "a read of " + project.title() + "'s database"));
    }

    private static Wait neutron(Config compute) {
        return Wait.ofSession(compute, Setting.NEUTRON_HTTP, Setting.NEUTRON_RETRIES, "a compute's call to Neutron");
    }

    private static Wait event(Config server) {
        Wait call = Wait.ofSession(server, Setting.NOVA_HTTP, Setting.NOVA_RETRIES, "Neutron's call to Nova");
        return call.seconds() == 0 ? call : call.then(Wait.of(server, Setting.EVENTS_INTERVAL, ""), call.what());
    }
}
