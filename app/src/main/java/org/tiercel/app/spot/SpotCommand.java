package org.tiercel.app.spot;

import org.tiercel.app.client.SpotBillCommand;
import org.tiercel.app.client.SpotPriceCommand;
import org.tiercel.app.client.SpotShowCommand;
import picocli.CommandLine.Command;

@Command(
        name = "spot",
        description = "Price, show and bill the servers that are slowed when they are outbid.",
        subcommands = {
            SpotShowCommand.class,
            SpotPriceCommand.class,
            SpotBillCommand.class,
            CapCommand.class,
            SimulateCommand.class
        })
public final class SpotCommand {}
