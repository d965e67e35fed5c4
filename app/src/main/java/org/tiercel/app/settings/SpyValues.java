package org.tiercel.app.settings;

import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.tiercel.bus.spy.HostName;
import org.tiercel.core.BadInput;
import org.tiercel.core.Layer;
import org.tiercel.core.Words;
import org.tiercel.spy.log.LogOptions;
import org.tiercel.spy.probe.PeerAddress;

/** Parsers of a spy's settings. Each error finishes a sentence that begins with the key. */
final class SpyValues {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,9}(?:\\.\\d{1,3})?) ?([kmg])(i?b)?");
    private static final long SMALLEST_LOG = 64L << 10;
    private static final long LARGEST_LOG = 1L << 30;
    private static final Duration SLOWEST_BEAT = Duration.ofMinutes(1);

    private SpyValues() {}

    static String host(String text) throws BadInput {
        if (!HostName.isValid(text)) {
            throw Values.wrong(
                    text, "must be Nova's name for the host: letters, digits, dots, dashes and underscores.");
        }
        return text;
    }

    static String layer(String text) throws BadInput {
        String name = text.toLowerCase(Locale.ROOT);
        if (name.equals(Layer.HOST) || name.equals(Layer.SPY)) {
            throw new BadInput("names a layer " + name + ", which is Tiercel's own. Choose another name.");
        }
        if (!name.matches("[a-z0-9._-]{1,63}")) {
            throw new BadInput("must name each layer in at most 63 letters, digits, dashes, dots and underscores.");
        }
        return name;
    }

    static Pattern pattern(String text) throws BadInput {
        try {
            Pattern pattern = Pattern.compile(text);
            if (pattern.matcher("").find()) {
                throw new BadInput("matches an empty command line, and so would fit any process.");
            }
            return pattern;
        } catch (PatternSyntaxException e) {
            throw new BadInput("is not a regular expression: " + e.getDescription() + ". For plain words, use text.");
        }
    }

    static Duration heartbeat(String text) throws BadInput {
        Duration every = Values.duration(text);
        if (every.compareTo(SLOWEST_BEAT) > 0) {
            throw Values.wrong(text, "must be from 100ms to 1m.");
        }
        return every;
    }

    static LogOptions.Mode mode(String text) throws BadInput {
        String word = Values.choice(
                text, Stream.of(LogOptions.Mode.values()).map(Words::of).toList());
        return LogOptions.Mode.valueOf(word.toUpperCase(Locale.ROOT));
    }

    /** As in Linux's tools, M and MiB are powers of 1024, and MB of 1000. */
    static long logSize(String text) throws BadInput {
        Matcher size = SIZE.matcher(text);
        if (size.matches()) {
            var unit = BigDecimal.valueOf("b".equalsIgnoreCase(size.group(3)) ? 1000 : 1024)
                    .pow(1 + "kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT)));
            long bytes = new BigDecimal(size.group(1)).multiply(unit).longValue();
            if (bytes >= SMALLEST_LOG && bytes <= LARGEST_LOG) {
                return bytes;
            }
        }
        throw Values.wrong(text, "must be a size from 64KiB to 1GiB, as in 64MiB.");
    }

    static InetSocketAddress listen(String text) throws BadInput {
        return PeerAddress.literal(text.replaceFirst("(?i)^localhost:", "127.0.0.1:"))
                .orElseThrow(() -> new BadInput("must be an IP address and a port, as in 0.0.0.0:9475."));
    }

    static String advertised(String text) throws BadInput {
        if (PeerAddress.parse(text).isEmpty()) {
            throw new BadInput("must be an IP address and a port that peers can reach, as in 10.0.0.5:9475.");
        }
        return text;
    }
}
