package org.tiercel.app.spy;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.Marker;
import org.apache.logging.log4j.message.Message;
import org.apache.logging.log4j.message.MessageFactory;
import org.apache.logging.log4j.simple.SimpleLogger;
import org.apache.logging.log4j.simple.SimpleLoggerContext;
import org.apache.logging.log4j.spi.ExtendedLogger;
import org.apache.logging.log4j.spi.LoggerContext;
import org.apache.logging.log4j.spi.LoggerContextFactory;
import org.apache.logging.log4j.util.PropertiesUtil;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;

/**
 * Writes the same lines as {@code log4j2.properties} does, without Log4j's core and its 5 MB of memory. The launcher
 * names it for a spy.
 */
public final class PlainLogging implements LoggerContextFactory {
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private final Map<String, ExtendedLogger> loggers = new ConcurrentHashMap<>();
    private final LoggerContext context = new SimpleLoggerContext() {
        @Override
        public ExtendedLogger getLogger(String name, @Nullable MessageFactory unused) {
            return loggers.computeIfAbsent(name, Lines::new);
        }
    };

    private static final class Lines extends SimpleLogger {
        private static final long serialVersionUID = 1L;

        Lines(String name) {
            super(
                    name,
                    level(name, requireNonNullElse(System.getenv("TIERCEL_LOG"), "")),
                    false,
                    false,
                    false,
                    false,
                    null,
                    null,
                    PropertiesUtil.getProperties(),
                    System.err);
        }

        @Override
        public void logMessage(
                String caller, Level level, @Nullable Marker marker, Message message, @Nullable Throwable failure) {
            System.err.println(line(Instant.now(), level, message.getFormattedMessage(), failure));
        }
    }

    /** Kafka logs an error at each refused login, where the spy says it once a minute. */
    static Level level(String logger, String wanted) {
        String word = wanted.toLowerCase(Locale.ROOT);
        if (!logger.startsWith("org.tiercel.")) {
            return word.equals("debug") ? Level.WARN : Level.OFF;
        }
        return switch (word) {
            case "debug" -> Level.DEBUG;
            case "warn", "warning" -> Level.WARN;
            case "error" -> Level.ERROR;
            default -> Level.INFO;
        };
    }

    static String line(Instant at, Level level, String message, @Nullable Throwable failure) {
        return "%s %-5s %s%s"
                .formatted(
                        TIME.format(at),
                        level,
                        Words.printable(message),
                        failure == null ? "" : ": " + Words.cause(failure));
    }

    @Override
    public LoggerContext getContext(
            String caller, @Nullable ClassLoader loader, @Nullable Object external, boolean current) {
        return context;
    }

    @Override
    public LoggerContext getContext(
            String caller,
            @Nullable ClassLoader loader,
            @Nullable Object external,
            boolean current,
            @Nullable URI configuration,
            @Nullable String name) {
        return context;
    }

    @Override
    public void removeContext(LoggerContext unused) {}
}
