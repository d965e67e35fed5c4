package org.tiercel.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.tiercel.core.BadInput;
import org.tiercel.core.Event;
import org.tiercel.core.Words;
import org.tiercel.oslo.Envelope;

/**
 * Recorded messages, as events.
 *
 * @param events in order of time
 * @param messages how many lines were read
 * @param problems one for each line or file that was not, naming it
 */
public record Recording(List<Event> events, long messages, List<String> problems) {
    private static final String BUS = "recording";
    private static final int MOST_PROBLEMS = 100;
    private static final Pattern DOCUMENT = Pattern.compile("\\[|\\{\\s*$");
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .parseLenient()
            .optionalStart()
            .appendOffset("+HH", "Z")
            .toFormatter(Locale.ROOT);

    /** The files form one timeline. */
    public static Recording read(List<Path> files) {
        var timeline = new Timeline();
        var problems = new ArrayList<String>();
        long messages = 0;
        for (Path file : files) {
            messages += read(file, timeline, problems);
        }
        return new Recording(timeline.events(), messages, problems);
    }

    private static long read(Path file, Timeline timeline, List<String> problems) {
        if (Files.isDirectory(file)) {
            problems.add(file + ": is a folder; name the files in it");
            return 0;
        }
        long messages = 0;
        long number = 0;
        int bad = 0;
        try (var lines = Lines.open(file, Envelope.MAX_BYTES)) {
            Instant at = Files.getLastModifiedTime(file).toInstant().truncatedTo(ChronoUnit.MILLIS);
            for (String text = lines.next(); text != null; text = lines.next()) {
                number++;
                try {
                    if (!text.isBlank()) {
                        at = readLine(Envelope.parse(text.getBytes(UTF_8)), at, timeline);
                        messages++;
                    }
                } catch (Envelope.Unreadable | BadInput e) {
                    String hint = bad == 0 && DOCUMENT.matcher(text).lookingAt()
                            ? "; a recording has one object on each line, not an array or indented JSON"
                            : "";
                    problems.add("%s:%d: the line %s%s".formatted(file, number, e.getMessage(), hint));
                    if (++bad >= MOST_PROBLEMS && messages == 0) {
                        problems.add(file + ": gave up; a recording has one JSON object on each line");
                        break;
                    }
                }
            }
        } catch (NoSuchFileException e) {
            problems.add(file + ": there is no such file");
        } catch (AccessDeniedException e) {
            problems.add(file + ": permission denied");
        } catch (IOException e) {
            problems.add("%s:%d: cannot be read from here on: %s".formatted(file, number + 1, Words.cause(e)));
        }
        return messages;
    }

    /** @return the line's time; one that has none comes just after the line before it */
    private static Instant readLine(JsonNode line, Instant previous, Timeline timeline)
            throws Envelope.Unreadable, BadInput {
        JsonNode message = Envelope.open(line.has("body") ? line.get("body") : line);
        String routingKey = line.path("routing_key").asText();
        if (!line.has("body") && !message.has("event_type")) {
            throw new BadInput("has no \"body\", and is no notification");
        }
        for (String field : List.of("routing_key", "at")) {
            if (message.has("method") && !line.hasNonNull(field)) {
                throw new BadInput("holds a cast or a call, but no \"%s\"".formatted(field));
            }
        }
        Instant at = line.hasNonNull("at")
                ? time(line, "at")
                : message.hasNonNull("timestamp") ? time(message, "timestamp") : previous.plusMillis(1);
        timeline.add(message, Messages.read(message, routingKey, BUS, at));
        return at;
    }

    /** ISO 8601, also with a space for the T or a comma for the point. Without an offset it is UTC, as Nova's are. */
    private static Instant time(JsonNode object, String field) throws BadInput {
        String text = object.get(field)
                .asText()
                .strip()
                .replaceFirst("(?i) ?UTC$", "Z")
                .replaceFirst("^(.{10}) ", "$1T");
        try {
            var parsed =
                    TIME.parseBest(text.replace(" ", "").replace(',', '.'), OffsetDateTime::from, LocalDateTime::from);
            var time = parsed instanceof LocalDateTime local ? local.atOffset(ZoneOffset.UTC) : (OffsetDateTime) parsed;
            if (time.getYear() >= 1970 && time.getYear() <= 9999) {
                return time.toInstant().truncatedTo(ChronoUnit.MILLIS);
            }
        } catch (DateTimeParseException e) {
            // Falls to the error below.
        }
        throw new BadInput("has a \"%s\" that is not a time like 2026-12-25T10:15:02.114Z".formatted(field));
    }
}
