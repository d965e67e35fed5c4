package org.tiercel.stacks;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.stacks.drivers.Driver;
import org.tiercel.stacks.drivers.Lookup;
import org.tiercel.stacks.placement.Seat;
import org.tiercel.stacks.software.UserData;
import org.tiercel.stacks.template.Deferred;
import org.tiercel.stacks.template.Kind;
import org.tiercel.stacks.template.Lists;
import org.tiercel.stacks.template.Part;

/**
 * Takes one resource one step on. Each create is stored before it is sent. If its answer is lost, the resource is
 * looked for by its mark, and asked for again only once it has not turned up for a while.
 */
record Builder(PlainCalls cloud, Observed observed, Passes passes, BooleanSupplier leads, InstantSource clock) {
    private static final Logger LOG = LoggerFactory.getLogger(Builder.class);

    static final Duration TURNS_UP_WITHIN = Duration.ofSeconds(40);
    static final Duration PATIENCE = Duration.ofHours(1);

    private static final int MOST_ATTEMPTS = 3;
    private static final Duration ASK_AGAIN = Duration.ofMinutes(2);

    /** Changes when the resource must be given its properties again. */
    String digest(Part part) {
        return passes.vault().sign("digest", part.properties().toString()).substring(0, 20);
    }

    void build(Revision revision, Part part, Lookup lookup) throws IOException, CloudException {
        Made made = observed.of(revision, part.name()).orElse(null);
        try {
            if (made == null) {
                create(revision, part, null, lookup);
            } else if (made.id() == null) {
                search(revision, part, made, lookup);
            } else if (!isStillBuilding(made, made.id())) {
                finish(revision, part, made, new Driver.Created(made.id(), null), lookup);
            }
        } catch (BadInput e) {
            fail(revision, part, e.getMessage());
        } catch (CloudException e) {
            if (e.outcome() != CloudException.Outcome.REFUSED) {
                throw e;
            }
            fail(revision, part, e.getMessage());
        }
    }

    private boolean isStillBuilding(Made made, String id) throws CloudException {
        return made.stage() == Made.Stage.CREATING
                && !hasPassed(PATIENCE, made)
                && Driver.of(made.kind(), cloud).isStillBuilding(made.mark(), id);
    }

    private void fail(Revision revision, Part part, String why) throws IOException {
        Made made = observed.of(revision, part.name())
                .orElseGet(
                        () -> Made.of(revision, part, "", "", clock.instant()).sent(clock.instant(), 0));
        observed.put(
                revision.stack(),
                (made.stage() == Made.Stage.CREATING ? made.at(Made.Stage.STILLBORN, made.sight()) : made)
                        .failed(revision, why));
    }

    private void create(Revision revision, Part part, @Nullable Made earlier, Lookup lookup)
            throws IOException, BadInput, CloudException {
        Driver driver = Driver.of(part.kind(), cloud);
        Driver.Order order = order(revision, part, lookup);
        String link = driver.link(order);
        Optional<String> objection = driver.objection(order);
        if (objection.isPresent()) {
            throw new BadInput(objection.get());
        }
        int before = earlier == null ? 0 : earlier.attempts();
        Made made = observed.put(
                revision.stack(),
                Made.of(revision, part, link, driver.isBornBare(order) ? "" : digest(part), clock.instant())
                        .sent(clock.instant(), before + 1));
        Driver.Created created;
        try {
            requireLease();
            created = driver.create(order);
        } catch (CloudException e) {
            if (e.outcome() != CloudException.Outcome.UNKNOWN) {
                observed.put(revision.stack(), made.sent(Instant.EPOCH, before));
            }
            throw e;
        }
        made = observed.put(revision.stack(), made.withId(created.id()));
        if (!part.kind().holdsData()) {
            finish(revision, part, made, created, lookup);
        }
    }

    private void search(Revision revision, Part part, Made made, Lookup lookup)
            throws IOException, BadInput, CloudException {
        List<String> found =
                made.attempts() == 0 ? List.of() : Driver.of(made.kind(), cloud).search(made.mark(), made.link());
        if (!found.isEmpty()) {
            observed.put(revision.stack(), made.withId(found.get(0)));
        } else if (hasPassed(TURNS_UP_WITHIN, made)) {
            if (made.attempts() >= MOST_ATTEMPTS) {
                throw new BadInput("it was asked for " + MOST_ATTEMPTS + " times, with no clear answer and no effect.");
            }
            create(revision, part, made, lookup);
        }
    }

    private void finish(Revision revision, Part part, Made stored, Driver.Created created, Lookup lookup)
            throws IOException, BadInput, CloudException {
        Driver driver = Driver.of(part.kind(), cloud);
        Made made = stored;
        String id = created.id();
        Driver.Sight sight = created.sight() != null
                ? created.sight()
                : driver.read(id).orElseThrow(() -> new BadInput("it is gone, or was never whole."));
        if (made.stage() == Made.Stage.CREATING && sight.stage() == Driver.Sight.Stage.FAILED) {
            throw new BadInput("it is " + sight.status());
        }
        if (made.stage() == Made.Stage.CREATING && sight.stage() == Driver.Sight.Stage.BUSY) {
            if (hasPassed(PATIENCE, made)) {
                throw new BadInput("it is still " + sight.status() + " after " + Words.of(PATIENCE) + ".");
            }
            return;
        }
        if (!made.digest().equals(digest(part))) {
            Driver.Order order = order(revision, part.changeable(), lookup);
            String sent = "sent in " + revision.number();
            if (!made.digest().equals(sent)) {
                requireLease();
                driver.update(id, order);
                sight = driver.read(id).orElse(sight);
            }
            Optional<String> shortfall = driver.shortfall(sight, order);
            if (shortfall.isPresent()) {
                if (made.digest().equals(sent) && sight.stage() != Driver.Sight.Stage.BUSY) {
                    throw new BadInput(shortfall.get());
                }
                observed.put(revision.stack(), made.withDigest(sent));
                return;
            }
            made = made.given(revision, part, digest(part));
        }
        observed.put(revision.stack(), made.at(Made.Stage.READY, sight));
    }

    private Driver.Order order(Revision revision, Part part, Lookup lookup) throws BadInput, CloudException {
        Deferred.Resources resources = (name, attribute) -> observed.value(revision, name, attribute);
        var resolved = (ObjectNode) Deferred.resolve(part.properties(), resources);
        Lists.check(resolved);
        ObjectNode properties = lookup.withIds(resolved);
        if (!part.components().isEmpty()) {
            var text = new StringBuilder();
            for (JsonNode piece :
                    UserData.multipart(part, passes.of(revision, part), one -> Deferred.resolve(one, resources))) {
                text.append(piece.asText());
            }
            properties.put("user_data", text.toString());
        }
        Seat seat = revision.seats().get(part.name());
        if (seat != null) {
            properties.put("availability_zone", seat.zone());
            if (part.kind() == Kind.SERVER) {
                properties.put("host", seat.host()).put("hypervisor_hostname", seat.site());
            } else {
                properties.put("volume_type", seat.volumeType());
            }
        }
        return new Driver.Order(revision.mark(part.name()), revision.stack() + "-" + part.name(), properties);
    }

    /** Deletes only the id that the cloud gave for it, and whatever else bears its mark after a lost answer. */
    void remove(Revision revision, Made made) throws IOException, CloudException {
        Driver driver = Driver.of(made.kind(), cloud);
        var ids = new TreeSet<>(Stream.ofNullable(made.id()).toList());
        if (made.attempts() > ids.size()) {
            ids.addAll(driver.search(made.mark(), made.link()));
        }
        var left = new TreeMap<String, Driver.Sight>();
        for (String id : revision.retained().contains(made.mark()) ? Set.<String>of() : ids) {
            driver.read(id).ifPresent(sight -> left.put(id, sight));
        }
        if (left.isEmpty()) {
            if (made.id() != null || made.attempts() == 0 || hasPassed(TURNS_UP_WITHIN, made)) {
                observed.remove(revision.stack(), made);
                if (revision.retained().contains(made.mark()) && !ids.isEmpty()) {
                    LOG.info(
                            "{} has left the stack {}, and stays in the cloud: {}",
                            Words.printable(made.name()),
                            revision.stack(),
                            Words.printable(String.join(", ", ids)));
                }
            }
            return;
        }
        boolean asked = made.stage() == Made.Stage.DELETING && made.failedIn() == 0;
        Driver.Sight first = left.firstEntry().getValue();
        boolean justSetAside =
                first.isSetAside() && (made.sight() == null || !made.sight().isSetAside());
        if (asked && !justSetAside && !hasPassed(ASK_AGAIN, made)) {
            return;
        }
        for (var one : left.entrySet()) {
            // Only a server can be deleted while it is busy.
            if (one.getValue().stage() == Driver.Sight.Stage.BUSY && made.kind() != Kind.SERVER) {
                return;
            }
            try {
                requireLease();
                if (one.getValue().isSetAside()) {
                    driver.purge(one.getKey());
                } else {
                    driver.delete(one.getKey());
                }
            } catch (CloudException e) {
                if (e.outcome() != CloudException.Outcome.REFUSED
                        || driver.read(one.getKey()).isEmpty()) {
                    throw e;
                }
                observed.put(revision.stack(), made.failed(revision, "it cannot be deleted: " + e.getMessage()));
                return;
            }
        }
        observed.put(
                revision.stack(),
                made.withId(requireNonNullElse(made.id(), left.firstKey())).deleting(clock.instant(), first));
    }

    private boolean hasPassed(Duration time, Made made) {
        return clock.instant().isAfter(made.sentAt().plus(time));
    }

    private void requireLease() throws CloudException {
        if (!leads.getAsBoolean()) {
            throw new CloudException(CloudException.Outcome.NOT_SENT, "this Tiercel does not hold the lease");
        }
    }
}
