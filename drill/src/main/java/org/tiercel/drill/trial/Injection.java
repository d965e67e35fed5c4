package org.tiercel.drill.trial;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.core.Daemons;
import org.tiercel.core.Words;
import org.tiercel.drill.plan.Plan;
import org.tiercel.drill.provider.Hook;
import org.tiercel.drill.provider.Provider;
import org.tiercel.drill.wire.Flow;
import org.tiercel.drill.wire.Message;
import org.tiercel.drill.wire.Place;
import org.tiercel.drill.wire.Service;
import org.tiercel.drill.wire.Trap;
import org.tiercel.drill.wire.Wiretap;

/** One plan's fault: done while its message waits, checked to have landed, and undone when its time is up. */
final class Injection implements Trap {
    private static final Logger LOG = LoggerFactory.getLogger(Injection.class);

    private final Plan plan;
    private final Provider provider;
    private final Wiretap wiretap;
    private final Journal journal;
    private final CountDownLatch hurry = new CountDownLatch(1);
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();

    volatile @Nullable Flow flow;
    volatile @Nullable Instant injectedAt;
    volatile @Nullable Instant undoneAt;
    volatile List<Service> victims = List.of();

    /** Why it did not land. */
    volatile @Nullable String missed = "the request never sent that message";

    private volatile @Nullable IOException stuck;

    Injection(Plan plan, Provider provider, Wiretap wiretap, Journal journal) {
        this.plan = plan;
        this.provider = provider;
        this.wiretap = wiretap;
        this.journal = journal;
    }

    @Override
    public boolean awaits(Place place, Message.Stage stage) {
        return stage == plan.fault().stage && place.equals(plan.place());
    }

    @Override
    public Fate spring(Message message) {
        Service victim = switch (plan.fault().party) {
            case SENDER -> message.sender;
            case RECEIVER -> message.receiver().orElse(null);
            case BROKER -> message.via;
        };
        if (victim == null) {
            missed = "the provider could not tell who received the message";
            over.complete(true);
            return Fate.PASS;
        }
        victims = List.of(victim);
        injectedAt = Instant.now();
        missed = null;
        Fate fate = Fate.PASS;
        try {
            fate = inject(message, victim);
        } catch (IOException | RuntimeException e) {
            // What a hook printed may hold a secret, and is not stored.
            missed = String.valueOf(e.getMessage()).replaceFirst("(?s): .*", "");
            LOG.warn("A fault did not land. {}", Words.printable(String.valueOf(e.getMessage())));
        }
        Daemons.thread("undoing a fault", () -> undoInTime(victim)).start();
        return fate;
    }

    private Fate inject(Message message, Service victim) throws IOException {
        Optional<Journal.Remedy> remedy = remedy(victim);
        if (remedy.isPresent()) {
            journal.owes(remedy.get());
        }
        switch (plan.fault().harm) {
            case CRASH -> {
                String before = provider.run(Hook.STATE, victim);
                provider.run(Hook.CRASH, victim);
                // Something may have started it again already.
                if (provider.run(Hook.STATE, victim).equals(before)) {
                    throw new IOException(victim.name() + " is as it was before the crash");
                }
                requireNonNull(flow).crashed(victim);
                return Fate.CUT;
            }
            case FREEZE -> {
                provider.run(Hook.FREEZE, victim);
                if (!provider.run(Hook.STATE, victim).startsWith("frozen")) {
                    throw new IOException(victim.name() + " is not frozen");
                }
            }
            case PARTITION -> {
                // On the bus the two meet only at the broker, so the receiver is cut off from that.
                Service cutOff = message.place.kind().isOnTheBus() ? victim : message.sender;
                victims = List.of(cutOff, message.via);
                wiretap.partition(cutOff, message.via);
            }
            case HANG -> provider.run(Hook.HANG, victim);
            case LOSS -> {
                victims = List.of();
                return Fate.LOSE;
            }
        }
        return Fate.PASS;
    }

    private Optional<Journal.Remedy> remedy(Service victim) {
        return switch (plan.fault().harm) {
            case CRASH -> Optional.of(new Journal.Remedy(Hook.START, victim));
            case FREEZE -> Optional.of(new Journal.Remedy(Hook.THAW, victim));
            case HANG -> Optional.of(new Journal.Remedy(Hook.UNHANG, victim));
            case PARTITION, LOSS -> Optional.empty();
        };
    }

    private void undoInTime(Service victim) {
        try {
            var unused = hurry.await(missed == null ? plan.seconds() : 0, TimeUnit.SECONDS);
            wiretap.heal();
            Journal.Remedy remedy = remedy(victim).orElse(null);
            if (remedy != null && provider.offers(remedy.hook())) {
                String said = provider.run(remedy.hook(), victim);
                if (remedy.hook() == Hook.UNHANG && !said.matches("[1-9]\\d*")) {
                    missed = "the request made no call to the hypervisor while it hung";
                }
            }
            if (remedy != null) {
                journal.paid(remedy);
            }
        } catch (IOException e) {
            stuck = e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            undoneAt = Instant.now();
            over.complete(true);
        }
    }

    /** Returns once the fault is undone, or can no longer be done. An interrupt is kept for later. */
    void end() throws IOException {
        hurry.countDown();
        if (!requireNonNull(flow).disarm()) {
            over.join();
        }
        if (stuck != null) {
            throw new IOException("A fault could not be undone. " + stuck.getMessage(), stuck);
        }
    }
}
