package org.tiercel.app.service;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Follower;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.Outlet;
import org.tiercel.bus.Publisher;
import org.tiercel.bus.Topic;
import org.tiercel.core.Trail;
import org.tiercel.core.Worker;

/** The audit trail in its topic, with the latest entries at hand. */
final class KafkaTrail implements Trail, AutoCloseable {
    private static final int MOST = 50_000;

    private final Outlet<Trail.Entry> outlet;
    private final Map<String, Trail.Entry> entries = new LinkedHashMap<>();
    private final BlockingDeque<Trail.Entry> unstored = new LinkedBlockingDeque<>(MOST);
    private final Worker storing;
    private @Nullable Follower follower;

    KafkaTrail(Publisher publisher) {
        outlet = publisher.to(Topic.TRAIL, Trail.Entry::id);
        storing = Worker.start("storing the audit trail", Duration.ZERO, () -> {
            Trail.Entry next = unstored.take();
            try {
                outlet.publish(List.of(next));
            } catch (IOException e) {
                unstored.addFirst(next);
                throw e;
            }
        });
    }

    @Override
    public void note(Trail.Entry entry) {
        accept(entry);
        unstored.add(entry);
    }

    void follow(Kafka kafka) {
        follower = new Follower(kafka, Topic.TRAIL, Follower.From.BEGINNING, (id, entry) -> {
            if (entry != null) {
                accept(entry);
            }
        });
    }

    @Override
    public void write(Trail.Entry entry) throws IOException, InterruptedException {
        outlet.publish(List.of(entry));
        accept(entry);
    }

    /** The topic can give an entry's first record after its second is at hand. */
    private synchronized void accept(Trail.Entry entry) {
        entries.merge(entry.id(), entry, (old, next) -> next.summary().isEmpty() ? old : next);
        if (entries.size() > MOST) {
            entries.remove(entries.keySet().iterator().next());
        }
    }

    @Override
    public synchronized Collection<Trail.Entry> entries() {
        return List.copyOf(entries.values());
    }

    @Override
    public void close() {
        storing.close();
        if (follower != null) {
            follower.close();
        }
    }
}
