package org.tiercel.spy.watch;

import java.util.List;
import org.tiercel.core.spy.Outcome;
import org.tiercel.core.spy.Watched;

/**
 * The spy's eyes and hands on its host. Safe for many threads.
 *
 * <p>It tells its listener of each change in order, one at a time, and only after {@link #layers} shows the change.
 */
public interface Watcher extends AutoCloseable {
    List<Watched> layers();

    /** The servers whose guests run. */
    List<String> guests();

    /** Their processes. One server can have two for a while. */
    List<Guest> guestProcesses();

    /** Returns when the layer has been told to start again, or has not been. */
    Outcome restart(String layer, String process) throws InterruptedException;

    boolean mayEndGuests();

    /** Returns when the server's guest has exited, or will not. */
    Outcome endGuest(String serverId) throws InterruptedException;

    @Override
    void close();
}
