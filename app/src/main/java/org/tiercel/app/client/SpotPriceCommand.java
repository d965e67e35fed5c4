package org.tiercel.app.client;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.client.ClientError.Why;
import org.tiercel.app.spot.Converters;
import org.tiercel.core.Words;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.SpotServer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "price", description = "Set a flavor's price. With no FLAVOR, list the prices.")
public final class SpotPriceCommand extends ClientCommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "FLAVOR", description = "Its name, as the settings spell it.")
    private @Nullable String flavor;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "PRICE",
            converter = Converters.Amount.class,
            description = "For an hour.")
    private @Nullable BigDecimal price;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask, even if servers will be stopped.")
    private boolean yes;

    @Override
    int run(ApiClient api) throws ClientError, InterruptedException {
        if (flavor != null && price != null) {
            set(api, flavor, price);
        } else if (flavor != null) {
            throw new ClientError(Why.WRONG_USE, "give the price too, as in 'tiercel spot price small 0.081'.");
        } else if (json) {
            printJsonList(api.spotPrices());
        } else {
            SpotShowCommand.print(this, api.spotPrices());
        }
        return Exit.SUCCESS;
    }

    private void set(ApiClient api, String name, BigDecimal next) throws ClientError, InterruptedException {
        boolean settable = api.spotPrices().stream()
                .anyMatch(known -> known.flavor().equals(name)
                        && known.source() == Price.Source.API
                        && known.tariff().allows(next));
        List<SpotServer> running = api.spotServers(Map.of()).stream()
                .filter(server -> server.flavor().equals(name) && server.state() != SpotServer.State.NOT_RUNNING)
                .toList();
        long stopped = running.stream()
                .filter(server -> server.stop() == null
                        && server.stopPrice() != null
                        && server.stopPrice().compareTo(next) <= 0)
                .count();
        if (settable && stopped > 0 && !yes) {
            confirm(System.in, "That reaches the stop price of " + Words.count(stopped, "server") + ".", "changed");
        }
        Price set = api.setPrice(name, next);
        if (json) {
            printJson(set);
            return;
        }
        long outbid = running.stream()
                .filter(server -> server.bid() != null && server.bid().compareTo(next) < 0)
                .count();
        say("The price of %s is %s, which outbids %s."
                .formatted(name, set.price().toPlainString(), Words.count(outbid, "running server")));
        suggest("spot show", "see the caps");
    }
}
