package org.tiercel.rules.timeouts;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Compares how often services report with how soon they are missed. The two are often set on different hosts. */
final class Heartbeats {
    private static final int MOST_REPORTERS_NAMED = 20;

    private final List<Risk> risks = new ArrayList<>();

    private Heartbeats() {}

    static List<Risk> in(Deployment deployment) {
        var found = new Heartbeats();
        for (Project project : List.of(Project.NOVA, Project.CINDER)) {
            found.compare(
                    deployment.all(project),
                    Setting.REPORT_INTERVAL,
                    deployment.controllers(project),
                    Setting.SERVICE_DOWN_TIME);
        }
        found.compare(
                deployment.workers(Project.NEUTRON),
                Setting.AGENT_REPORT_INTERVAL,
                deployment.controllers(Project.NEUTRON),
                Setting.AGENT_DOWN_TIME);
        deployment.configs().stream()
                .filter(config -> config.has(Setting.BUS_HEARTBEAT))
                .forEach(found::bus);
        return found.risks;
    }

    private void compare(List<Config> reporters, Setting interval, List<Config> judges, Setting downTime) {
        for (Config reporter : reporters) {
            if (!reporter.get(interval).bounds()) {
                risks.add(Risk.missing(
                                "heartbeat",
                                reporter.project().title() + " sends no heartbeats",
                                "A service that never reports is taken to be down, and gets no new work.",
                                "Each heartbeat is a write to the database.",
                                reporter.change(
                                        interval, Reading.byDefault(interval).number()))
                        .critical());
            }
        }
        List<Reading> slowestFirst = reporters.stream()
                .map(reporter -> reporter.get(interval))
                .distinct()
                .sorted(Comparator.comparingDouble(Reading::number).reversed())
                .toList();
        judges.forEach(judge -> judge(judge, downTime, slowestFirst));
    }

    private void judge(Config judge, Setting downTime, List<Reading> slowestFirst) {
        double written = judge.number(downTime);
        List<Reading> late = slowestFirst.stream()
                .filter(interval -> interval.bounds() && written < 2 * interval.number())
                .limit(MOST_REPORTERS_NAMED)
                .toList();
        if (late.isEmpty()) {
            return;
        }
        double slowest = late.get(0).number();
        // Nova mends a contradiction within one host's files as it starts. Of Cinder's services, the API does not.
        boolean replaced = judge.project() == Project.NOVA && written <= judge.number(Setting.REPORT_INTERVAL);
        double used = replaced ? Math.floor(2.5 * judge.number(Setting.REPORT_INTERVAL)) : written;
        String harm = replaced
                ? "Nova ignores it, as it is no longer than this host's own report_interval, and uses %s s. "
                        .formatted(Setting.number(used))
                : "";
        if (used <= slowest) {
            harm += "A healthy service is called down before each of its heartbeats, and gets no new work then.";
        } else if (used < 2 * slowest) {
            harm += "One lost heartbeat is enough for a healthy service to be called down.";
        }
        Risk risk = Risk.contradiction(
                "down-time-over-interval",
                "%s's %s is %s s, but heartbeats come only every %s s"
                        .formatted(
                                judge.project().title(),
                                downTime.key(),
                                Setting.number(written),
                                Setting.number(slowest)),
                harm.strip(),
                "A dead service is given work for longer. A shorter report_interval serves too, with more writes.",
                late,
                judge.change(downTime, Math.ceil(3 * slowest)));
        risks.add(used <= slowest ? risk.critical() : risk);
    }

    private void bus(Config config) {
        String title = config.project().title();
        String cost = "RabbitMQ drops a process that stalls for longer, as an idle API under a WSGI server can.";
        Reading threshold = config.get(Setting.BUS_HEARTBEAT);
        Reading call = config.get(Setting.RPC);
        double usual = Reading.byDefault(Setting.BUS_HEARTBEAT).number();
        if (!threshold.bounds()) {
            risks.add(Risk.missing(
                    "bus-heartbeat",
                    title + " has no heartbeats on its connections to RabbitMQ",
                    "When a broker's host dies or a firewall drops the connection, the service goes on listening to"
                            + " it, and hears no more requests.",
                    cost,
                    config.change(Setting.BUS_HEARTBEAT, usual)));
        } else if (threshold.number() > Math.max(usual, call.number())) {
            risks.add(Risk.contradiction(
                    "rpc-over-bus-heartbeat",
                    "%s's calls end after %s s, but a dead connection to RabbitMQ can go unnoticed for over %s s"
                            .formatted(title, call.spelt(), threshold.spelt()),
                    "Unless the broker asks for a shorter heartbeat, one call after another times out before the"
                            + " service turns to another broker.",
                    cost,
                    List.of(call),
                    config.change(Setting.BUS_HEARTBEAT, usual)));
        }
        if (config.number(Setting.BUS_HEARTBEAT_RATE) == 0) {
            risks.add(Risk.missing(
                            "bus-heartbeat-rate",
                            title + " cannot connect to RabbitMQ with a heartbeat_rate of 0",
                            "oslo.messaging divides by it whenever it opens a connection.",
                            "None.",
                            config.change(
                                    Setting.BUS_HEARTBEAT_RATE,
                                    Reading.byDefault(Setting.BUS_HEARTBEAT_RATE)
                                            .number()))
                    .critical());
        }
    }
}
