package org.tiercel.simulator.broker;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.tiercel.oslo.Broker;
import org.tiercel.simulator.base.Loop;

/** The simulated cloud's bus, as clients on other threads see it. */
public final class MemoryBroker implements Broker {
    private final Loop loop;
    private final Router router;
    private final Bounds bounds;
    private final Set<MemorySession> sessions = new HashSet<>();

    /** @param bounds of the queues that sessions declare */
    public MemoryBroker(Loop loop, Router router, Bounds bounds) {
        this.loop = loop;
        this.router = router;
        this.bounds = bounds;
    }

    @Override
    public String name() {
        return "simulator/";
    }

    @Override
    public Session open() throws IOException {
        var session = new MemorySession(loop, router, bounds, sessions::remove);
        session.ask(() -> sessions.add(session));
        return session;
    }

    /** Ends every session, as a failed network would. Queues and their messages stay. */
    public void cutConnections() {
        loop.run(() -> List.copyOf(sessions).forEach(MemorySession::end));
    }
}
