package org.tiercel.spot;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.spot.Amounts;
import org.tiercel.core.spot.Stop;
import org.tiercel.core.spot.Stop.Stage;

/**
 * Snapshots and then stops a server, once each time that the price reaches its owner's stop price. Each call follows a
 * new read of the server and an entry in the book, and none is repeated where its outcome is unknown.
 *
 * @param price of a flavor; empty unless its source vouches for it
 * @param mayAct false while repairs are paused or braked
 */
record Stopper(
        Nova nova,
        Roster roster,
        Book book,
        Function<String, Optional<BigDecimal>> price,
        BooleanSupplier mayAct,
        InstantSource clock) {

    /** A snapshot loads its host's disks and Glance. */
    static final int AT_ONCE = 5;

    /** So that no project can keep the others waiting. */
    static final int AT_ONCE_IN_A_PROJECT = 2;

    private static final Logger LOG = LoggerFactory.getLogger(Stopper.class);
    private static final Duration FOR_A_CALL = Duration.ofMinutes(5);
    private static final Duration FOR_A_SNAPSHOT = Duration.ofHours(6);
    private static final Set<String> FILLING = Set.of("queued", "saving", "uploading", "importing");
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** A failure with one server holds up no other. */
    void round() throws IOException, InterruptedException, CloudException {
        List<Sighting> sightings = roster.all();
        var filling = sightings.stream()
                .filter(seen -> isFilling(seen.server()))
                .map(seen -> seen.server().projectId())
                .collect(Collectors.toCollection(ArrayList::new));
        CloudException failure = null;
        for (Sighting seen : sightings) {
            Stop stop = book.stop(seen.server().id()).orElse(null);
            String project = seen.server().projectId();
            try {
                if (stop != null) {
                    goOn(seen, stop);
                } else if (filling.size() < AT_ONCE && Collections.frequency(filling, project) < AT_ONCE_IN_A_PROJECT) {
                    begin(seen);
                    if (isFilling(seen.server())) {
                        filling.add(project);
                    }
                }
            } catch (CloudException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private boolean isFilling(Listed server) {
        return book.stop(server.id()).filter(Stop::isFilling).isPresent();
    }

    private void begin(Sighting seen) throws IOException, InterruptedException, CloudException {
        BigDecimal stopPrice = seen.bid().stopPrice();
        if (stopPrice == null || !isRipe(seen.server(), stopPrice) || !mayActOn(seen)) {
            return;
        }
        Listed server = nova.read(seen.server().id());
        if (!isRipe(server, stopPrice)) {
            return;
        }
        Instant now = clock.instant();
        String name = Words.shorten(server.name().replaceAll("[^\\w.-]", "_"), 200) + "-spot-" + STAMP.format(now);
        var stop = new Stop(Stage.SNAPSHOT_ASKED, now, stopPrice, name, null, "");
        if (server.onVolume()) {
            // Cinder would give the volumes' snapshots to Tiercel's project, where their owner could not use them.
            stop(server, null, stop);
        } else if (save(server, stop)) {
            try {
                save(server, stop.filling(nova.snapshot(server, name), clock.instant()));
            } catch (CloudException e) {
                failed(server, null, stop, e);
            }
        }
    }

    private void goOn(Sighting seen, Stop stop) throws IOException, InterruptedException, CloudException {
        Listed server = seen.server();
        switch (stop.stage()) {
            case SNAPSHOT_ASKED -> {
                Optional<String> image = nova.findSnapshot(server, stop.imageName());
                if (image.isPresent()) {
                    save(server, stop.filling(image.get(), stop.since()));
                } else if (isOlder(stop, FOR_A_CALL)) {
                    fail(server, stop, "no snapshot has appeared, so it was not stopped");
                }
            }
            case SNAPSHOTTING -> awaitSnapshot(server, stop);
            case SNAPSHOTTED -> stopIfStillAsked(seen, stop);
            case STOP_ASKED -> {
                if (nova.read(server.id()).vmState().equals("stopped")) {
                    save(server, stop.at(Stage.STOPPED, clock.instant(), ""));
                } else if (isOlder(stop, FOR_A_CALL)) {
                    fail(server, stop, "it has not been seen stopped within " + Words.of(FOR_A_CALL));
                }
            }
            case STOPPED, FAILED -> {
                if (isCalledOff(server, stop)) {
                    save(server, null);
                }
            }
        }
    }

    private void awaitSnapshot(Listed server, Stop stop) throws IOException, InterruptedException, CloudException {
        Instant now = clock.instant();
        Nova.Image image = nova.image(String.valueOf(stop.imageId())).orElse(new Nova.Image("deleted", now));
        String status = image.status();
        if (isOlder(stop, FOR_A_SNAPSHOT)) {
            fail(server, stop, "its snapshot was not seen to end within " + Words.of(FOR_A_SNAPSHOT));
        } else if (status.equals("active")) {
            // It may have ended long before anyone looked. Glance's clock is trusted only within ours.
            Instant ended = Collections.min(List.of(now, Collections.max(List.of(stop.since(), image.changedAt()))));
            save(server, stop.at(Stage.SNAPSHOTTED, ended, ""));
        } else if (!FILLING.contains(status)) {
            fail(server, stop, "its snapshot is " + status + ", so it was not stopped");
        }
    }

    private void stopIfStillAsked(Sighting seen, Stop stop) throws IOException, InterruptedException, CloudException {
        Listed server = nova.read(seen.server().id());
        if (isCalledOff(server, stop)) {
            save(server, null);
        } else if (server.vmState().equals("stopped")) {
            save(server, stop.at(Stage.STOPPED, clock.instant(), ""));
        } else if (isOlder(stop, FOR_A_CALL)) {
            fail(server, stop, "it could not be stopped within " + Words.of(FOR_A_CALL) + " of its snapshot");
        } else if (isRipe(server, stop.stopPrice()) && mayActOn(seen)) {
            stop(server, stop, stop);
        }
    }

    private boolean mayActOn(Sighting seen) {
        return seen.isSure() && !seen.hostLost() && mayAct.getAsBoolean();
    }

    /** @param before what the book goes back to if the call is never sent */
    private void stop(Listed server, @Nullable Stop before, Stop stop) throws IOException, InterruptedException {
        Stop asked = stop.at(Stage.STOP_ASKED, clock.instant(), "");
        if (save(server, asked)) {
            try {
                nova.stop(server.id());
            } catch (CloudException e) {
                failed(server, before, asked, e);
            }
        }
    }

    private void failed(Listed server, @Nullable Stop before, Stop asked, CloudException failure)
            throws IOException, InterruptedException {
        switch (failure.outcome()) {
            case NOT_SENT -> save(server, before);
            case REFUSED -> fail(server, asked, failure.getMessage());
            case UNKNOWN -> save(server, asked.at(asked.stage(), asked.since(), failure.getMessage()));
        }
    }

    /** Whether its owner asks for a stop at that price, the price has reached it, and nothing is in the way. */
    private boolean isRipe(Listed server, BigDecimal stopPrice) {
        return server.isIdle()
                && !server.locked()
                && asks(server, stopPrice)
                && price.apply(server.flavor())
                        .filter(now -> now.compareTo(stopPrice) >= 0)
                        .isPresent();
    }

    /** A slip in the bid or the stop price does not count, or its correction would have the server stopped again. */
    private boolean isCalledOff(Listed server, Stop stop) {
        String named = server.hints().get(Listed.STOP_PRICE);
        return !server.hasBid()
                || named == null
                || Amounts.parse(named)
                        .filter(other -> !Amounts.same(other, stop.stopPrice()))
                        .isPresent()
                || price.apply(server.flavor())
                        .filter(now -> now.compareTo(stop.stopPrice()) < 0)
                        .isPresent();
    }

    private static boolean asks(Listed server, BigDecimal stopPrice) {
        return Amounts.same(stopPrice, Bid.of(server, Set.of(server.flavor())).stopPrice());
    }

    private boolean isOlder(Stop stop, Duration age) {
        return stop.since().plus(age).isBefore(clock.instant());
    }

    private void fail(Listed server, Stop stop, String why) throws IOException, InterruptedException {
        save(server, stop.at(Stage.FAILED, clock.instant(), why));
    }

    private boolean save(Listed server, @Nullable Stop stop) throws IOException, InterruptedException {
        boolean saved = book.saveStop(server.id(), stop, clock.instant());
        if (saved && stop != null) {
            LOG.info(Words.printable("%s (%s) is at its stop price of %s: %s %s"
                    .formatted(
                            server.name(),
                            server.id(),
                            stop.stopPrice().toPlainString(),
                            Words.of(stop.stage()),
                            stop.note())
                    .strip()));
        }
        return saved;
    }
}
