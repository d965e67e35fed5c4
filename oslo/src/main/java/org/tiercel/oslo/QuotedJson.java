package org.tiercel.oslo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON inside an envelope's string where it lies, in one pass, and builds only the fields that are wanted.
 * There a quote is {@code \"} and a backslash {@code \\}.
 *
 * <p>It checks all that it passes, but knows only what Python writes, which is printable ASCII. It never says what is
 * wrong: at anything else it gives up. Nothing takes a bare quote, so the one that ends the string ends every loop.
 */
final class QuotedJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    // Each is below Envelope's limit.
    private static final int DEEPEST = 50;
    private static final int LONGEST_NAME = 1000;
    private static final int LONGEST_NUMBER = 100;

    private static final int DIGITS_OF_AN_INT = 9;

    private final byte[] text;
    private final Names wanted;
    private int at;

    private QuotedJson(byte[] text, int at, Names wanted) {
        this.text = text;
        this.at = at;
        this.wanted = wanted;
    }

    /** The object that begins at {@code start} and ends the body's last string; null where it gives up. */
    static @Nullable JsonNode read(byte[] body, int start, Names wanted) {
        int end = body.length - 2;
        if (end <= start || body[start] != '{' || body[end - 1] != '}' || body[end] != '"' || body[end + 1] != '}') {
            return null;
        }
        var reader = new QuotedJson(body, start, wanted);
        try {
            JsonNode message = reader.value(true, 0);
            return reader.at == end ? message : null;
        } catch (IOException e) {
            return null;
        }
    }

    /** Null unless it is to be kept. */
    private @Nullable JsonNode value(boolean keep, int depth) throws IOException {
        require(depth < DEEPEST);
        return switch (next()) {
            case '{' -> object(keep, depth);
            case '[' -> array(keep, depth);
            case '\\' -> string(keep);
            case 'n' -> word("null", NODES.nullNode());
            case 't' -> word("true", NODES.booleanNode(true));
            case 'f' -> word("false", NODES.booleanNode(false));
            default -> number(keep);
        };
    }

    private @Nullable JsonNode object(boolean keep, int depth) throws IOException {
        var object = keep ? NODES.objectNode() : null;
        at++;
        if (takes('}')) {
            return object;
        }
        do {
            require(next() == '\\');
            int start = at + 2;
            require(passString() && at - start < LONGEST_NAME);
            String name = keep ? wanted.find(text, start, at - 2) : null;
            require(takes(':'));
            JsonNode value = value(name != null, depth + 1);
            if (object != null && name != null) {
                object.set(name, value);
            }
        } while (takes(','));
        require(takes('}'));
        return object;
    }

    private @Nullable JsonNode array(boolean keep, int depth) throws IOException {
        var array = keep ? NODES.arrayNode() : null;
        at++;
        if (takes(']')) {
            return array;
        }
        do {
            JsonNode item = value(keep, depth + 1);
            if (array != null) {
                array.add(item);
            }
        } while (takes(','));
        require(takes(']'));
        return array;
    }

    private @Nullable JsonNode string(boolean keep) throws IOException {
        int start = at;
        boolean plain = passString();
        if (!keep) {
            return null;
        }
        return plain ? NODES.textNode(new String(text, start + 2, at - start - 4, ISO_8859_1)) : decode(start);
    }

    /** @return whether it has no escape of its own */
    private boolean passString() throws IOException {
        require(text[at + 1] == '"');
        at += 2;
        for (boolean plain = true; ; plain = false) {
            int end = at;
            for (byte c = text[end]; c >= ' ' && c != '\\' && c != '"'; ) {
                c = text[++end];
            }
            require(text[end] == '\\');
            at = end + 2;
            if (text[end + 1] == '"') {
                return plain;
            }
            require(text[end + 1] == '\\');
            passEscape();
        }
    }

    private void passEscape() throws IOException {
        byte kind = text[at++];
        if (kind == '\\') {
            require(text[at] == '"' || text[at] == '\\');
            at++;
        } else if (kind == 'u') {
            for (int digit = 0; digit < 4; digit++) {
                require(HexFormat.isHexDigit(text[at++]));
            }
        } else {
            require("/bfnrt".indexOf(kind) >= 0);
        }
    }

    private JsonNode word(String word, JsonNode value) throws IOException {
        for (int letter = 0; letter < word.length(); letter++) {
            require(text[at++] == word.charAt(letter));
        }
        return value;
    }

    private @Nullable JsonNode number(boolean keep) throws IOException {
        int start = at;
        passOneOf('-', '-');
        if (!passOneOf('0', '0')) {
            passDigits();
        }
        int whole = at;
        if (passOneOf('.', '.')) {
            passDigits();
        }
        if (passOneOf('e', 'E')) {
            passOneOf('+', '-');
            passDigits();
        }
        require(at - start < LONGEST_NUMBER);
        if (!keep) {
            return null;
        }
        return at == whole && at - start <= DIGITS_OF_AN_INT
                ? NODES.numberNode(Integer.parseInt(new String(text, start, at - start, ISO_8859_1)))
                : decode(start);
    }

    private void passDigits() throws IOException {
        int start = at;
        while (text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        require(at > start);
    }

    private boolean passOneOf(char one, char other) {
        boolean there = text[at] == one || text[at] == other;
        at += there ? 1 : 0;
        return there;
    }

    /** Jackson reads the rarer values. */
    private JsonNode decode(int start) throws IOException {
        return Envelope.valueIn('"' + new String(text, start, at - start, ISO_8859_1) + '"');
    }

    private byte next() {
        while (text[at] == ' ') {
            at++;
        }
        return text[at];
    }

    private boolean takes(char sign) {
        next();
        return passOneOf(sign, sign);
    }

    private static void require(boolean usual) throws IOException {
        if (!usual) {
            throw new IOException("not as Python writes JSON");
        }
    }
}
