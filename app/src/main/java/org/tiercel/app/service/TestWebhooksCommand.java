package org.tiercel.app.service;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.alerts.Target;
import org.tiercel.alerts.Webhooks;
import org.tiercel.app.Exit;
import org.tiercel.app.settings.ConfigOption;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "test-webhooks",
        description = "Post one test message to each webhook in the settings.",
        footer = "%nExits with 3 if one does not take it.")
public final class TestWebhooksCommand implements Callable<Integer> {
    @Mixin
    ConfigOption config = new ConfigOption();

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() throws BadInput, IOException, InterruptedException {
        var loaded = config.load();
        if (loaded.settings().webhooks().isEmpty()
                && loaded.settings().spot().webhooks().isEmpty()) {
            throw new BadInput(Words.printable(config.file() + " has no webhooks."));
        }
        var wiring = new Wiring(loaded.settings());
        var sender =
                wiring.sender(loaded.cloud().name(), loaded.settings().listen().getPort());
        var out = requireNonNull(spec).commandLine().getOut();
        int status = Exit.SUCCESS;
        try (var parts = new Parts()) {
            // A secret made here might belong to another user than the service's.
            Path secret = Files.exists(wiring.webhookSecret())
                    ? wiring.webhookSecret()
                    : parts.temporaryFolder().resolve("secret");
            var targets = new ArrayList<>(wiring.webhooks(secret));
            int alerts = targets.size();
            wiring.ownerWebhooks(secret).forEach(owner -> targets.add(owner.target()));
            for (int index = 0; index < targets.size(); index++) {
                Target target = targets.get(index);
                Optional<String> problem = Webhooks.test(target, sender);
                out.printf(
                        "%-5s %s at %s%s%n",
                        problem.isEmpty() ? "ok" : "FAIL",
                        index < alerts ? Words.of(target.format()) : "spot",
                        target,
                        problem.map(": "::concat).orElse(""));
                out.flush();
                status = problem.isEmpty() ? status : Exit.UNREACHABLE;
            }
        }
        return status;
    }
}
