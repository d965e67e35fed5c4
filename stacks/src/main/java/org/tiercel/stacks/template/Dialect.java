package org.tiercel.stacks.template;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The two languages, which differ mostly in spelling. */
public enum Dialect {
    HOT,
    CLOUDFORMATION;

    /** @param hot a key as HOT spells it, such as {@code depends_on} */
    public String key(String hot) {
        return this == HOT
                ? hot
                : Stream.of(hot.split("_", -1))
                        .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
                        .collect(Collectors.joining());
    }

    List<String> keys(String... hot) {
        return Stream.of(hot).map(this::key).toList();
    }

    /** The pieces as one text, which Heat can work out too. */
    public JsonNode join(List<JsonNode> pieces) {
        var call = Document.JSON.objectNode();
        call.putArray(this == HOT ? "list_join" : "Fn::Join").add("").addArray().addAll(pieces);
        return call;
    }

    JsonNode reference(String resource) {
        return Document.JSON.objectNode().put(this == HOT ? "get_resource" : "Ref", resource);
    }
}
