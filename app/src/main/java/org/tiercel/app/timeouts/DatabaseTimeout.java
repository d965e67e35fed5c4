package org.tiercel.app.timeouts;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.BadInput;
import org.tiercel.rules.timeouts.Reading;
import org.tiercel.rules.timeouts.Setting;

/** Finds MySQL's {@code read_timeout}, which is a parameter of the driver and not an option of oslo.db. */
final class DatabaseTimeout {
    private static final String NAME = "read_timeout=";

    /** Parameters that can be printed again; any other may be a secret. */
    private static final Pattern HARMLESS = Pattern.compile(
            "charset=(utf8\\w{0,3}|latin1)|(connect_timeout|write_timeout|binary_prefix|use_unicode)=\\w{1,5}");

    /** The drivers that are known to take it. SQLAlchemy hands it to mysqlconnector as a string. */
    private static final Pattern DRIVERS = Pattern.compile("(mysql|mariadb)(\\+(pymysql|mysqldb|mariadbconnector))?:");

    private DatabaseTimeout() {}

    /** Empty where there is no such database. */
    static Optional<Reading> read(Setting setting, Options options, SettingValues values) throws BadInput {
        IniFile.Entry connection = options.connection(setting.section()).orElse(null);
        if (connection == null) {
            return Optional.empty();
        }
        String url = values.text(connection);
        if (!DRIVERS.matcher(url).lookingAt()) {
            return Optional.empty();
        }
        // A password may hold a question mark.
        int query = url.indexOf('?', url.indexOf('@') + 1);
        List<String> inUrl = timeouts(query < 0 ? "" : url.substring(query + 1));
        IniFile.Entry parameters =
                options.find(setting.section(), setting.key()).orElse(null);
        String extra = parameters == null ? "" : values.text(parameters);
        List<String> all =
                Stream.concat(inUrl.stream(), timeouts(extra).stream()).toList();
        if (all.isEmpty()) {
            return Optional.of(
                    parameters == null
                            ? new Reading(setting, null, connection.file(), connection.line(), false, NAME)
                            : new Reading(
                                    setting, null, parameters.file(), parameters.line(), false, prefix(parameters)));
        }
        IniFile.Entry source = inUrl.isEmpty() ? requireNonNull(parameters) : connection;
        if (all.size() > 1) {
            throw new BadInput(source.place() + ": read_timeout is given twice, in connection or connection_parameters,"
                    + " and OpenStack then cannot open the database. Keep one.");
        }
        if (!all.get(0).matches("0{0,9}[1-9]\\d{0,8}")) {
            throw new BadInput(source.place() + ": read_timeout must be a whole number of seconds, above zero.");
        }
        return Optional.of(new Reading(setting, Double.valueOf(all.get(0)), source.file(), source.line(), false, null));
    }

    private static List<String> timeouts(String query) {
        return parameters(query)
                .filter(parameter -> parameter.startsWith(NAME) && !parameter.equals(NAME))
                .map(parameter -> parameter.substring(NAME.length()))
                .toList();
    }

    private static @Nullable String prefix(IniFile.Entry entry) {
        if (entry.value().isEmpty()) {
            return NAME;
        }
        return parameters(entry.value()).allMatch(HARMLESS.asMatchPredicate()) ? entry.value() + "&" + NAME : null;
    }

    private static Stream<String> parameters(String query) {
        return Arrays.stream(query.split("&", -1));
    }
}
