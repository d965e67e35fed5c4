package org.tiercel.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Splits a file into lines of UTF-8 in bounded memory, whether it is gzipped, has a BOM, or is in UTF-16. */
final class Lines implements AutoCloseable {
    private final Reader reader;
    private final int longest;
    private final char[] buffer = new char[1 << 16];
    private int position;
    private int filled;
    private boolean afterReturn;

    private Lines(Reader reader, int longest) {
        this.reader = reader;
        this.longest = longest;
    }

    /** A line over the limit is cut just past it. */
    static Lines open(Path file, int longest) throws IOException {
        file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
        // The stream that Files opens seeks, which fails on a pipe.
        InputStream in = new BufferedInputStream(new FileInputStream(file.toFile()));
        try {
            if (firstTwo(in) == 0x1f8b) {
                in = new BufferedInputStream(new GZIPInputStream(in) {
                    /** Keeps readers from reading ahead, which would lose the last whole lines of a truncated file. */
                    @Override
                    public int available() {
                        return 0;
                    }
                });
            }
            return new Lines(new InputStreamReader(in, charset(firstTwo(in))), longest);
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    /** Without a byte order mark, UTF-16 shows by the zero byte of its first, ASCII, character. */
    private static Charset charset(int firstTwo) {
        if (firstTwo == 0xfffe || (firstTwo & 0xff) == 0) {
            return StandardCharsets.UTF_16LE;
        }
        return firstTwo == 0xfeff || firstTwo >> 8 == 0 ? StandardCharsets.UTF_16BE : UTF_8;
    }

    private static int firstTwo(InputStream in) throws IOException {
        in.mark(2);
        int value = (in.read() << 8) | in.read();
        in.reset();
        return value;
    }

    /** Null at the end. */
    @Nullable
    String next() throws IOException {
        var line = new StringBuilder();
        while (position < filled || fill()) {
            char next = buffer[position++];
            boolean secondHalf = afterReturn && next == '\n';
            afterReturn = next == '\r';
            if (secondHalf || (next == '\uFEFF' && line.isEmpty())) {
                continue;
            }
            if (next == '\n' || next == '\r') {
                return line.toString();
            }
            if (line.length() <= longest) {
                line.append(next);
            }
        }
        return line.isEmpty() ? null : line.toString();
    }

    private boolean fill() throws IOException {
        position = 0;
        filled = reader.read(buffer);
        return filled > 0;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
