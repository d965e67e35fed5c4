package org.tiercel.stacks;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.curator.framework.CuratorFramework;
import org.jspecify.annotations.Nullable;
import org.tiercel.bus.Outlet;
import org.tiercel.bus.Reporter;
import org.tiercel.core.BadInput;
import org.tiercel.core.Finding;
import org.tiercel.core.FindingChange;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.stack.Guests;
import org.tiercel.core.stack.StackPlan;
import org.tiercel.core.stack.StackView;
import org.tiercel.core.stack.Stacks;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.stacks.template.Template;
import org.tiercel.stacks.template.TemplateReader;

/** Plans, stores and builds stacks, while this Tiercel holds the lease. */
public final class StackService implements Stacks {
    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w-]{0,62}");

    /**
     * What the rest of Tiercel gives.
     *
     * @param epoch of the lease; 0 while it is not held
     * @param openFindings empty until they and the topology log have been read to their present ends; may block
     * @param gateway as guests reach it; null where there is none
     */
    public record Means(
            PlainCalls cloud,
            CuratorFramework zookeeper,
            Vault vault,
            TopologyLog log,
            Outlet<FindingChange> findings,
            Supplier<Optional<List<Finding>>> openFindings,
            LongSupplier epoch,
            @Nullable URI gateway,
            Executor executor,
            InstantSource clock) {}

    private interface Work<T> {
        T run() throws BadInput, CloudException, Refusal;
    }

    private final Means means;
    private final TopologyLog log;
    private final Observed observed;
    private final Tally tally;
    private final Passes passes;
    private final Planner planner;
    private final Orchestrator orchestrator;
    private volatile long term;
    private @Nullable Reporter reporter;
    private @Nullable Shown shown;

    public StackService(Means means) {
        this.means = means;
        log = means.log();
        observed = new Observed(means.zookeeper(), means.vault());
        tally = new Tally(log, observed);
        passes = new Passes(means.vault(), means.gateway());
        planner = new Planner(means.cloud(), log, tally, observed, passes, means.clock());
        orchestrator = new Orchestrator(
                new Builder(means.cloud(), observed, passes, this::isReady, means.clock()), means.executor());
    }

    public Guests guests() {
        return new Gateway(log, observed, passes, this::isReady, means.clock());
    }

    /** Call it several times a second, from one thread. */
    public void round() throws Exception {
        long epoch = means.epoch().getAsLong();
        if (!isReady()) {
            if (epoch == 0 || !orchestrator.isIdle()) {
                return;
            }
            var open = means.openFindings().get();
            if (open.isEmpty()) {
                return;
            }
            if (epoch != term) {
                log.dropDoubt();
            }
            observed.load(epoch);
            reporter = new Reporter(
                    means.findings(),
                    Finding.Kind.STACK_FAULT,
                    "it is over, or the stack has been revised",
                    open.get());
            term = epoch;
        }
        var troubles = new ArrayList<Finding>();
        for (Revision revision : log.all()) {
            if (tally.begin(revision)) {
                observed.tidy(revision);
            }
        }
        List<Revision> revisions = existing();
        orchestrator.keepOnly(revisions);
        for (Revision revision : revisions) {
            if (tally.begin(revision)) {
                orchestrator.round(revision);
            }
            troubles.addAll(Troubles.of(standing(revision), means.clock().instant()));
        }
        requireNonNull(reporter).report(troubles, means.clock().instant());
    }

    private boolean isReady() {
        return term != 0 && term == means.epoch().getAsLong() && observed.isLoaded();
    }

    @Override
    public StackPlan plan(String name, Stacks.Source source) throws Refusal {
        return attempt(name, () -> {
            long length = log.length();
            var planned = planner.plan(name, TemplateReader.read(name, source).template(), own(name));
            shown = new Shown(source, planned, length, means.clock().instant());
            return planned.plan();
        });
    }

    @Override
    public StackView up(String name, Stacks.Source source, Set<String> consent) throws Refusal {
        return attempt(name, () -> {
            Shown last = shown;
            return carryOut(
                    last != null
                                    && last.stillHolds(
                                            name, source, log, means.clock().instant())
                            ? last.planned()
                            : planner.plan(
                                    name, TemplateReader.read(name, source).template(), own(name)),
                    consent);
        });
    }

    @Override
    public StackView restore(String name, int revision) throws Refusal {
        return attempt(name, () -> {
            Revision latest = log.of(name);
            if (latest.number() != revision || latest.aim() != Revision.Aim.UP) {
                throw new Refusal(Refusal.Why.WRONG_STATE, "the stack has been revised since");
            }
            if (!tally.agrees(name)) {
                throw new Refusal(Refusal.Why.WRONG_STATE, StackView.HELD);
            }
            var planned = planner.plan(name, latest.template(), Revision.Aim.UP);
            if (planned.revision().marks().equals(latest.marks())) {
                throw new Refusal(Refusal.Why.WRONG_STATE, "nothing of the stack is gone");
            }
            for (var change : planned.plan().changes()) {
                if (change.action() == StackPlan.Action.REPLACE
                        && !change.why().equals(Planner.GONE)
                        && latest.part(change.resource()).orElseThrow().kind().isIrreplaceable()) {
                    throw new Refusal(
                            Refusal.Why.WRONG_STATE,
                            "it would replace " + change.resource()
                                    + ", which stands. 'tiercel stack up' can do that, with consent");
                }
            }
            return carryOut(planned, Set.of());
        });
    }

    private StackView carryOut(Planner.Planned planned, Set<String> consent) throws Refusal {
        var losses = planned.plan().changes().stream()
                .filter(change -> change.losesData() && !consent.contains(change.resource()))
                .map(StackPlan.Change::resource)
                .toList();
        if (!losses.isEmpty()) {
            throw new Refusal(
                    Refusal.Why.WRONG_STATE,
                    "nothing was changed, since the data or the address of these would be lost without consent: "
                            + Words.shorten(String.join(", ", losses), 300));
        }
        requireReady(); // Planning takes long enough to lose the lease.
        tally.append(planned.revision());
        orchestrator.expect(planned.revision(), planned.lookup());
        return standing(planned.revision()).view();
    }

    @Override
    public StackView down(String name) throws Refusal {
        return attempt(name, () -> {
            if (!exists(name)) {
                throw new Refusal(Refusal.Why.NOT_FOUND, "there is no stack " + name);
            }
            tally.append(log.of(name)
                    .next(means.clock().instant(), Revision.Aim.DOWN, Template.EMPTY, Map.of(), observed.of(name))
                    .numbered(tally.nextNumber(name))
                    .sparing(tally.agrees(name) ? List.of() : observed.of(name)));
            return standing(log.of(name)).view();
        });
    }

    @Override
    public String compile(String name, Stacks.Source source) throws Refusal {
        return attempt(name, () -> {
            var read = TemplateReader.read(name, source);
            if (exists(name)
                    && (log.of(name).aim() != Revision.Aim.BY_HEAT
                            || !observed.of(name).isEmpty()
                            || standing(log.of(name)).startUp.hasBegun())) {
                throw new Refusal(
                        Refusal.Why.WRONG_STATE,
                        "the stack %s has servers, whose tokens a new template would end. Give another name, or run 'tiercel stack down %s'"
                                .formatted(name, name));
            }
            Revision revision =
                    planner.plan(name, read.template(), Revision.Aim.BY_HEAT).revision();
            String text = HeatTemplate.of(read, revision, passes);
            if (!revision.seats().isEmpty()
                    || revision.template().parts().stream()
                            .anyMatch(part -> !part.components().isEmpty())) {
                requireReady();
                tally.append(revision);
            }
            return text;
        });
    }

    @Override
    public List<StackView> stacks() throws Refusal {
        requireReady();
        return existing().stream().map(revision -> standing(revision).view()).toList();
    }

    @Override
    public Optional<StackView> stack(String name) throws Refusal {
        requireReady();
        return exists(name) ? Optional.of(standing(log.of(name)).view()) : Optional.empty();
    }

    private List<Revision> existing() {
        return tally.latest().stream()
                .filter(revision -> exists(revision.stack()))
                .toList();
    }

    private boolean exists(String name) {
        return log.of(name).aim() != Revision.Aim.DOWN || !observed.of(name).isEmpty();
    }

    private Revision.Aim own(String name) throws Refusal {
        if (log.of(name).aim() == Revision.Aim.BY_HEAT) {
            throw new Refusal(
                    Refusal.Why.WRONG_STATE,
                    "the stack %s was compiled for Heat. Give another name, or run 'tiercel stack down %s'"
                            .formatted(name, name));
        }
        return Revision.Aim.UP;
    }

    private Standing standing(Revision revision) {
        return new Standing(
                revision,
                observed,
                orchestrator,
                !tally.agrees(revision.stack()),
                means.clock().instant());
    }

    /** One at a time, so that each plan counts the seats of those before it. */
    private synchronized <T> T attempt(String name, Work<T> work) throws Refusal {
        if (!NAME.matcher(name).matches()) {
            throw new Refusal(
                    Refusal.Why.BAD_INPUT,
                    "a stack's name must be a letter, then up to 62 letters, digits, dashes and underscores");
        }
        requireReady();
        log.settle();
        try {
            return work.run();
        } catch (BadInput e) {
            throw new Refusal(Refusal.Why.BAD_INPUT, e.getMessage());
        } catch (CloudException e) {
            throw new Refusal(Refusal.Why.UNAVAILABLE, e.getMessage());
        }
    }

    private void requireReady() throws Refusal {
        if (!isReady()) {
            throw new Refusal(
                    Refusal.Why.UNAVAILABLE,
                    "the stacks cannot be read yet: Tiercel waits for Kafka, ZooKeeper or the lease");
        }
    }
}
