package org.tiercel.spot;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.spot.Price;
import org.tiercel.core.spot.SpotServer;
import org.tiercel.core.spot.Tariff;

/** Works out each server's cap from its bid and the price, has it applied, and records how the server stands. */
record Market(Caps caps, Book book, Teller teller) {
    static final String UNSURE = "Nova has not vouched for it lately, so it is neither capped nor metered";

    /** A server with its flavor's price, and the cap that they call for. */
    private record Aim(Sighting seen, @Nullable Price price, double target) {}

    void round(Roster.View view, Map<String, Price> prices, Instant now) throws IOException, InterruptedException {
        List<Aim> aims = view.sightings().stream()
                .map(seen -> aim(seen, prices.get(seen.server().flavor())))
                .toList();
        var targets = new HashMap<String, Map<String, Caps.Limit>>();
        for (Aim aim : aims) {
            Listed server = aim.seen().server();
            if (server.runs() && server.host() != null) {
                targets.computeIfAbsent(server.host(), host -> new HashMap<>())
                        .put(server.id(), new Caps.Limit(aim.target(), server.vcpus()));
            }
        }
        caps.steer(targets, hostsOf(view.awaited()), now);

        var servers = new ArrayList<SpotServer>();
        for (Aim aim : aims) {
            Listed server = aim.seen().server();
            if (server.hasBid()) {
                servers.add(describe(aim.seen(), aim.price(), aim.target()));
            } else {
                book.end(server.id(), now);
            }
        }
        view.abandoned().stream()
                .flatMap(id -> book.get(id).stream())
                .forEach(last -> servers.add(last.doubted(caps.inForce(last.host(), last.id()), UNSURE)));
        book.save(servers, now);
    }

    /** An order names all of a host's caps, so it would lift those of servers that have not been read yet. */
    private Set<String> hostsOf(Set<String> awaited) {
        return awaited.stream()
                .flatMap(id -> book.get(id).map(SpotServer::host).stream())
                .collect(Collectors.toSet());
    }

    /** A cap slows all of QEMU's threads, and would slow a live migration with them. */
    private static Aim aim(Sighting seen, @Nullable Price price) {
        BigDecimal bid = seen.bid().amount();
        Listed server = seen.server();
        double target =
                bid == null || price == null || !seen.isSure() || !server.runs() || "migrating".equals(server.task())
                        ? Tariff.FULL
                        : price.tariff().cap(bid, price.price());
        return new Aim(seen, price, target);
    }

    private SpotServer describe(Sighting seen, @Nullable Price price, double target) {
        Listed server = seen.server();
        double cap = caps.inForce(server.host(), server.id());
        SpotServer.State state;
        if (seen.bid().amount() == null) {
            state = SpotServer.State.BAD_BID;
        } else if (!server.runs()) {
            state = SpotServer.State.NOT_RUNNING;
        } else {
            state = cap < Tariff.FULL ? SpotServer.State.CAPPED : SpotServer.State.FULL_SPEED;
        }
        return new SpotServer(
                server.id(),
                server.name(),
                server.projectId(),
                server.flavor(),
                server.vcpus(),
                server.host(),
                state,
                seen.bid().amount(),
                seen.bid().stopPrice(),
                price == null ? null : price.price(),
                cap,
                target,
                note(seen, caps.has(server.host(), server.id(), target)),
                null);
    }

    private String note(Sighting seen, boolean onTarget) {
        Listed server = seen.server();
        if (seen.bid().amount() == null) {
            return seen.bid().flaw();
        }
        if (!onTarget) {
            return caps.obstacle(server.host(), server.id());
        }
        if (!seen.isSure()) {
            return UNSURE;
        }
        return seen.bid().flaw().isEmpty()
                ? teller.trouble(server.id())
                : seen.bid().flaw();
    }
}
