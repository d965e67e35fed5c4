package org.tiercel.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.tiercel.core.Event;
import org.tiercel.core.ServiceId;
import org.tiercel.core.repair.Casts;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.Envelope;
import org.tiercel.rules.OperationTable;
import org.tiercel.rules.VolumeTable;

/** Shelves one bus's casts, and tells the shelf what becomes of them. For one thread at a time. */
final class CastKeeper implements Tap.Listener {
    /** A compute looks up its own record once, just before it begins to listen. */
    private static final String START_UP = "get_by_host_and_binary";

    private final CastShelf shelf;
    private final String bus;
    private final Map<ServiceId, String> workers = new HashMap<>();

    CastKeeper(CastShelf shelf, String bus) {
        this.shelf = shelf;
        this.bus = bus;
    }

    @Override
    public void heard(Broker.Delivery delivery, List<Event> events) {
        var casts = new ArrayList<Event.Cast>();
        for (Event event : events) {
            if (event instanceof Event.Cast cast) {
                casts.add(cast);
            } else if (event instanceof Event.Heartbeat beat) {
                worksAs(beat.service(), beat.worker());
            } else if (event instanceof Event.Receipt receipt) {
                worksAs(receipt.service(), receipt.worker());
                shelf.received(receipt.server().id(), receipt.requestId());
            } else if (event instanceof Event.Finish finish) {
                shelf.finished(finish.server().id(), finish.requestId(), finish.handler());
            }
        }
        if (!casts.isEmpty()) {
            keep(casts, delivery.body());
        } else if (events.isEmpty()) {
            startingCompute(delivery).ifPresent(shelf::restarted);
        }
    }

    private void keep(List<Event.Cast> casts, byte[] body) {
        Event.Cast first = casts.get(0);
        String requestId = first.requestId();
        if (requestId != null && carriesRequest(first.method())) {
            var servers =
                    casts.stream().map(cast -> cast.server().id()).distinct().toList();
            var kept = new Casts.Kept(requestId, first.method(), first.receiver(), servers, first.taskState());
            shelf.put(new CastShelf.Item(kept, bus, first.at(), body));
        }
    }

    private static boolean carriesRequest(String method) {
        return OperationTable.byCast(method).isPresent()
                || VolumeTable.find(row -> row.isOfCompute() && row.cast().equals(method))
                        .isPresent();
    }

    private void worksAs(ServiceId service, String worker) {
        String before = service.isCompute() ? workers.put(service, worker) : null;
        if (before != null && !before.equals(worker)) {
            shelf.restarted(service);
        }
    }

    /** Its first heartbeat would come seconds too late. */
    private static Optional<ServiceId> startingCompute(Broker.Delivery delivery) {
        if (!delivery.routingKey().equals("conductor") || !new String(delivery.body(), ISO_8859_1).contains(START_UP)) {
            return Optional.empty();
        }
        try {
            JsonNode call = Envelope.open(Envelope.parse(delivery.body())).path("args");
            return Optional.ofNullable(Fields.word(call.path("args").path(0)))
                    .filter(host -> call.path("objmethod").asText().equals(START_UP))
                    .map(ServiceId::compute);
        } catch (Envelope.Unreadable e) {
            return Optional.empty();
        }
    }
}
