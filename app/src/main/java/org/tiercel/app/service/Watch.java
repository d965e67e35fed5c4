package org.tiercel.app.service;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.tiercel.alerts.OwnerTarget;
import org.tiercel.alerts.Sender;
import org.tiercel.alerts.Target;
import org.tiercel.alerts.Webhooks;
import org.tiercel.bus.Follower;
import org.tiercel.bus.Outlet;
import org.tiercel.bus.Topic;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Meters;
import org.tiercel.core.repair.Casts;
import org.tiercel.ingest.GuestLists;
import org.tiercel.ingest.Ingest;
import org.tiercel.ingest.SpyRelay;
import org.tiercel.ingest.Sweep;
import org.tiercel.openstack.OpenStack;
import org.tiercel.oslo.Broker;

/**
 * One spell of watching the cloud: all that only one member may run at a time, beside the reconciler. They stay in one
 * process because a repair asks them directly, for a kept cast or a spy's last beat.
 */
final class Watch implements AutoCloseable {
    /**
     * @param epoch 0 while the lease is not held
     * @param detectedUpTo the last tick that the detectors have read, wherever they run
     * @param stirred hears the id of each server of which Nova sends a notification; must not block
     */
    record Means(
            Wiring wiring,
            Stores stores,
            OpenStack cloud,
            List<Broker> brokers,
            List<Target> webhooks,
            List<OwnerTarget> owners,
            Sender sender,
            LongSupplier epoch,
            Supplier<Instant> detectedUpTo,
            BooleanSupplier isWatching,
            Consumer<String> stirred,
            Meters meters) {}

    private final Parts parts;
    private final Instant startedAt = Instant.now();
    private final Casts casts;
    private final SpyRelay relay;
    private final Ingest ingest;
    private final Sweep sweep;
    private final Follower commands;

    /**
     * @param term the epoch under which it begins; 0 where there can be no rival
     * @param entitled is asked before each batch of events and each alert, so that a deposed leader adds none
     */
    static Watch start(Means means, long term, BooleanSupplier entitled) throws IOException {
        var parts = new Parts();
        var kafka = means.stores().publisher().to(Topic.EVENTS);
        Outlet<Event> events = batch -> {
            while (!entitled.getAsBoolean()) {
                Thread.sleep(25); // Closing the watch interrupts it.
            }
            for (Event event : batch) {
                if (event instanceof Event.Notice notice) {
                    means.stirred().accept(notice.server().id());
                }
            }
            kafka.publish(batch);
        };
        try {
            return new Watch(means, term, entitled, events, parts);
        } catch (IOException | RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    private Watch(Means means, long term, BooleanSupplier entitled, Outlet<Event> events, Parts parts)
            throws IOException {
        this.parts = parts;
        var settings = means.wiring().settings();
        var kafka = means.stores().kafka();
        var cloud = means.cloud();
        // First, so that whatever is found from here on is news to a new webhook.
        parts.add(Webhooks.start(kafka, means.webhooks(), means.sender(), means.meters(), entitled));
        parts.add(Webhooks.startForOwners(kafka, means.owners(), means.sender(), means.meters(), entitled));
        var guests = new GuestLists();
        relay = parts.add(
                new SpyRelay(kafka, means.stores().trust(), guests.overhearing(events), means.epoch(), means.meters()));
        var kept = means.wiring().keptCasts(cloud);
        casts = kept.isPresent() ? kept.get() : Casts.NONE;
        ingest = parts.add(new Ingest(
                means.brokers(),
                means.wiring().busOptions(),
                kept.orElse(null),
                cloud,
                settings.api().listEvery(),
                events,
                term,
                means.detectedUpTo(),
                means.meters()));
        var volumes = parts.add(ingest.watchVolumes(cloud.examiner(), events));
        sweep = parts.add(new Sweep(
                volumes.sharedExaminer(),
                settings.audit().every(),
                settings.api().callsPerSecond(),
                guests,
                means.isWatching(),
                events));
        commands = parts.add(new Follower(kafka, Topic.COMMANDS, Follower.From.NOW, (none, command) -> {
            if (command != null) {
                ingest.obey(command);
                volumes.obey(command);
                relay.obey(command);
                sweep.obey(command);
            }
        }));
    }

    Instant startedAt() {
        return startedAt;
    }

    Casts casts() {
        return casts;
    }

    SpyRelay spies() {
        return relay;
    }

    void repaired(Finding finding) {
        sweep.repaired(finding);
    }

    boolean seesAnything() {
        return ingest.seesAnything();
    }

    List<String> obstacles() {
        var reasons = new ArrayList<>(ingest.obstacles());
        relay.obstacle().ifPresent(reasons::add);
        if (!commands.caughtUp()) {
            reasons.add(Service.UNREAD);
        }
        return reasons;
    }

    @Override
    public void close() {
        parts.close();
    }
}
