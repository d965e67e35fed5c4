package org.tiercel.spot.history;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.tiercel.bus.Json;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/** The answers of {@code describe-spot-price-history}, one page after another, or just their entries. */
final class AwsRows {
    private static final String LIST = "SpotPriceHistory";

    private final String name;
    private final JsonParser parser;
    private final List<Row> rows = new ArrayList<>();

    private AwsRows(String name, JsonParser parser) {
        this.name = name;
        this.parser = parser;
    }

    static List<Row> read(String name, String text) throws BadInput {
        var reader = Json.MAPPER
                .reader()
                .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);
        try (JsonParser parser = reader.createParser(text)) {
            parser.setCodec(reader);
            var document = new AwsRows(name, parser);
            while (parser.nextToken() != null) {
                document.value();
            }
            return document.rows;
        } catch (JsonProcessingException e) {
            int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
            throw Quote.wrong(name, line, "it is not valid JSON: " + Words.shorten(e.getOriginalMessage(), 120));
        } catch (IOException e) {
            throw new BadInput(Words.printable(name) + " cannot be read: " + Words.cause(e));
        }
    }

    private void value() throws IOException, BadInput {
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                value();
            }
        } else if (parser.currentToken() == JsonToken.START_OBJECT) {
            object();
        } else {
            throw Quote.wrong(name, line(), "it must be an entry of " + LIST + ", with Timestamp and SpotPrice");
        }
    }

    /** A page or an entry. */
    private void object() throws IOException, BadInput {
        int line = line();
        var fields = Json.MAPPER.createObjectNode();
        boolean page = false;
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String field = parser.currentName();
            parser.nextToken();
            if (field.equalsIgnoreCase(LIST)) {
                page = true;
                value();
            } else {
                fields.set(field, parser.readValueAsTree());
            }
        }
        if (!page) {
            rows.add(row(line, fields));
        }
    }

    private Row row(int line, JsonNode entry) throws BadInput {
        var names = entry.propertyStream().map(Map.Entry::getKey).sorted().toList();
        var cells = names.stream()
                .map(field -> entry.get(field).isNull()
                        ? ""
                        : entry.get(field).asText().strip())
                .toList();
        return Columns.named(name, line, names)
                .filter(Columns::hasTime)
                .orElseThrow(() -> Quote.wrong(name, line, "it has neither " + LIST + ", nor Timestamp and SpotPrice"))
                .row(line, cells);
    }

    private int line() {
        return parser.currentTokenLocation().getLineNr();
    }
}
