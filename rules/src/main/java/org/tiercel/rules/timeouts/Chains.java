package org.tiercel.rules.timeouts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays the timeouts along the requests that they bound. Steps of a project whose files were not given are left out. */
public final class Chains {
    private static final int MOST_ORIGINS = 2;

    private final Deployment deployment;
    private final List<Config> controllers;
    private final List<Config> computes;
    private final List<Config> cinders;
    private final List<Config> neutrons;

    private Chains(Deployment deployment) {
        this.deployment = deployment;
        controllers = deployment.controllers(Project.NOVA);
        computes = deployment.workers(Project.NOVA);
        cinders = deployment.controllers(Project.CINDER);
        neutrons = deployment.controllers(Project.NEUTRON);
    }

    public static List<Link> of(Deployment deployment) {
        var chains = new Chains(deployment);
        return present(chains.boot(), chains.volume(), chains.port(), chains.reboot(), chains.heartbeats());
    }

    private Link boot() {
        Link scheduling = link(
                "nova-conductor calls the scheduler",
                values(controllers, Setting.LONG_RPC),
                link("the scheduler asks Placement", values(controllers, Setting.PLACEMENT_HTTP)));
        Link image = link(
                "cinder-volume fetches the image",
                values(deployment.workers(Project.CINDER), Setting.IMAGE_HTTP, Setting.IMAGE_RETRIES));
        Link event = link(
                "Neutron tells Nova", values(neutrons, Setting.NOTIFY_NOVA, Setting.NOVA_HTTP, Setting.NOVA_RETRIES));
        Link build = link(
                "nova-compute builds",
                values(computes, Setting.BUILD),
                link("it saves through the conductor", values(computes, Setting.RPC), database(Project.NOVA)),
                neutron(),
                link(
                        "it waits for a new volume",
                        values(computes, Setting.VOLUME_RETRIES, Setting.VOLUME_INTERVAL),
                        image),
                link("it fetches the image", values(computes, Setting.GLANCE_HTTP, Setting.GLANCE_RETRIES)),
                link(
                        "it waits for the ports to be plugged",
                        values(computes, Setting.VIF_PLUGGING, Setting.VIF_PLUGGING_IS_FATAL),
                        event));
        return link(
                "Booting a server",
                List.of(),
                link("nova-api checks the token", values(controllers, Setting.TOKEN_HTTP)),
                link("nova-api records the request", values(controllers, Setting.API_DATABASE_READ)),
                scheduling,
                build);
    }

    private Link volume() {
        return link(
                "Attaching a volume",
                List.of(),
                link("nova-api has the compute name the device", values(controllers, Setting.LONG_RPC)),
                link(
                        "nova-compute calls Cinder",
                        values(computes, Setting.CINDER_HTTP, Setting.CINDER_RETRIES),
                        link("cinder-api checks the token", values(cinders, Setting.TOKEN_HTTP)),
                        link(
                                "cinder-api calls cinder-volume",
                                values(cinders, Setting.RPC),
                                database(Project.CINDER))));
    }

    private Link port() {
        return link(
                "Attaching an interface",
                List.of(),
                link("nova-api calls the compute", values(controllers, Setting.RPC), neutron()));
    }

    private Link reboot() {
        boolean polled = computes.stream().anyMatch(Config::pollsReboots);
        return link(
                "Rebooting a server",
                List.of(),
                link(
                        "nova-compute looks for a hung reboot" + (polled ? "" : " (of no effect under libvirt)"),
                        values(computes, Setting.REBOOT)));
    }

    private Link heartbeats() {
        return link(
                "Heartbeats",
                List.of(),
                reports(Project.NOVA),
                reports(Project.CINDER),
                link(
                        "Neutron calls an agent down",
                        values(neutrons, Setting.AGENT_DOWN_TIME),
                        link(
                                "agents report",
                                values(deployment.workers(Project.NEUTRON), Setting.AGENT_REPORT_INTERVAL))),
                link(
                        "a service and RabbitMQ watch each other",
                        values(deployment.configs(), Setting.BUS_HEARTBEAT, Setting.BUS_HEARTBEAT_RATE)));
    }

    private Link reports(Project project) {
        return link(
                project.title() + " calls a service down",
                values(deployment.controllers(project), Setting.SERVICE_DOWN_TIME),
                link("services report", values(deployment.all(project), Setting.REPORT_INTERVAL)));
    }

    private Link neutron() {
        return link(
                "nova-compute calls Neutron",
                values(computes, Setting.NEUTRON_HTTP, Setting.NEUTRON_RETRIES),
                link("Neutron checks the token", values(neutrons, Setting.TOKEN_HTTP)),
                database(Project.NEUTRON));
    }

    private Link database(Project project) {
        return link(project.title() + " reads its database", values(deployment.all(project), Setting.DATABASE_READ));
    }

    private static Link link(String step, List<String> values, Link... inside) {
        return new Link(step, values, present(inside));
    }

    private static List<Link> present(Link... links) {
        return Stream.of(links)
                .filter(link -> !link.values().isEmpty() || !link.inside().isEmpty())
                .toList();
    }

    private static List<String> values(List<Config> configs, Setting... settings) {
        var lines = new ArrayList<String>();
        for (Setting setting : settings) {
            var origins = new LinkedHashMap<String, Set<String>>();
            for (Config config : configs) {
                if (config.has(setting)) {
                    Reading reading = config.get(setting);
                    origins.computeIfAbsent(reading.spelt(), value -> new LinkedHashSet<>())
                            .add(reading.origin());
                }
            }
            origins.forEach((value, where) -> lines.add("%s = %s (%s%s)"
                    .formatted(
                            setting.label(),
                            value,
                            where.stream().limit(MOST_ORIGINS).collect(Collectors.joining(", ")),
                            where.size() > MOST_ORIGINS ? " and " + (where.size() - MOST_ORIGINS) + " more" : "")));
        }
        return lines;
    }
}
