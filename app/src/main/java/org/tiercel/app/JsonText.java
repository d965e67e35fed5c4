package org.tiercel.app;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.UncheckedIOException;
import org.tiercel.bus.Json;

/** What {@code --json} prints. */
public final class JsonText {
    private JsonText() {}

    /** In ASCII, so that no character of a cloud's can steer the terminal. */
    public static String of(Object value) {
        try {
            return Json.MAPPER
                    .writerWithDefaultPrettyPrinter()
                    .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
