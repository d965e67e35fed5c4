package org.tiercel.rules;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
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

    /** Keeps something that follows from a table. A null row is one that is not there. */
    @FunctionalInterface
    interface Observer<V> {
        void changed(String key, @Nullable V before, @Nullable V after);
    }

    /** The key of a table that has one row. */
    static final String ONLY = "only";

    private final Listener listener;
    private final Whereabouts whereabouts = new Whereabouts();
    private final TreeMap<String, Incarnation> processesByLayer = new TreeMap<>();
    private final Map<String, Table<?>> tables = new HashMap<>();

    /** By server id. */
    final Table<Track> tracks = new Table<>("track", Track.class);

    /** By server id. */
    final Table<Tracks.Untold> untold = new Table<>("untold", Tracks.Untold.class);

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

    /** By host. */
    final Table<Pulses.Steady> steady = new Table<>("steady", Pulses.Steady.class);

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
    final Table<Voice> voices = new Table<>("voice", Voice.class);

    /** That a service exists, on which bus if that is known, and about when something last said so. */
    record Presence(ServiceId id, @Nullable String bus, Instant mentionedAt) {}

    public Ledger(Listener listener) {
        this.listener = listener;
        guests.observe(whereabouts);
        processes.observe((key, before, after) -> {
            Incarnation process = requireNonNull(after == null ? before : after);
            processesByLayer.compute(key(process.seen().layer(), process.host()), (same, old) -> after);
        });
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

    /** Those whose spies list the server's guest, sorted. */
    List<String> hostsOf(String serverId) {
        return whereabouts.of(serverId);
    }

    /** Of every host, those whose layer's name begins so. */
    List<Incarnation> processesNamed(String start) {
        return List.copyOf(
                processesByLayer.subMap(start, start + Character.MAX_VALUE).values());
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

    private static final class Row<V> {
        V value;

        Row(V value) {
            this.value = value;
        }
    }

    /** Sorted, so that the same events always give the same effects in the same order. */
    final class Table<V> {
        private final String prefix;
        private final Class<V> type;
        private final Map<String, Row<V>> rows = new HashMap<>();
        private final TreeMap<String, Row<V>> sorted = new TreeMap<>();
        private final List<Observer<V>> observers = new ArrayList<>();

        private Table(String name, Class<V> type) {
            prefix = name + "/";
            this.type = type;
            tables.put(name, this);
        }

        private void restore(String key, Stored value) {
            hold(key, type.cast(value.read(type)));
        }

        /** It is first shown the rows that are there. */
        void observe(Observer<V> observer) {
            forEach((key, value) -> observer.changed(key, null, value));
            observers.add(observer);
        }

        @Nullable
        V get(String key) {
            Row<V> row = rows.get(key);
            return row == null ? null : row.value;
        }

        int size() {
            return rows.size();
        }

        Optional<V> find(String key) {
            return Optional.ofNullable(get(key));
        }

        void put(String key, V value) {
            if (hold(key, value)) {
                listener.changed(prefix + key, value);
            }
        }

        /**
         * Changes a row in memory alone, so that a restore brings back what was last put or saved.
         *
         * @return whether it differs
         */
        boolean hold(String key, V value) {
            Row<V> row = rows.get(key);
            V before = row == null ? null : row.value;
            if (value.equals(before)) {
                return false;
            }
            if (row == null) {
                row = new Row<>(value);
                rows.put(key, row);
                sorted.put(key, row);
            }
            row.value = value;
            tell(key, before, value);
            return true;
        }

        void save(String key) {
            listener.changed(prefix + key, get(key));
        }

        void remove(String key) {
            Row<V> row = rows.remove(key);
            if (row != null) {
                sorted.remove(key);
                tell(key, row.value, null);
                save(key);
            }
        }

        private void tell(String key, @Nullable V before, @Nullable V after) {
            for (Observer<V> observer : observers) {
                observer.changed(key, before, after);
            }
        }

        /** A null replacement is a removal. */
        void replaceIf(Predicate<V> test, Function<V, @Nullable V> change) {
            var chosen = new LinkedHashMap<String, V>();
            forEach((key, value) -> {
                if (test.test(value)) {
                    chosen.put(key, value);
                }
            });
            chosen.forEach((key, value) -> {
                V changed = change.apply(value);
                if (changed == null) {
                    remove(key);
                } else {
                    put(key, changed);
                }
            });
        }

        /** No row may be added or removed meanwhile. */
        void forEach(BiConsumer<String, V> action) {
            sorted.forEach((key, row) -> action.accept(key, row.value));
        }

        List<V> startingWith(String start) {
            return copy(sorted.subMap(start, start + Character.MAX_VALUE));
        }

        List<V> notStartingWith(String start) {
            var others = copy(sorted.headMap(start));
            others.addAll(copy(sorted.tailMap(start + Character.MAX_VALUE)));
            return others;
        }

        /** A copy, so the table may change meanwhile. */
        List<V> values() {
            return copy(sorted);
        }

        private List<V> copy(Map<String, Row<V>> some) {
            var values = new ArrayList<V>();
            for (Row<V> row : some.values()) {
                values.add(row.value);
            }
            return values;
        }
    }
}
