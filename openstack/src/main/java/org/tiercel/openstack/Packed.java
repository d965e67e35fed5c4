package org.tiercel.openstack;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * A list that only grows, and keeps its rows compressed by the thousand. A survey of a large cloud gathers for most of
 * an hour, and reads each row only at its end. Quick to read in order, and slow otherwise.
 */
final class Packed<T> extends AbstractList<T> {
    static final int BLOCK = 1000;

    private static final ObjectMapper JSON = new ObjectMapper()
            .registerModule(new SimpleModule()
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .addDeserializer(Instant.class, new JsonDeserializer<>() {
                        @Override
                        public Instant deserialize(JsonParser in, DeserializationContext unused) throws IOException {
                            return Instant.parse(in.getText());
                        }
                    }));

    private final Class<T> type;
    private final List<byte[]> blocks = new ArrayList<>();
    private final List<T> rest = new ArrayList<>();
    private List<T> open = List.of();
    private int opened = -1;

    Packed(Class<T> type) {
        this.type = type;
    }

    @Override
    public synchronized boolean add(T row) {
        rest.add(row);
        if (rest.size() == BLOCK) {
            var bytes = new ByteArrayOutputStream();
            try (var out = new DeflaterOutputStream(bytes)) {
                out.write(JSON.writeValueAsBytes(rest));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            blocks.add(bytes.toByteArray());
            rest.clear();
        }
        return true;
    }

    @Override
    public synchronized T get(int index) {
        int block = Objects.checkIndex(index, size()) / BLOCK;
        if (block == blocks.size()) {
            return rest.get(index % BLOCK);
        }
        if (block != opened) {
            try (var in = new InflaterInputStream(new ByteArrayInputStream(blocks.get(block)))) {
                open = JSON.readerForListOf(type).readValue(in);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            opened = block;
        }
        return open.get(index % BLOCK);
    }

    @Override
    public synchronized int size() {
        return blocks.size() * BLOCK + rest.size();
    }
}
