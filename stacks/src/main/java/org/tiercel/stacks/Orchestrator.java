package org.tiercel.stacks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.stacks.drivers.Driver;
import org.tiercel.stacks.drivers.Lookup;
import org.tiercel.stacks.template.Kind;
import org.tiercel.stacks.template.Part;

/** Drives observed state toward target state: each round starts a step for every resource that waits for nothing. */
final class Orchestrator {
    private static final Logger LOG = LoggerFactory.getLogger(Orchestrator.class);
    private static final Duration BETWEEN_STEPS = Duration.ofSeconds(1);

    private static final Duration WHILE_BOOTING = Duration.ofSeconds(2);
    private static final Duration WHILE_STARTING = Duration.ofSeconds(3);
    private static final Duration STARTS_WITHIN = Duration.ofMinutes(15);
    static final Duration FOR_DRIFT = Duration.ofSeconds(30);

    private interface Step {
        void take() throws IOException, CloudException;
    }

    /** What need not be worked out again while a revision is its stack's latest. */
    private record Notes(int revision, Instant at, Lookup lookup, Map<String, String> digests) {
        Notes(Revision revision, Lookup lookup) {
            this(revision.number(), revision.at(), lookup, new ConcurrentHashMap<>());
        }
    }

    private final Map<String, Notes> notes = new ConcurrentHashMap<>();
    private final Builder builder;
    private final Observed observed;
    private final Executor executor;
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private final Map<String, Instant> lastStep = new ConcurrentHashMap<>();
    private final Map<String, String> obstacles = new ConcurrentHashMap<>();
    private final Set<String> seenGone = ConcurrentHashMap.newKeySet();

    Orchestrator(Builder builder, Executor executor) {
        this.builder = builder;
        this.observed = builder.observed();
        this.executor = executor;
    }

    /** Why its last step could not be taken. */
    Optional<String> obstacle(String mark) {
        return Optional.ofNullable(obstacles.get(mark));
    }

    boolean isIdle() {
        return busy.isEmpty();
    }

    void round(Revision revision) throws IOException {
        // Before the records are read, so that none is older than the end of its last step.
        var stepping = Set.copyOf(busy);
        Instant now = builder.clock().instant();

        Set<String> whole = revision.template().parts().stream()
                .filter(part -> isWhole(revision, part))
                .map(Part::name)
                .collect(Collectors.toSet());
        boolean clearing = clear(revision, stepping);
        boolean starting = revision.at().plus(STARTS_WITHIN).isAfter(now)
                && !observed.startUp(revision, now).isOver();
        for (Part part : revision.template().parts()) {
            String mark = revision.mark(part.name());
            Made made = observed.of(revision, part.name()).orElse(null);
            Duration watching = starting && !part.components().isEmpty() ? WHILE_STARTING : FOR_DRIFT;
            if (stepping.contains(mark)) {
                continue;
            }
            if (revision.aim() == Revision.Aim.BY_HEAT) {
                if (part.kind() == Kind.SERVER) {
                    offer(mark, watching, () -> follow(revision, part, made));
                }
            } else if (made != null
                    && made.stage() == Made.Stage.READY
                    && (whole.contains(part.name()) || made.hasFailedIn(revision))) {
                Set<String> after = revision.marks(part.after());
                offer(
                        mark,
                        after.equals(made.after()) ? watching : BETWEEN_STEPS,
                        () -> watch(revision, made.after(after)));
            } else if ((made == null ? !clearing : made.stage() != Made.Stage.STILLBORN)
                    && whole.containsAll(part.after())) {
                boolean booting = made != null && made.id() != null && part.kind() == Kind.SERVER;
                Lookup lookup = notes(revision).lookup();
                offer(mark, booting ? WHILE_BOOTING : BETWEEN_STEPS, () -> builder.build(revision, part, lookup));
            }
        }
    }

    /** Builds the revision with the ids that its plan has found. */
    void expect(Revision revision, Lookup lookup) {
        notes.put(revision.stack(), new Notes(revision, lookup.trusting()));
    }

    private Notes notes(Revision revision) {
        var fresh = new Notes(revision, new Lookup(builder.cloud(), false));
        // A view of an older revision must not push out the notes of the latest.
        Notes kept = notes.merge(
                revision.stack(),
                fresh,
                (old, next) -> old.at().isBefore(next.at()) || old.revision() < next.revision() ? next : old);
        return kept.revision() == revision.number() && kept.at().equals(revision.at()) ? kept : fresh;
    }

    /** Drops what it remembers of every other stack, and of resources that these no longer have. */
    void keepOnly(List<Revision> revisions) {
        var marks = new HashSet<String>();
        for (Revision revision : revisions) {
            marks.addAll(revision.marks().values());
            observed.of(revision.stack()).forEach(made -> marks.add(made.mark()));
        }
        lastStep.keySet().retainAll(marks);
        obstacles.keySet().retainAll(marks);
        seenGone.retainAll(marks);
        notes.keySet().retainAll(revisions.stream().map(Revision::stack).collect(Collectors.toSet()));
    }

    boolean isWhole(Revision revision, Part part) {
        return observed.of(revision, part.name())
                .filter(made -> made.stage() == Made.Stage.READY
                        && made.digest()
                                .equals(notes(revision)
                                        .digests()
                                        .computeIfAbsent(part.name(), unused -> builder.digest(part))))
                .isPresent();
    }

    /**
     * Removes what the revision does not have, the last made first.
     *
     * @return whether new resources must wait, since they may need the old ones' names, addresses or room
     */
    private boolean clear(Revision revision, Set<String> stepping) {
        var wanted = Set.copyOf(revision.marks().values());
        List<Made> all = observed.of(revision.stack());
        var leaving = all.stream().filter(made -> !wanted.contains(made.mark())).toList();
        var held = all.stream()
                .filter(made -> wanted.contains(made.mark()))
                .flatMap(made -> made.uses().stream())
                .collect(Collectors.toCollection(HashSet::new));
        for (int before = -1; before != held.size(); ) {
            before = held.size();
            leaving.stream()
                    .filter(made -> held.contains(made.mark()))
                    .toList()
                    .forEach(made -> held.addAll(made.after()));
        }
        var needed = leaving.stream().flatMap(made -> made.after().stream()).collect(Collectors.toSet());
        for (Made made : leaving) {
            if (!held.contains(made.mark())
                    && !needed.contains(made.mark())
                    && !made.hasFailedIn(revision)
                    && !stepping.contains(made.mark())) {
                offer(made.mark(), BETWEEN_STEPS, () -> builder.remove(revision, made));
            }
        }
        return leaving.stream().anyMatch(made -> !held.contains(made.mark()));
    }

    /** It counts as gone at the second read that says so. */
    private void watch(Revision revision, Made made) throws IOException, CloudException {
        Optional<Driver.Sight> sight = Driver.of(made.kind(), builder.cloud()).read(requireNonNull(made.id()));
        if (sight.isPresent()) {
            seenGone.remove(made.mark());
        }
        if (sight.isPresent() || !seenGone.add(made.mark())) {
            observed.put(revision.stack(), made.at(Made.Stage.READY, sight.orElse(null)));
        }
    }

    /** Finds the server that Heat has made, and then watches it. */
    private void follow(Revision revision, Part part, @Nullable Made made) throws IOException, CloudException {
        if (made != null && !made.isMissing()) {
            watch(revision, made);
            return;
        }
        Driver servers = Driver.of(Kind.SERVER, builder.cloud());
        for (String id : servers.search(revision.mark(part.name()), "")) {
            Optional<Driver.Sight> sight =
                    servers.read(id).filter(seen -> seen.stage() != Driver.Sight.Stage.BUSY || seen.site() != null);
            if (sight.isPresent()) {
                observed.put(
                        revision.stack(),
                        Made.of(revision, part, "", "", builder.clock().instant())
                                .withId(id)
                                .at(Made.Stage.READY, sight.get()));
            }
        }
    }

    private void offer(String mark, Duration pause, Step step) {
        if (lastStep.getOrDefault(mark, Instant.EPOCH)
                        .plus(pause)
                        .isAfter(builder.clock().instant())
                || !busy.add(mark)) {
            return;
        }
        executor.execute(() -> {
            try {
                step.take();
                obstacles.remove(mark);
            } catch (IOException | CloudException e) {
                obstacles.put(mark, String.valueOf(e.getMessage()));
            } catch (RuntimeException e) {
                if (obstacles.put(mark, "Tiercel failed; its log says why") == null) {
                    LOG.error("A step of a stack failed", e);
                }
            } finally {
                lastStep.put(mark, builder.clock().instant());
                busy.remove(mark);
            }
        });
    }
}
