package org.tiercel.rules.timeouts;

import java.util.ArrayList;
import java.util.List;

/** Finds the waits that nothing ends. */
final class MissingTimeouts {
    private static final int HTTP_SECONDS = 60;

    /** Just past InnoDB's 50 s wait for a lock, so that the database's own error comes first. */
    private static final int DATABASE_SECONDS = 55;

    private static final int BUILD_SECONDS = 3600;
    private static final int REBOOT_SECONDS = 600;

    private final List<Risk> risks = new ArrayList<>();

    private MissingTimeouts() {}

    static List<Risk> in(Deployment deployment) {
        var found = new MissingTimeouts();
        for (Config nova : deployment.all(Project.NOVA)) {
            found.http(nova, Setting.NEUTRON_HTTP, "Neutron", "a build, a delete or an attach of a port");
            found.http(nova, Setting.CINDER_HTTP, "Cinder", "a boot from a volume, an attach or a detach");
            found.http(nova, Setting.GLANCE_HTTP, "Glance", "a build or a snapshot");
            found.http(nova, Setting.PLACEMENT_HTTP, "Placement", "scheduling, or a compute's resource tracker,");
        }
        for (Config api : deployment.controllers(Project.NOVA)) {
            found.http(api, Setting.KEYSTONE_HTTP, "Keystone about a project", "a request on quotas or flavor access");
        }
        deployment.workers(Project.NOVA).forEach(found::compute);
        for (Config cinder : deployment.all(Project.CINDER)) {
            found.http(cinder, Setting.IMAGE_HTTP, "Glance", "a volume that is made from an image");
            found.http(cinder, Setting.NOVA_HTTP, "Nova", "the extending or migrating of an attached volume");
        }
        for (Config server : deployment.controllers(Project.NEUTRON)) {
            found.http(server, Setting.NOVA_HTTP, "Nova", "the news that a port is plugged, for which builds wait,");
            found.http(server, Setting.PLACEMENT_HTTP, "Placement", "a report of segments or bandwidth");
        }
        for (Project project : Project.values()) {
            for (Config api : deployment.controllers(project)) {
                found.http(api, Setting.TOKEN_HTTP, "Keystone about a token", "every request with an uncached token");
            }
        }
        for (Config config : deployment.configs()) {
            found.database(config, Setting.API_DATABASE_READ, "API database");
            found.database(config, Setting.DATABASE_READ, "database");
        }
        return found.risks;
    }

    private void http(Config config, Setting setting, String peer, String victim) {
        if (!config.has(setting) || config.get(setting).bounds()) {
            return;
        }
        String caller = config.project().title();
        String cost = "A call fails if its answer is silent for this long, and one that is retried may be done twice.";
        Change change = config.change(setting, HTTP_SECONDS);
        if (config.get(setting).value() == null) {
            risks.add(Risk.missing(
                    "http-response",
                    "%s waits for ever for an answer from %s".formatted(caller, peer),
                    "If the other end takes the connection and then hangs or vanishes, %s hangs with it."
                            .formatted(victim),
                    cost,
                    change));
        } else {
            risks.add(Risk.missing(
                            "http-response",
                            "%s cannot get an answer from %s".formatted(caller, peer),
                            "A timeout of zero or less does not mean no limit: the HTTP library refuses every call.",
                            cost,
                            change)
                    .critical());
        }
    }

    private void database(Config config, Setting setting, String name) {
        if (config.has(setting) && !config.get(setting).bounds()) {
            risks.add(Risk.missing(
                    "database-read",
                    "%s waits for ever for an answer from its %s"
                            .formatted(config.project().title(), name),
                    "If the database hangs or vanishes during a query, the request hangs with it, and keeps its"
                            + " connection from the pool.",
                    "Any longer query fails, so run schema upgrades and archiving with a file that lacks this.",
                    config.change(setting, DATABASE_SECONDS)));
        }
    }

    private void compute(Config compute) {
        if (!compute.get(Setting.BUILD).bounds()) {
            risks.add(Risk.missing(
                    "build",
                    "Nova lets a build run for ever",
                    "A server whose build hangs on a compute stays in BUILD, and its user is never told.",
                    "It counts from the server's creation, queueing and download included, and sets ERROR without"
                            + " stopping the build. It misses a server that has no host yet, or whose compute is down.",
                    compute.change(Setting.BUILD, BUILD_SECONDS)));
        }
        if (compute.pollsReboots() && !compute.get(Setting.REBOOT).bounds()) {
            risks.add(Risk.missing(
                    "reboot",
                    "Nova lets a soft reboot run for ever",
                    "A server whose reboot hangs stays in REBOOT.",
                    "A soft reboot that takes longer becomes a hard one, which loses what the guest has not written.",
                    compute.change(Setting.REBOOT, REBOOT_SECONDS)));
        }
    }
}
