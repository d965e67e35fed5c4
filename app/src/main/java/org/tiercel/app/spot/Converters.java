package org.tiercel.app.spot;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import org.tiercel.app.settings.SpotSettings;
import org.tiercel.core.BadInput;
import org.tiercel.core.Durations;
import org.tiercel.core.Words;
import org.tiercel.spot.history.Moments;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Read the options of the spot commands as the settings and the price files are read. */
public final class Converters {
    private Converters() {}

    private abstract static class Strict<T> implements ITypeConverter<T> {
        abstract T read(String text) throws BadInput;

        @Override
        public final T convert(String text) {
            try {
                return read(text.strip());
            } catch (BadInput e) {
                String cause = e.getMessage();
                throw new TypeConversionException(
                        Words.printable(cause.matches("(is|must|needs) .*") ? "it " + cause : cause));
            }
        }
    }

    public static final class Amount extends Strict<BigDecimal> {
        @Override
        BigDecimal read(String text) throws BadInput {
            return SpotSettings.amount(text);
        }
    }

    static final class Cap extends Strict<Double> {
        @Override
        Double read(String text) throws BadInput {
            return SpotSettings.cap(text);
        }
    }

    public static final class Time extends Strict<Instant> {
        @Override
        Instant read(String text) throws BadInput {
            return new Moments(null).parse(text);
        }
    }

    /** May be zero. */
    static final class Length extends Strict<Duration> {
        @Override
        Duration read(String text) throws BadInput {
            return text.matches("0 ?[smh]?") ? Duration.ZERO : Durations.parse(text, Duration.ofDays(365));
        }
    }
}
