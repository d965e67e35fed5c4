package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Deadline;
import org.tiercel.core.Event;
import org.tiercel.core.Layer;
import org.tiercel.core.ServiceId;
import org.tiercel.core.audit.Dossier;

/** All that the detectors remember. It lives in memory, and tells its owner of every change. */
public final class Ledger {
    /** A null value is a removal. */
    @FunctionalInterface
    public interface Listener {
        void changed(String key, @Nullable Object value);
    }

    /** Turns a stored value into the type that its table holds. */
    @FunctionalInterface
    public interface Stored {
        Object read(Class<?> type);
    }

    /** The key of a table that has one row. */
    static final String ONLY = "only";

    private final Listener listener;
    private final Map<String, Table<?>> tables = new HashMap<>();

    /** By server id. */
    final Table<Track> tracks = new Table<>("track", Track.class);

    /** By server id. */
    final Table<Case> cases = new Table<>("case", Case.class);

    /** By server id. */
    final Table<Slots.Slot> slots = new Table<>("slot", Slots.Slot.class);

    /** This and the next five, by service id. */
    final Table<Presence> services = new Table<>("service", Presence.class);

    final Table<Probing> probes = new Table<>("probe", Probing.class);
    final Table<Event.Registration> registrations = new Table<>("registration", Event.Registration.class);
    final Table<Lives> lives = new Table<>("lives", Lives.class);
    final Table<Traffic> traffic = new Table<>("traffic", Traffic.class);
    final Table<Layer> layers = new Table<>("layer", Layer.class);

    /** The latest answer of a witness, by bus. */
    final Table<Probing> answers = new Table<>("answer", Probing.class);

    /** By source id. */
    final Table<Sighting> sights = new Table<>("sight", Sighting.class);

    /** By subject. */
    final Table<Findings.Open> findings = new Table<>("finding", Findings.Open.class);

    /** By subject id. */
    final Table<MassFailure.Failure> failures = new Table<>("failure", MassFailure.Failure.class);

    /** This and the next five, by host. */
    final Table<Pulse> pulses = new Table<>("pulse", Pulse.class);

    final Table<Reception> receptions = new Table<>("reception", Reception.class);
    final Table<Vigil> vigils = new Table<>("vigil", Vigil.class);
    final Table<Peers.Witnesses> witnesses = new Table<>("witnesses", Peers.Witnesses.class);
    final Table<Event.Fenced> fences = new Table<>("fence", Event.Fenced.class);
    final Table<GuestDetector.Guests> guests = new Table<>("guests", GuestDetector.Guests.class);

    /** By host and layer. */
    final Table<Incarnation> processes = new Table<>("process", Incarnation.class);

    /** Failures to reach a host that seemed well, by host and peer. */
    final Table<Event.Peered> doubts = new Table<>("doubt", Event.Peered.class);

    /** By server id. */
    final Table<GuestDetector.Exit> exits = new Table<>("exit", GuestDetector.Exit.class);

    /** By server id. */
    final Table<Past> pasts = new Table<>("past", Past.class);

    /** By host. */
    final Table<Witness.Keen> keenSpies = new Table<>("keen", Witness.Keen.class);

    /** By subject. */
    final Table<Inquiry> inquiries = new Table<>("inquiry", Inquiry.class);

    /** This and the next, by operation and step. */
    final Table<Deadlines.Step> steps = new Table<>("step", Deadlines.Step.class);

    final Table<Deadline> deadlines = new Table<>("deadline", Deadline.class);
    /** By place and finding. */
    final Table<Upsets.Upset> upsets = new Table<>("upset", Upsets.Upset.class);

    final Table<Event.Silenced> silences = new Table<>("silences", Event.Silenced.class);
    final Table<Timekeeper.Time> time = new Table<>("time", Timekeeper.Time.class);

    /** By the volume's or snapshot's id, the operation and the request. */
    final Table<VolumeRequest> volumeRequests = new Table<>("volume-request", VolumeRequest.class);

    /** This and the next, by the volume's or snapshot's id. */
    final Table<Dossier> volumeReadings = new Table<>("volume-reading", Dossier.class);

    final Table<VolumeDetector.Inquiry> volumeInquiries = new Table<>("volume-inquiry", VolumeDetector.Inquiry.class);

    /** By service id. */
    final Table<VolumeTracks.Voice> voices = new Table<>("voice", VolumeTracks.Voice.class);

    /** That a service exists, on which bus if that is known, and about when something last said so. */
    record Presence(ServiceId id, @Nullable String bus, Instant mentionedAt) {}

    public Ledger(Listener listener) {
        this.listener = listener;
    }

    /** Puts back what the listener stored. */
    public void restore(String key, Stored value) {
        int slash = key.indexOf('/');
        requireNonNull(tables.get(key.substring(0, slash)), key).restore(key.substring(slash + 1), value);
    }

    static String key(String host, String part) {
        return host + "/" + part;
    }

    Reception receptionOf(String host) {
        return receptions.find(host).orElse(Reception.NONE);
    }

    List<String> guestsOf(String host) {
        return guests.find(host).map(GuestDetector.Guests::serverIds).orElse(List.of());
    }

    Lives livesOf(ServiceId service) {
        return lives.find(service.id()).orElse(Lives.NONE);
    }

    Traffic trafficOf(ServiceId service) {
        return traffic.find(service.id()).orElse(Traffic.NONE);
    }

    /** Sorted, so that the same events always give the same effects in the same order. */
    final class Table<V> {
        private final String name;
        private final Class<V> type;
        private final TreeMap<String, V> rows = new TreeMap<>();

        private Table(String name, Class<V> type) {
            this.name = name;
            this.type = type;
            tables.put(name, this);
        }

        private void restore(String key, Stored value) {
            rows.put(key, type.cast(value.read(type)));
        }

        @Nullable
        V get(String key) {
            return rows.get(key);
        }

        int size() {
            return rows.size();
        }

        Optional<V> find(String key) {
            return Optional.ofNullable(rows.get(key));
        }

        void put(String key, V value) {
            if (!value.equals(rows.put(key, value))) {
                listener.changed(name + "/" + key, value);
            }
        }

        void remove(String key) {
            if (rows.remove(key) != null) {
                listener.changed(name + "/" + key, null);
            }
        }

        /** A null replacement is a removal. */
        void replaceIf(Predicate<V> test, Function<V, @Nullable V> change) {
            new TreeMap<>(rows).forEach((key, value) -> {
                V changed = test.test(value) ? change.apply(value) : value;
                if (changed == null) {
                    remove(key);
                } else {
                    put(key, changed);
                }
            });
        }

        List<V> startingWith(String prefix) {
            return List.copyOf(rows.subMap(prefix, prefix + Character.MAX_VALUE).values());
        }

        /** A copy, so the table may change meanwhile. */
        List<V> values() {
            return List.copyOf(rows.values());
        }
    }
}
