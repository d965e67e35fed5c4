package org.tiercel.bus.spy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.tiercel.core.BadInput;
import org.tiercel.core.Disk;
import org.tiercel.core.Words;

/**
 * The secrets by which Tiercel knows its spies. Each host's key follows from the master secret, the host's name and
 * its generation. Several processes may use one folder, and each sees the others' changes at once.
 */
public final class TrustFolder {
    /** Its name in the data folder. */
    public static final String NAME = "trust";

    static final String MASTER = "master";
    private static final String HOSTS = "hosts";
    private static final String DOOR = "door";
    private static final int MAX_HOSTS_BYTES = 32 << 20;
    private static final Pattern LINE = Pattern.compile("(\\S+)\\s+([0-9]{1,9})\\s+(enrolled|revoked)");

    /** A lock on a file keeps out other processes only. */
    private static final Object WRITING = new Object();

    public enum Standing {
        /** It has no pass, but a spy on this machine may read its key from the folder. */
        UNLISTED,
        ENROLLED,
        REVOKED
    }

    private record Entry(int generation, Standing standing) {}

    /** The keys as they were at one moment. */
    public final class Keys {
        private final String stamp;
        private final Map<String, Entry> hosts;

        private Keys(String stamp, Map<String, Entry> hosts) {
            this.stamp = stamp;
            this.hosts = hosts;
        }

        /** Empty for a host that is revoked, and for what is no host's name. */
        public Optional<HostKey> of(String host) {
            var entry = entry(host);
            if (entry.standing() == Standing.REVOKED || !HostName.isValid(host)) {
                return Optional.empty();
            }
            byte[] name = (host + "\n" + entry.generation()).getBytes(UTF_8);
            return Optional.of(new HostKey(host, HostKey.hmac(master, "host", name)));
        }

        public Standing standing(String host) {
            return entry(host).standing();
        }

        private Entry entry(String host) {
            return hosts.getOrDefault(host, new Entry(0, Standing.UNLISTED));
        }
    }

    private final Path path;
    private final byte[] master;
    private volatile Keys keys = new Keys("", Map.of());

    private TrustFolder(Path path, byte[] master) {
        this.path = path;
        this.master = master;
    }

    /** Makes it, for its owner alone, where it is missing. */
    public static TrustFolder open(Path folder) throws BadInput {
        if (Files.notExists(folder)) {
            create(folder.toAbsolutePath().normalize());
        }
        return read(folder);
    }

    /** Opens one that exists. */
    public static TrustFolder read(Path folder) throws BadInput {
        Path path = folder.toAbsolutePath().normalize();
        var trust = new TrustFolder(
                path, SecretFile.read(path.resolve(MASTER), "a master secret").secret("secret"));
        trust.keys();
        return trust;
    }

    /** Fills a draft and renames it, so that two processes that start together end with the same secret. */
    private static void create(Path path) throws BadInput {
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
        Path data = requireNonNull(path.getParent());
        try {
            if (!Files.isDirectory(data)) {
                Files.createDirectories(requireNonNull(data.getParent()));
                Files.createDirectories(data, ownerOnly);
            }
            Path draft = Files.createTempDirectory(data, ".trust", ownerOnly);
            try {
                byte[] secret = new byte[HostKey.LENGTH];
                new SecureRandom().nextBytes(secret);
                SecretFile.write(
                        draft.resolve(MASTER),
                        "Every spy's key follows from this. Keep it secret.",
                        List.of(Map.entry("secret", SecretFile.encode(secret))));
                SecretFile.replace(draft.resolve(HOSTS), "# Host, generation, standing. A host's last line counts.\n");
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
                Disk.sync(data);
            } finally {
                for (Path left : List.of(draft.resolve(MASTER), draft.resolve(HOSTS), draft)) {
                    Files.deleteIfExists(left);
                }
            }
        } catch (IOException e) {
            if (!Files.isDirectory(path)) {
                throw SecretFile.problem(path, "cannot be made", e);
            }
        }
    }

    /** It is absolute. */
    public Path path() {
        return path;
    }

    /** Costs one look at a file's attributes unless it has changed. Without the list of hosts there are no keys. */
    public Keys keys() throws BadInput {
        Path file = path.resolve(HOSTS);
        String stamp;
        try {
            // Tiercel only ever adds lines, so the size shows a change that the time is too coarse for.
            var attributes = Files.readAttributes(file, BasicFileAttributes.class);
            stamp = attributes.size() + " " + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
        } catch (IOException e) {
            throw SecretFile.problem(file, "cannot be read", e);
        }
        var known = keys;
        if (!known.stamp.equals(stamp)) {
            known = new Keys(stamp, entries(file));
            keys = known;
        }
        return known;
    }

    private static Map<String, Entry> entries(Path file) throws BadInput {
        var entries = new HashMap<String, Entry>();
        var lines = SecretFile.text(file, MAX_HOSTS_BYTES)
                .lines()
                .map(String::strip)
                .toList();
        for (int i = 0; i < lines.size(); i++) {
            var line = LINE.matcher(lines.get(i));
            if (line.matches()) {
                var standing = Standing.valueOf(line.group(3).toUpperCase(Locale.ROOT));
                entries.put(line.group(1), new Entry(Integer.parseInt(line.group(2)), standing));
            } else if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
                throw SecretFile.problem(file, "is damaged: line " + (i + 1) + " is not \"host generation standing\".");
            }
        }
        return entries;
    }

    /** Lists the hosts that are not listed yet. No key changes. */
    public void enrol(Collection<String> hosts) throws BadInput {
        change(hosts, was -> was.standing() == Standing.UNLISTED ? new Entry(0, Standing.ENROLLED) : was);
    }

    /**
     * Gives each host a new key, and so ends its old one or its revocation. The clock keeps a restored folder from
     * giving out a key for the second time.
     */
    public void renew(Collection<String> hosts) throws BadInput {
        int minutes = (int) TimeUnit.MILLISECONDS.toMinutes(System.currentTimeMillis());
        change(hosts, was -> new Entry(Math.max(was.generation() + 1, minutes), Standing.ENROLLED));
    }

    public void revoke(Collection<String> hosts) throws BadInput {
        change(hosts, was -> new Entry(was.generation(), Standing.REVOKED));
    }

    private void change(Collection<String> hosts, UnaryOperator<Entry> change) throws BadInput {
        for (String host : hosts) {
            HostName.check(host);
        }
        exclusively(() -> {
            Path file = path.resolve(HOSTS);
            var before = keys();
            var text = new StringBuilder(SecretFile.text(file, MAX_HOSTS_BYTES).stripTrailing() + "\n");
            for (String host : new LinkedHashSet<>(hosts)) {
                var entry = change.apply(before.entry(host));
                if (!entry.equals(before.entry(host))) {
                    text.append(host + " " + entry.generation() + " " + Words.of(entry.standing()) + "\n");
                }
            }
            SecretFile.replace(file, text.toString());
        });
    }

    public Optional<Door> door() throws BadInput {
        if (Files.notExists(path.resolve(DOOR))) {
            return Optional.empty();
        }
        var file = SecretFile.read(path.resolve(DOOR), "a door");
        return Optional.of(new Door(
                file.get("address"), file.get("bind"), Pem.certificateIn(file), Pem.privateKey(file.bytes("key"))));
    }

    /** Records the door, and returns it. A key that is recorded already stays, since passes may pin its certificate. */
    public Door setDoor(Door door) throws BadInput {
        exclusively(() -> {
            Door first = door().orElse(door);
            SecretFile.write(
                    path.resolve(DOOR),
                    "Where the embedded broker takes spies, and its TLS key. Keep it secret.",
                    List.of(
                            Map.entry("address", door.address()),
                            Map.entry("bind", door.bind()),
                            Map.entry("certificate", Pem.oneLine(first.certificate())),
                            Map.entry("key", Pem.oneLine(first.privateKey()))));
        });
        return door().orElseThrow();
    }

    private interface Change {
        void make() throws BadInput;
    }

    private void exclusively(Change change) throws BadInput {
        synchronized (WRITING) {
            try {
                var owner = Owner.of(path);
                if (owner.uid() != Owner.caller()) {
                    throw SecretFile.problem(
                            path,
                            "belongs to %s, who could not read what another user wrote there. Run this as %<s."
                                    .formatted(owner.name()));
                }
                try (var lock = FileChannel.open(
                        path.resolve("lock"),
                        Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
                    acquire(lock);
                    change.make();
                }
            } catch (IOException e) {
                throw SecretFile.problem(path, "cannot be changed", e);
            }
        }
    }

    private static void acquire(FileChannel lock) throws IOException {
        for (int tries = 0; lock.tryLock() == null; tries++) {
            if (tries == 500) {
                throw new IOException("another process has held its lock for 10 s");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }
}
