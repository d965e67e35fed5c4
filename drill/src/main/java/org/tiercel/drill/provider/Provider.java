package org.tiercel.drill.provider;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.tiercel.drill.wire.Service;

/** The way to a cloud's machines. */
public interface Provider {
    String SERVICE = "SERVICE";
    String HOST = "HOST";
    String SERVER = "SERVER";

    /** @return what it printed */
    String run(Hook hook, Map<String, String> values) throws IOException;

    /** The name of the service that has this end of a connection to a proxy. */
    Optional<String> who(InetSocketAddress caller, InetSocketAddress tap) throws IOException;

    boolean offers(Hook hook);

    default String run(Hook hook, Service service) throws IOException {
        return run(hook, Map.of(SERVICE, service.name(), HOST, service.host(), "PROGRAM", service.program()));
    }

    /** Those on which the server's guest runs. */
    default List<String> hostsRunning(String serverId) throws IOException {
        return run(Hook.GUESTS, Map.of())
                .lines()
                .map(line -> line.strip().split("\\s+", -1))
                .filter(words -> words.length > 1 && words[1].equals(serverId))
                .map(words -> words[0])
                .sorted()
                .toList();
    }
}
