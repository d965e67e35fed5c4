package org.tiercel.lab.cluster;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.tiercel.bus.Json;

/** Kills the leader again and again: first with no spy, and then with one that watches every member. */
public final class TakeoverBenchmark {
    private final Site site;
    private final Map<String, List<Double>> samples = new LinkedHashMap<>();

    private TakeoverBenchmark(Site site) {
        this.site = site;
    }

    /** @param arguments a folder, the bus's URL, clouds.yaml, and the numbers of kills without and with a spy */
    public static void main(String[] arguments) throws Exception {
        try (var site = new Site(Path.of(arguments[0]))) {
            site.start(arguments[1], Map.of("OS_CLIENT_CONFIG_FILE", arguments[2]), "repairs: {default: off}");
            var benchmark = new TakeoverBenchmark(site);
            for (int i = 0; i < Integer.parseInt(arguments[3]); i++) {
                benchmark.killTheLeader("baseline");
            }
            benchmark.startSpy();
            for (int i = 0; i < Integer.parseInt(arguments[4]); i++) {
                benchmark.awaitSpy();
                benchmark.killTheLeader("figure");
            }
            System.out.println(Json.MAPPER.writeValueAsString(benchmark.samples));
        }
    }

    private void startSpy() throws Exception {
        var arguments = new ArrayList<>(List.of("spy", "--host", "ops", "--url", site.url(site.members.get(0))));
        site.members.forEach(member -> arguments.addAll(List.of("--watch", member + "=" + member + ".yaml")));
        String home = site.members.get(0).folder().toString();
        site.tiercel("spy", Map.of("HOME", home, "XDG_STATE_HOME", home), arguments.toArray(String[]::new))
                .start();
    }

    private void awaitSpy() throws Exception {
        site.await(
                "the spy to see every member",
                () -> site.read(site.leader(), "layers?state=up")
                                .path("items")
                                .valueStream()
                                .filter(layer -> layer.path("name").asText().startsWith("ops-"))
                                .count()
                        == site.members.size());
    }

    private void killTheLeader(String name) throws Exception {
        Machine leader = site.leader();
        var standbys = site.membersBut(leader);
        long killed = System.nanoTime();
        leader.kill();
        while (site.leaderAmong(standbys).isEmpty()) {
            if (System.nanoTime() - killed > 60e9) {
                throw new AssertionError("No standby took over");
            }
            Thread.sleep(10);
        }
        note(name, killed);
        site.awaitReady(standbys);
        note(name + "_ready", killed);
        leader.start();
        site.awaitReady(site.members);
    }

    private void note(String name, long since) {
        double seconds = (System.nanoTime() - since) / 1e9;
        System.err.printf("%s: %.3f s%n", name, seconds);
        samples.computeIfAbsent(name, unused -> new ArrayList<>()).add(seconds);
    }
}
