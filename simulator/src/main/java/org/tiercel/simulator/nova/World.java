package org.tiercel.simulator.nova;

import org.tiercel.simulator.base.Dice;
import org.tiercel.simulator.base.Loop;
import org.tiercel.simulator.broker.Router;

/** What all of Nova's services share. */
record World(
        Loop loop,
        Router router,
        Oslo oslo,
        Notifier notifier,
        Database database,
        Hypervisors hypervisors,
        Tuning tuning,
        Dice dice) {}
