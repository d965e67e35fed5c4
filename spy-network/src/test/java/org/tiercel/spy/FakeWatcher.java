package org.tiercel.spy;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Watched;
import org.tiercel.spy.watch.Guest;
import org.tiercel.spy.watch.Watcher;

/** Layers that a test sets, and a list of the restarts that were asked for. */
public final class FakeWatcher implements Watcher {
    public final List<String> restarted = new CopyOnWriteArrayList<>();
    public final List<String> ended = new CopyOnWriteArrayList<>();
    public volatile boolean mayEndGuests;
    public volatile List<Watched> layers = List.of();
    public volatile Runnable onLook = () -> {};

    @Override
    public List<Watched> layers() {
        List<Watched> seen = layers;
        onLook.run();
        return seen;
    }

    @Override
    public List<String> guests() {
        return List.of("server-1", "server-2");
    }

    @Override
    public List<Guest> guestProcesses() {
        return List.of();
    }

    @Override
    public Outcome restart(String layer, String process) {
        restarted.add(layer + " " + process);
        return new Outcome(Outcome.Result.DONE, "restarted");
    }

    @Override
    public void close() {}

    @Override
    public boolean mayEndGuests() {
        return mayEndGuests;
    }

    @Override
    public Outcome endGuest(String serverId) {
        ended.add(serverId);
        return new Outcome(Outcome.Result.DONE, "ended");
    }
}
