package org.tiercel.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.tiercel.bus.Wire;
import org.tiercel.core.Disk;

/** The one key that seals stored topologies and values, and from which guests' tokens follow. */
public final class Vault {
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] key;

    Vault(byte[] key) {
        this.key = key.clone();
    }

    /** Makes the file, for its owner alone, where it is missing. */
    public static Vault open(Path file) throws IOException {
        if (!Files.exists(file)) {
            Path draft =
                    Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), ".key", "");
            Files.write(draft, random(KEY_BYTES), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            Disk.syncNameOf(file);
        }
        if (Files.size(file) != KEY_BYTES) {
            throw new IOException(file + " is not the key that Tiercel wrote. Restore it from a backup.");
        }
        return new Vault(Files.readAllBytes(file));
    }

    static String newMark() {
        return "tiercel-" + HexFormat.of().formatHex(random(10));
    }

    /** In hexadecimal. */
    String sign(String... words) {
        try {
            var mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal(String.join("\n", words).getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has HmacSHA256", e);
        }
    }

    <T> String seal(Class<T> type, T value) {
        try {
            byte[] nonce = random(NONCE_BYTES);
            var packed = new ByteArrayOutputStream();
            try (var out = new GZIPOutputStream(packed)) {
                out.write(new Wire<>(type).write(value));
            }
            var sealed = new ByteArrayOutputStream();
            sealed.writeBytes(nonce);
            sealed.writeBytes(cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(packed.toByteArray()));
            return Base64.getEncoder().encodeToString(sealed.toByteArray());
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("cannot seal", e);
        }
    }

    /** Empty for what another key sealed. */
    <T> Optional<T> unseal(Class<T> type, String text) {
        byte[] sealed = Base64.getDecoder().decode(text);
        try (var in = new GZIPInputStream(new ByteArrayInputStream(
                cipher(Cipher.DECRYPT_MODE, sealed).doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES)))) {
            return Optional.of(new Wire<>(type).read(in.readAllBytes()));
        } catch (IOException | GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    private Cipher cipher(int mode, byte[] startsWithNonce) throws GeneralSecurityException {
        var cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(HexFormat.of().parseHex(sign("seal")), "AES"),
                new GCMParameterSpec(128, startsWithNonce, 0, NONCE_BYTES));
        return cipher;
    }

    private static byte[] random(int count) {
        var bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
