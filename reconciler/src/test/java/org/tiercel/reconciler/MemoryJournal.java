package org.tiercel.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.tiercel.core.repair.Control;

/** The journal's contract without ZooKeeper, for tests that play thousands of rounds. */
final class MemoryJournal implements Journal {
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private Switches switches = new Switches(new Control(false, null), null);

    String lease = "";
    /** Runs before each write of a leader, and after it. */
    Consumer<Entry> beforeWrite = entry -> {};

    Consumer<Entry> afterWrite = entry -> {};

    void lose() {
        entries.clear();
    }

    @Override
    public void catchUp() {}

    @Override
    public boolean isAvailable() {
        return true;
    }

    @Override
    public List<Entry> entries() {
        return List.copyOf(entries.values());
    }

    @Override
    public Optional<Entry> read(String id) {
        return Optional.ofNullable(entries.get(id));
    }

    @Override
    public void add(Entry entry, String held) {
        assertThat(entries).doesNotContainKey(entry.id());
        put(entry, held);
    }

    @Override
    public boolean replace(Entry expected, Entry changed, String held) {
        if (!entries.get(expected.id()).repair().equals(expected.repair())) {
            return false;
        }
        put(changed, held);
        return true;
    }

    private void put(Entry entry, String held) {
        if (held == null) {
            entries.put(entry.id(), entry);
            return;
        }
        beforeWrite.accept(entry);
        if (!held.equals(lease)) {
            throw new IllegalStateException("the lease is gone");
        }
        entries.put(entry.id(), entry);
        afterWrite.accept(entry);
    }

    @Override
    public void announced(Entry entry, String held) {
        entries.put(entry.id(), entry.announcedAs(entry.repair().state()));
    }

    @Override
    public void remove(Entry entry, String held) {
        entries.remove(entry.id());
    }

    @Override
    public Switches switches() {
        return switches;
    }

    @Override
    public Switches flip(UnaryOperator<Switches> change, String held) {
        switches = change.apply(switches);
        return switches;
    }
}
