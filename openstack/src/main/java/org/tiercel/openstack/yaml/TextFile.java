package org.tiercel.openstack.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/** Reads a small file of text in whichever encoding an editor saved it. */
public final class TextFile {
    static final int MAX_BYTES = 1 << 20;

    private TextFile() {}

    public static String read(Path file) throws BadInput {
        return text(bytes(file));
    }

    public static String text(byte[] bytes) {
        String text = decode(bytes);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    public static byte[] bytes(Path file) throws BadInput {
        return bytes(file, MAX_BYTES >> 20);
    }

    public static byte[] bytes(Path file, int mebibytes) throws BadInput {
        String name = Words.printable(file.toString());
        if (Files.isDirectory(file)) {
            throw new BadInput(name + " is a folder, not a file.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes((mebibytes << 20) + 1);
            if (bytes.length > mebibytes << 20) {
                throw new BadInput(name + " is larger than the limit of " + mebibytes + " MiB.");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new BadInput(name + " does not exist.");
        } catch (AccessDeniedException e) {
            throw new BadInput(name + " cannot be read: permission denied.");
        } catch (IOException e) {
            throw new BadInput(name + " cannot be read: " + Words.cause(e));
        }
    }

    private static String decode(byte[] bytes) {
        if (bytes.length >= 2) {
            int first = bytes[0] & 0xff;
            int second = bytes[1] & 0xff;
            // Without a byte order mark, UTF-16 shows by the zero byte of its first, ASCII, character.
            if ((first == 0xff && second == 0xfe) || second == 0) {
                return new String(bytes, StandardCharsets.UTF_16LE);
            }
            if ((first == 0xfe && second == 0xff) || first == 0) {
                return new String(bytes, StandardCharsets.UTF_16BE);
            }
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return new String(bytes, Charset.forName("windows-1252"));
        }
    }
}
