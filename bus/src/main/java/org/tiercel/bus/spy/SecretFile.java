package org.tiercel.bus.spy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.tiercel.core.BadInput;
import org.tiercel.core.Disk;
import org.tiercel.core.Words;

/** A small file of {@code name = value} lines that only its owner may read. No error repeats a value. */
final class SecretFile {
    private static final int FORMAT = 1;
    static final int MAX_BYTES = 64 << 10;

    private final Path file;
    private final Map<String, String> fields = new HashMap<>();

    private SecretFile(Path file) {
        this.file = file;
    }

    /** @param kind what it should be, such as {@code a pass} */
    static SecretFile read(Path file, String kind) throws BadInput {
        var result = new SecretFile(file);
        var lines = text(file, MAX_BYTES).lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            int equals = line.indexOf('=');
            if (equals < 1) {
                throw result.problem("is not " + kind + ": line " + (i + 1) + " is not \"name = value\".");
            }
            String name = line.substring(0, equals).strip().toLowerCase(Locale.ROOT);
            if (result.fields.put(name, line.substring(equals + 1).strip()) != null) {
                throw result.problem("is not " + kind + ": line " + (i + 1) + " repeats an earlier name.");
            }
        }
        if (!result.fields.containsKey("format")) {
            throw result.problem("is not " + kind + ": it names no format.");
        }
        if (!result.get("format").equals(String.valueOf(FORMAT))) {
            throw result.problem("has a format that this Tiercel does not read. It reads format " + FORMAT + ".");
        }
        return result;
    }

    /** These files are ASCII, so a byte order mark and the zero bytes of UTF-16 can simply be dropped. */
    static String text(Path file, int limit) throws BadInput {
        try {
            if (Files.isDirectory(file)) {
                throw problem(file, "is a folder, not a file.");
            }
            try (var in = Files.newInputStream(file)) {
                byte[] bytes = in.readNBytes(limit + 1);
                if (bytes.length > limit) {
                    throw problem(file, "is larger than the limit of " + (limit >> 10) + " KiB.");
                }
                return new String(bytes, StandardCharsets.US_ASCII).replaceAll("[^\\p{Print}\\s]", "");
            }
        } catch (IOException e) {
            throw problem(file, "cannot be read", e);
        }
    }

    static void write(Path file, String comment, List<Map.Entry<String, String>> fields) throws BadInput {
        var text = new StringBuilder("# " + comment + "\nformat = " + FORMAT + "\n");
        fields.forEach(field -> text.append(field.getKey() + " = " + field.getValue() + "\n"));
        if (text.length() > MAX_BYTES) {
            throw problem(file, "would be larger than 64 KiB. Let the CA file hold only the cluster's authorities.");
        }
        replace(file, text.toString());
    }

    /** A reader sees the old text or the new, also after a loss of power. */
    static void replace(Path file, String text) throws BadInput {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        try {
            Path draft = Files.createTempFile(folder, ".draft", ""); // Mode 0600.
            try {
                Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
            Disk.sync(folder);
        } catch (IOException e) {
            throw problem(file, "cannot be written", e);
        }
    }

    static String encode(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    String get(String name) throws BadInput {
        String value = fields.getOrDefault(name, "");
        if (value.isEmpty()) {
            throw problem("is incomplete: it has no " + name + ".");
        }
        return value;
    }

    byte[] bytes(String name) throws BadInput {
        try {
            return Base64.getDecoder().decode(get(name));
        } catch (IllegalArgumentException e) {
            throw damaged(name);
        }
    }

    byte[] secret(String name) throws BadInput {
        byte[] secret = bytes(name);
        if (secret.length != HostKey.LENGTH) {
            throw damaged(name);
        }
        return secret;
    }

    BadInput damaged(String name) {
        return problem("is damaged: its " + name + " is not as Tiercel wrote it.");
    }

    private BadInput problem(String cause) {
        return problem(file, cause);
    }

    static BadInput problem(Path file, String cause) {
        return new BadInput(Words.printable(file + " " + cause));
    }

    static BadInput problem(Path file, String what, IOException failure) {
        String cause = failure instanceof NoSuchFileException
                ? "there is no such file or folder"
                : failure instanceof AccessDeniedException ? "permission denied" : Words.cause(failure);
        return problem(file, what + ": " + cause + ".");
    }
}
