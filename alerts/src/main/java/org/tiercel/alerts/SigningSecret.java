package org.tiercel.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import org.tiercel.core.Disk;
import org.tiercel.core.Words;

/** A Standard Webhooks secret: {@code whsec_}, then a key in base64. */
public final class SigningSecret {
    private static final String PREFIX = "whsec_";
    private static final int KEY_BYTES = 32;
    private static final int MAX_FILE_BYTES = 4096;
    private static final SecureRandom RANDOM = new SecureRandom();

    private SigningSecret() {}

    /** The secret in the file. Where there is no file, it makes one that only its owner can read. */
    public static String loadOrCreate(Path file) throws IOException {
        byte[] bytes;
        try {
            if (!Files.exists(file)) {
                create(file);
            }
            try (var in = Files.newInputStream(file)) {
                bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            }
        } catch (IOException e) {
            String cause = e instanceof AccessDeniedException ? "permission denied" : Words.cause(e);
            throw new IOException("cannot keep the webhook secret in " + file + ": " + cause);
        }
        String secret = decode(bytes).strip();
        if (bytes.length > MAX_FILE_BYTES || key(secret).length == 0) {
            throw new IOException(
                    file + " does not hold a webhook secret (whsec_, then base64). Delete it to have a new one made.");
        }
        return secret;
    }

    private static void create(Path file) throws IOException {
        var key = new byte[KEY_BYTES];
        RANDOM.nextBytes(key);
        Path folder =
                Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        Path draft = Files.createTempFile(
                folder,
                ".secret",
                null,
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            Files.writeString(
                    draft,
                    PREFIX + Base64.getEncoder().encodeToString(key) + "\n",
                    StandardOpenOption.WRITE,
                    StandardOpenOption.SYNC);
            Files.move(draft, file);
            Disk.syncNameOf(file);
        } catch (FileAlreadyExistsException e) {
            // Another process was quicker, and its secret stands.
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Editors add a byte order mark, and some save as UTF-16. */
    private static String decode(byte[] bytes) {
        boolean utf16 = bytes.length > 0 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
        return new String(bytes, utf16 ? StandardCharsets.UTF_16 : UTF_8).replace("\uFEFF", "");
    }

    /** Empty where the text is not a secret. */
    static byte[] key(String secret) {
        try {
            return Base64.getDecoder().decode(secret.startsWith(PREFIX) ? secret.substring(PREFIX.length()) : "");
        } catch (IllegalArgumentException e) {
            return new byte[0];
        }
    }
}
