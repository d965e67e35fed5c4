package org.tiercel.app.service;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.tiercel.core.Daemons;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.OpenStack;

/** Asks Keystone for projects' names on a thread of its own, and remembers its answers and refusals for a while. */
final class ProjectNames implements AutoCloseable {
    private static final int MOST = 10_000;
    private static final int MOST_WAITING = 200;
    private static final Duration KEEP_NAME = Duration.ofHours(1);
    private static final Duration KEEP_REFUSAL = Duration.ofMinutes(5);

    private record Answer(CompletableFuture<Optional<String>> name, Instant askedAt) {
        boolean isStale(Instant now) {
            return name.isDone() && now.isAfter(askedAt.plus(name.join().isPresent() ? KEEP_NAME : KEEP_REFUSAL));
        }
    }

    private final OpenStack cloud;
    private final Map<String, Answer> answers = new LinkedHashMap<>();
    private final Semaphore room = new Semaphore(MOST_WAITING);
    private final ExecutorService asker = Executors.newSingleThreadExecutor(Daemons.named("project-names"));

    ProjectNames(OpenStack cloud) {
        this.cloud = cloud;
    }

    synchronized CompletableFuture<Optional<String>> of(String id) {
        Instant now = Instant.now();
        Answer answer = answers.get(id);
        if ((answer == null || answer.isStale(now)) && !asker.isShutdown() && room.tryAcquire()) {
            answer = new Answer(CompletableFuture.supplyAsync(() -> ask(id), asker), now);
            answers.put(id, answer);
            if (answers.size() > MOST) {
                answers.remove(answers.keySet().iterator().next());
            }
        }
        return answer == null
                ? CompletableFuture.completedFuture(Optional.empty())
                : answer.name().copy();
    }

    private Optional<String> ask(String id) {
        try {
            return cloud.projectName(id);
        } catch (CloudException | RuntimeException e) {
            return Optional.empty(); // A name is a courtesy: the id is shown instead.
        } finally {
            room.release();
        }
    }

    @Override
    public synchronized void close() {
        asker.shutdownNow();
    }
}
