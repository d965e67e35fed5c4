package org.tiercel.app.service;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.app.Exit;
import org.tiercel.app.cluster.Seat;
import org.tiercel.app.settings.ConfigOption;
import org.tiercel.app.settings.RepairWarnings;
import org.tiercel.app.settings.Settings;
import org.tiercel.bus.spy.HostName;
import org.tiercel.core.BadInput;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Member.Role;
import org.tiercel.core.Subject;
import org.tiercel.core.Words;
import org.tiercel.core.repair.RepairRecord;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.rules.Sources;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Watch a cloud, report what is stuck, and repair it as the settings allow.")
public final class RunCommand implements Callable<Integer>, Observer {
    private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

    @Mixin
    ConfigOption config = new ConfigOption();

    @Option(
            names = "--roles",
            split = ",",
            paramLabel = "ROLE",
            description = "This member's work in a cluster: any of lead, detect and api. Every member answers the API."
                    + " Default: all.")
    List<String> roles = new ArrayList<>();

    @Option(
            names = "--host",
            paramLabel = "NAME",
            description = "This host's name, as its spy gives it. Default: this machine's.")
    @Nullable
    String host;

    @Option(
            names = "--new-keys",
            description = "Go on with this data folder's keys, where those that an outside ZooKeeper knows are lost."
                    + " Every spy must then be enrolled again, and the stacks cannot be read.")
    boolean newKeys;

    private Seat seat() throws BadInput {
        var chosen = roles.isEmpty() ? EnumSet.allOf(Role.class) : EnumSet.noneOf(Role.class);
        for (String word : roles) {
            chosen.add(Stream.of(Role.values())
                    .filter(role -> Words.of(role).equalsIgnoreCase(word.strip()))
                    .findAny()
                    .orElseThrow(() -> new BadInput("--roles has \"%s\". The roles are lead, detect and api."
                            .formatted(Words.printable(Words.shorten(word, 40))))));
        }
        if (host != null) {
            HostName.check(host);
        }
        return Seat.of(chosen, host != null ? host : Seat.defaultHost(), newKeys);
    }

    @Override
    public Integer call() throws BadInput, IOException, InterruptedException {
        Seat seat = seat();
        var loaded = config.load();
        Settings settings = loaded.settings();
        CloudConfig login = loaded.cloud();
        // Without fences they only say that there are none, as on any cloud that has no spies.
        boolean fences = !settings.repairs().recovery().fences().isEmpty();
        RepairWarnings.of(settings.repairs(), System.getenv()).forEach(fences ? LOG::warn : LOG::info);
        try (var parts = Parts.untilExit()) {
            var service = Service.start(loaded, seat, new Wiring(settings).brokers(), this, parts);
            LOG.info("Tiercel {} serves its console and API at {}", Service.version(), service.url());
            service.awaitReady();
            LOG.info("Ready: watching the cloud {}", Words.printable(login.name()));
            if (service.onlyReads()) {
                LOG.info("Its login can only read, so the cloud will refuse any repair that is approved");
            }
            Thread.currentThread().join();
        }
        return Exit.SUCCESS;
    }

    @Override
    public void finding(FindingChange change) {
        Finding finding = change.finding();
        if (finding.reason() == Finding.Reason.CANNOT_SEE
                && finding.subject().type() != Subject.Type.SPY
                && !finding.subject().id().equals(Sources.AUDIT_BACKLOG)) {
            return; // Ingest has said so, also where Kafka was what failed.
        }
        String head = Words.of(finding.kind()) + " " + finding.id();
        switch (change.change()) {
            case OPENED -> LOG.warn("{}: {}", head, Words.printable(finding.summary() + ": " + finding.cause()));
            case RESOLVED ->
                LOG.info("{} is resolved: {}", head, Words.printable(String.valueOf(finding.resolution())));
            case UPDATED -> LOG.debug("{}: {}", head, Words.printable(finding.cause()));
        }
    }

    @Override
    public void repair(RepairRecord repair) {
        String detail = repair.state() == RepairRecord.State.RUNNING ? repair.summary() : repair.note();
        String line = "%s %s of %s %s %s: %s"
                .formatted(
                        Words.of(repair.kind()),
                        repair.id(),
                        repair.subject().name(),
                        repair.state() == RepairRecord.State.FAILED ? "has" : "is",
                        Words.of(repair.state()),
                        detail);
        if (repair.state() == RepairRecord.State.FAILED) {
            LOG.warn(Words.printable(line));
        } else {
            LOG.info(Words.printable(line));
        }
    }
}
