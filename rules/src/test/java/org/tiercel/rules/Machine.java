package org.tiercel.rules;

import java.util.ArrayList;
import java.util.List;
import org.tiercel.core.ServiceId;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;
import org.tiercel.core.spy.Watched;
import org.tiercel.core.spy.Watched.Condition;

/** The truth about one host of a {@link Fleet}, and its spy's log. Times are true milliseconds. */
final class Machine {
    enum Spy {
        RUNS,
        FROZEN,
        DEAD,
        STOPPED
    }

    record Logged(long number, long at, Happening what) {}

    final String name;
    final List<Logged> log = new ArrayList<>();

    /** Each process of its compute that crashed. */
    final List<String> crashed = new ArrayList<>();

    boolean on = true;
    Spy spy = Spy.RUNS;
    boolean toTiercel = true;
    boolean toPeers = true;
    boolean toBus = true;
    boolean fenceWorks = true;

    /** It has left the bus without a sign that its spy could see. */
    boolean mute;

    int run = 1;
    long runBegan;
    long nextBeat;
    long sendAt;
    long acknowledged;
    int incarnation = 1;
    Condition compute = Condition.RUNNING;
    long listensAt;
    private Watched told;

    Machine(String name, long firstBeat) {
        this.name = name;
        nextBeat = firstBeat;
    }

    ServiceId service() {
        return ServiceId.compute(name);
    }

    Watched layer() {
        String process = "process " + incarnation;
        return new Watched(ServiceId.COMPUTE, process, compute, process + " is " + Words.of(compute), true);
    }

    void observe(long now) {
        if (on && spy == Spy.RUNS && !layer().equals(told)) {
            told = layer();
            record(now, new Happening.LayerChanged(told));
            if (compute.died()) {
                crashed.add(told.process());
            }
        }
    }

    void record(long now, Happening what) {
        log.add(new Logged(log.size() + 1, now, what));
    }

    void startCompute(long now) {
        incarnation++;
        compute = Condition.RUNNING;
        mute = false;
        listensAt = now + 3000;
    }

    void startSpy(long now) {
        spy = Spy.RUNS;
        run++;
        runBegan = now;
    }

    void powerOn(long now) {
        on = true;
        startSpy(now);
        startCompute(now);
    }

    boolean answers(long now) {
        return on && toBus && !mute && compute == Condition.RUNNING && now >= listensAt;
    }

    /** Whether nothing that Tiercel can ask would show it alive. */
    boolean isBeyondReach(long now) {
        return !on || ((!toTiercel || spy != Spy.RUNS) && !toPeers && !answers(now));
    }

    Report.Beat beat(long now) {
        return new Report.Beat(
                name,
                "run " + run,
                now - runBegan,
                1000,
                1,
                List.of(name + ":9475"),
                "log",
                log.size(),
                List.of(told),
                0,
                null);
    }

    /** A few at a time, as after an outage. */
    Report.Batch batch(long now) {
        var entries = log.stream()
                .skip(acknowledged)
                .limit(3)
                .map(logged -> new Report.Entry(logged.number(), now - logged.at(), logged.what()))
                .toList();
        return new Report.Batch(
                name, "run " + run, now - runBegan, "log", entries, acknowledged + entries.size() < log.size());
    }
}
