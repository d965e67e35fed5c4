package org.tiercel.simulator.nova;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.tiercel.simulator.base.Templates;

/** One of Nova's RPC servers, across its crashes and restarts. It answers pings and reports that it lives. */
public abstract sealed class Service permits Conductor, Scheduler, Compute {
    /** How many messages oslo.messaging remembers, to drop a second copy. */
    private static final int REMEMBERED = 16;

    final World world;
    final String id;
    final String host;

    private final String binary;
    private final String queue;
    private @Nullable Life life;

    Service(World world, String binary, String host, String queue) {
        this.world = world;
        this.id = world.dice().uuid();
        this.binary = binary;
        this.host = host;
        this.queue = queue;
        recordReport();
    }

    /** Does nothing to one that runs. */
    public final void start() {
        if (life == null) {
            var started = new Life(world);
            life = started;
            prepare(started, () -> listen(started));
        }
    }

    public final void kill() {
        if (life != null) {
            life.end();
            life = null;
        }
    }

    public final void freeze() {
        running().freeze();
    }

    public final void thaw() {
        running().thaw();
    }

    /** What it does before it reads its queue. */
    void prepare(Life life, Runnable listen) {
        listen.run();
    }

    void report(Life life, Runnable done) {
        recordReport();
        done.run();
    }

    abstract void handle(Life life, Request request);

    private void recordReport() {
        world.database().services().report(id, binary, host);
    }

    private Life running() {
        if (life == null) {
            throw new IllegalStateException(binary + " on " + host + " is not running");
        }
        return life;
    }

    private void listen(Life life) {
        var recent = new ArrayDeque<String>();
        world.oslo().declare(queue);
        life.consume(queue, message -> {
            if (isNew(message.path("_unique_id").textValue(), recent)) {
                dispatch(life, new Request(world.oslo(), message));
            }
        });
        reportAfter(life, world.tuning().reportInterval().dividedBy(2));
    }

    private static boolean isNew(@Nullable String uniqueId, Deque<String> recent) {
        if (uniqueId == null) {
            return true;
        }
        if (recent.contains(uniqueId)) {
            return false;
        }
        recent.addLast(uniqueId);
        if (recent.size() > REMEMBERED) {
            recent.removeFirst();
        }
        return true;
    }

    private void dispatch(Life life, Request request) {
        try {
            if (request.method().equals("ping")
                    && request.message().path("namespace").asText().equals("baseapi")) {
                request.answer(pong(request.arguments()));
            } else {
                handle(life, request);
            }
        } catch (RemoteError error) {
            request.fail(error);
        }
    }

    private JsonNode pong(JsonNode arguments) {
        if (!arguments.has("arg")) {
            throw new RemoteError("TypeError", "ping() missing 1 required positional argument: 'arg'");
        }
        return Templates.object().put("service", binary.replace("nova-", "")).set("arg", arguments.get("arg"));
    }

    private void reportAfter(Life life, Duration delay) {
        life.after(
                delay, () -> report(life, () -> reportAfter(life, world.tuning().reportInterval())));
    }
}
