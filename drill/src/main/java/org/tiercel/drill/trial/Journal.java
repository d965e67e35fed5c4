package org.tiercel.drill.trial;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.tiercel.core.BadInput;
import org.tiercel.core.Disk;
import org.tiercel.core.Ids;
import org.tiercel.core.Words;
import org.tiercel.drill.Folder;
import org.tiercel.drill.provider.Hook;
import org.tiercel.drill.wire.Service;

/** What a drill has yet to undo. Each entry is on disk before what it describes is done. One process holds it. */
public final class Journal implements AutoCloseable {
    /** The hook that undoes a fault. */
    record Remedy(Hook hook, Service service) {}

    /** @param resources for each name, the ids of its server and that server's migrations */
    record Debts(String cloud, boolean diverted, List<Remedy> faults, Map<String, Set<String>> resources) {}

    private final Path file;
    private final FileChannel lock;
    private final String cloud;
    private final List<Remedy> faults = new ArrayList<>();
    private final Map<String, Set<String>> resources = new TreeMap<>();
    private boolean diverted;

    private Journal(Path file, FileChannel lock, String cloud) {
        this.file = file;
        this.lock = lock;
        this.cloud = cloud;
    }

    public static Journal open(Folder folder, String cloud) throws BadInput, IOException {
        Files.createDirectories(folder.path());
        var lock = FileChannel.open(folder.path().resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        var journal = new Journal(fileIn(folder), lock, cloud);
        try {
            if (lock.tryLock() == null) {
                throw new BadInput(Words.printable(
                        "Another drill is using " + folder.path() + ", or is still undoing its faults."));
            }
            journal.load();
            return journal;
        } catch (BadInput | IOException e) {
            lock.close();
            throw e;
        }
    }

    /** It exists only while something is left to undo. */
    public static Path fileIn(Folder folder) {
        return folder.path().resolve("journal.json");
    }

    private void load() throws BadInput {
        if (Files.exists(file)) {
            Debts debts = Folder.read(file, Debts.class, true);
            if (!debts.cloud().equals(cloud)) {
                throw new BadInput(Words.printable("%s has faults to undo on the cloud %s, and these settings name %s."
                        .formatted(file, debts.cloud(), cloud)));
            }
            diverted = debts.diverted();
            faults.addAll(debts.faults());
            debts.resources().forEach((name, ids) -> resources.put(name, new TreeSet<>(ids)));
        }
    }

    synchronized Debts debts() {
        var copy = new TreeMap<String, Set<String>>();
        resources.forEach((name, ids) -> copy.put(name, Set.copyOf(ids)));
        return new Debts(cloud, diverted, List.copyOf(faults), copy);
    }

    synchronized void diverted(boolean is) throws IOException {
        diverted = is;
        save();
    }

    synchronized void owes(Remedy remedy) throws IOException {
        faults.add(remedy);
        save();
    }

    synchronized void paid(Remedy remedy) throws IOException {
        faults.remove(remedy);
        save();
    }

    synchronized Props newProps() throws IOException {
        var props = new Props(Ids.of("tiercel-drill", UUID.randomUUID()));
        resources.put(props.name, new TreeSet<>());
        save();
        return props;
    }

    synchronized void owns(String name, String id) throws IOException {
        if (requireNonNull(resources.get(name)).add(id)) {
            save();
        }
    }

    synchronized void removed(String name) throws IOException {
        resources.remove(name);
        save();
    }

    private void save() throws IOException {
        if (diverted || !faults.isEmpty() || !resources.isEmpty()) {
            Folder.write(file, debts());
            Disk.syncNameOf(file);
        } else {
            Files.deleteIfExists(file);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
