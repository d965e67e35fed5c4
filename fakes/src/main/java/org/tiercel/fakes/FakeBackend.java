package org.tiercel.fakes;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Deadline;
import org.tiercel.core.Finding;
import org.tiercel.core.Layer;
import org.tiercel.core.Operation;
import org.tiercel.core.Overview;
import org.tiercel.core.Silence;
import org.tiercel.core.repair.Control;
import org.tiercel.core.repair.Silencing;
import org.tiercel.core.repair.Steering;

/** An overview and a reconciler whose contents a test sets. */
public abstract class FakeBackend implements Overview, Steering, Silencing {
    public final List<Finding> findings = new CopyOnWriteArrayList<>();
    public final List<Layer> layers = new CopyOnWriteArrayList<>();
    public final List<Silence> silences = new CopyOnWriteArrayList<>();
    public volatile List<String> waitingFor = List.of();
    public volatile Control control = new Control(false, null);
    public volatile Hook beforeSteering = () -> {};

    public interface Hook {
        void run() throws Refusal;
    }

    protected Instant now() {
        return Instant.now();
    }

    @Override
    public Collection<Finding> findings() {
        return findings;
    }

    @Override
    public Collection<Deadline> deadlines() {
        return List.of(
                new Deadline(Operation.STOP, "powering-off", 3, null, 180, false),
                new Deadline(Operation.CREATE, "networking", 40, 2.0, 240, true));
    }

    @Override
    public Collection<Layer> layers() {
        return layers;
    }

    @Override
    public Revisions revisions() {
        return new Revisions(findings().hashCode(), layers().hashCode(), traces().hashCode());
    }

    @Override
    public CompletableFuture<Optional<String>> projectName(String projectId) {
        return CompletableFuture.completedFuture(Optional.empty());
    }

    @Override
    public Control control() throws Refusal {
        beforeSteering.run();
        return control;
    }

    @Override
    public Control pause() throws Refusal {
        control = new Control(true, control().brakedBy());
        return control;
    }

    @Override
    public Control resume() throws Refusal {
        beforeSteering.run();
        control = new Control(false, null);
        return control;
    }

    @Override
    public List<Silence> silences() throws Refusal {
        control();
        return List.copyOf(silences);
    }

    @Override
    public Silence silence(String host, @Nullable String layer, Duration length, String reason) throws Refusal {
        Instant now = now();
        var silence = new Silence("s-" + (silences().size() + 1), host, layer, reason, now, now.plus(length));
        silences.add(silence);
        return silence;
    }

    @Override
    public Silence end(String silenceId) throws Refusal {
        Silence silence = silences().stream()
                .filter(it -> it.id().equals(silenceId))
                .findAny()
                .orElseThrow(() -> new Refusal(Refusal.Why.NOT_FOUND, "no silence " + silenceId));
        silences.remove(silence);
        return silence;
    }
}
