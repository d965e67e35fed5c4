package org.tiercel.stacks;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.tiercel.stacks.software.StartUp;

/** Takes a stack's hidden parameters, secret values and tokens out of a text. */
final class Redactor {
    private static final int SHORTEST = 4;

    private final List<String> secrets;

    /** Each line of a secret counts by itself, since output may be cut or indented; and so does its form in JSON. */
    Redactor(Revision revision, StartUp startUp) {
        secrets = Stream.concat(revision.template().secrets().stream(), startUp.secrets().stream())
                .flatMap(String::lines)
                .map(String::strip)
                .flatMap(line -> Stream.of(
                        line, new String(JsonStringEncoder.getInstance().quoteAsString(line))))
                .distinct()
                .filter(secret -> secret.length() >= SHORTEST)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    String redact(String text) {
        String redacted = text.replaceAll("(~tiercel-\\p{XDigit}+~)\\p{XDigit}+", "$1***");
        for (String secret : secrets) {
            redacted = redacted.replace(secret, "***");
        }
        return redacted;
    }
}
