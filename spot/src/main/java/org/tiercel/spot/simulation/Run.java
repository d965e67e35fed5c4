package org.tiercel.spot.simulation;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.tiercel.core.spot.Tariff;
import org.tiercel.spot.ledger.Bill;

/** Plays a scenario with one strategy, from one event to the next, in whole seconds. */
public final class Run {
    /** A job that has not finished by then never does. */
    static final long HORIZON = Duration.ofDays(3650).toSeconds();

    private static final long HOUR = 3600;
    private static final double CRUMB = 1e-6;

    private final Scenario scenario;
    private final Strategy strategy;
    private final long work;

    /** The share of the work that is done, by the seconds since the start. It is straight between them. */
    private final NavigableMap<Long, Double> progress = new TreeMap<>();

    private long now;
    private double done;
    private double saved;
    private double lost;
    private int terminations;
    private boolean up;

    /** Until then it restarts or takes a checkpoint. */
    private long busyUntil;

    private boolean saving;
    private long paidUntil;
    private BigDecimal hourRate = BigDecimal.ZERO;
    private BigDecimal paid = BigDecimal.ZERO;
    private BigDecimal resold = BigDecimal.ZERO;

    private Run(Scenario scenario, Strategy strategy) {
        this.scenario = scenario;
        this.strategy = strategy;
        work = scenario.work().toSeconds();
    }

    /** One for each strategy. */
    public static List<Run> all(Scenario scenario) {
        var runs = new ArrayList<Run>();
        for (Strategy strategy : Strategy.values()) {
            var run = new Run(scenario, strategy);
            run.progress.put(0L, 0.0);
            boolean more = true;
            while (more && !run.isFinished() && run.now < HORIZON) {
                more = run.step();
            }
            runs.add(run);
        }
        return runs;
    }

    private boolean isFinished() {
        return done >= work - CRUMB;
    }

    /** @return false where it is outbid for good */
    private boolean step() {
        Instant at = scenario.start().plusSeconds(now);
        BigDecimal price = requireNonNull(scenario.history().at(at));
        Instant change = scenario.history().prices().higherKey(at);
        long until = change == null
                ? HORIZON
                : Math.min(HORIZON, Duration.between(scenario.start(), change).toSeconds());
        if (strategy == Strategy.CAP || price.compareTo(scenario.bid()) <= 0) {
            run(price, until);
            return true;
        }
        terminate();
        if (change != null) {
            pass(until, price, 0);
        }
        return change != null;
    }

    private void terminate() {
        if (up) {
            up = false;
            saving = false;
            terminations++;
            lost += done - saved;
            done = saved;
            if (paidUntil > now) {
                paid = paid.subtract(hourRate.multiply(BigDecimal.valueOf(HOUR)));
                paidUntil = now;
            }
        }
    }

    private void run(BigDecimal price, long change) {
        if (!up) {
            up = true;
            busyUntil = now + (terminations == 0 ? 0 : scenario.restartTakes().toSeconds());
        }
        long until = change;
        BigDecimal rate = price.min(scenario.bid());
        if (scenario.billing() == Scenario.Billing.HOUR) {
            if (paidUntil <= now) {
                hourRate = rate;
                paid = paid.add(rate.multiply(BigDecimal.valueOf(HOUR)));
                paidUntil = now + HOUR;
            }
            until = Math.min(until, paidUntil);
        }
        double cap = scenario.tariff().cap(scenario.bid(), price);
        until = now < busyUntil ? Math.min(until, busyUntil) : work(cap, until);
        if (scenario.billing() == Scenario.Billing.SECOND) {
            paid = paid.add(rate.multiply(BigDecimal.valueOf(until - now)));
        }
        pass(until, price, cap);
        if (saving && now >= busyUntil) {
            saving = false;
            saved = done;
        }
    }

    /** @return up to when it has worked */
    private long work(double cap, long latest) {
        double goal = strategy == Strategy.CHECKPOINT
                ? Math.min((double) work, saved + scenario.checkpointEvery().toSeconds())
                : work;
        double speed = scenario.throughput().speed(cap);
        long seconds = (long) Math.min((double) (latest - now), Math.ceil((goal - done) / speed - CRUMB));
        seconds = Math.max(1, seconds);
        done = Math.min(goal, done + speed * seconds);
        if (done >= goal - CRUMB && !isFinished()) {
            saving = true;
            busyUntil = now + seconds + scenario.checkpointTakes().toSeconds();
        }
        return now + seconds;
    }

    private void pass(long until, BigDecimal price, double cap) {
        BigDecimal freed = BigDecimal.valueOf(Tariff.FULL)
                .subtract(BigDecimal.valueOf(cap))
                .movePointLeft(2);
        resold = resold.add(price.multiply(freed).multiply(BigDecimal.valueOf(until - now)));
        if (cap == 0) {
            progress.put(now + 1, done / work);
        }
        now = until;
        progress.put(now, done / work);
    }

    public Result result() {
        BigDecimal revenue = paid.add(resold);
        return new Result(
                strategy,
                isFinished() ? scenario.start().plusSeconds(now) : null,
                now,
                terminations,
                Math.round(lost),
                now == 0 ? 0 : scenario.throughput().at(Tariff.FULL) * done / now,
                Bill.amount(paid),
                Bill.amount(revenue),
                revenue.divide(BigDecimal.valueOf(Math.max(1, now)), 10, RoundingMode.HALF_EVEN));
    }

    Strategy strategy() {
        return strategy;
    }

    long seconds() {
        return now;
    }

    /** The share of the work that is done and not lost, so many seconds after the start. */
    double progressAt(long second) {
        var before = requireNonNull(progress.floorEntry(second));
        var after = progress.higherEntry(second);
        if (after == null) {
            return second >= now ? done / work : before.getValue();
        }
        double part = (double) (second - before.getKey()) / (after.getKey() - before.getKey());
        return before.getValue() + part * (after.getValue() - before.getValue());
    }
}
