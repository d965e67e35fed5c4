package org.tiercel.app.drill;

import picocli.CommandLine.Command;

@Command(
        name = "drill",
        description = "Inject a fault at each message of a request, on a staging cloud, and score the outcome.",
        footer = "%nIn order: record, plan, run, run --with-tiercel, score.",
        subcommands = {RecordCommand.class, PlanCommand.class, RunCommand.class, ScoreCommand.class, UndoCommand.class})
public final class DrillCommand {}
