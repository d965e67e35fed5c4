package org.tiercel.app.client;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.core.Words;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Stop;
import org.tiercel.core.spot.Tariff;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "show", description = "Show the prices, and each server that has a bid. With --json, only the servers.")
public final class SpotShowCommand extends ClientCommand {
    @Option(names = "--project", paramLabel = "ID", description = "Only the servers of this project.")
    private @Nullable String project;

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        List<SpotServer> servers = api.spotServers(project == null ? Map.of() : Map.of("project", project));
        if (json) {
            printJsonList(servers);
            return Exit.SUCCESS;
        }
        List<Price> prices = api.spotPrices();
        print(this, prices);
        if (!servers.isEmpty()) {
            out().println();
            table(servers).print(out());
        } else if (!prices.isEmpty() && project != null) {
            out().println();
            say("No server of that project has a bid. --project takes an id, and not a name.");
        } else if (!prices.isEmpty()) {
            out().println();
            say(
                    "No server has a bid that Tiercel has seen yet. An owner bids with: openstack server set --property tiercel:bid=PRICE SERVER");
        }
        return Exit.SUCCESS;
    }

    static void print(ClientCommand command, List<Price> prices) {
        if (prices.isEmpty()) {
            command.say("Spot servers are off. Give a flavor a range of prices under spot.flavors in the settings.");
            return;
        }
        var table = Table.headed("FLAVOR", "PRICE", "RANGE", "FLOOR", "SOURCE", "SET");
        for (Price price : prices) {
            Instant since = price.since();
            table.row(
                    price.flavor(),
                    amount(price.price()),
                    price.tariff().range(),
                    Tariff.percent(price.tariff().minCap()) + "%",
                    Words.of(price.source()),
                    since == null ? "never" : Phrases.age(since, Instant.now()) + " ago");
        }
        table.print(command.out());
    }

    private static Table table(List<SpotServer> servers) {
        var table = Table.headed("SERVER", "ID", "FLAVOR", "HOST", "BID", "STOP AT", "CAP", "STATE", "NOTE");
        servers.stream()
                .sorted(Comparator.comparingDouble(SpotServer::cap).thenComparing(SpotServer::name))
                .forEach(server -> table.row(
                        Words.shorten(server.name(), 40),
                        server.id(),
                        Words.shorten(server.flavor(), 30),
                        requireNonNullElse(server.host(), "-"),
                        amount(server.bid()),
                        amount(server.stopPrice()),
                        Tariff.percent(server.cap()) + "%",
                        Words.of(server.state()),
                        note(server)));
        return table;
    }

    private static String note(SpotServer server) {
        Stop stop = server.stop();
        if (server.cap() != server.targetCap()) {
            return ("should be at " + Tariff.percent(server.targetCap()) + "%: " + server.note())
                    .replaceFirst(": $", "");
        }
        return stop == null
                ? server.note()
                : ("at its stop price: " + Words.of(stop.stage()) + ": " + stop.note()).replaceFirst(": $", "");
    }

    private static String amount(@Nullable BigDecimal amount) {
        return amount == null ? "-" : amount.toPlainString();
    }
}
