package org.tiercel.app.preflight;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.service.Wiring;
import org.tiercel.app.settings.ConfigOption;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.core.BadInput;
import org.tiercel.oslo.TransportUrl;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "rights",
        description = "Print the commands that give Tiercel the least rights on RabbitMQ and Keystone.",
        footer = "%nReads tiercel.yaml, connects to nothing, and runs none of them.")
public final class RightsCommand implements Callable<Integer> {
    @Mixin
    ConfigOption config = new ConfigOption();

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() throws BadInput, IOException {
        var settings = SettingsReader.read(config.file());
        var options = new Wiring(settings).busOptions();
        var onBrokers = new LinkedHashSet<String>();
        for (String url : settings.bus().urls()) {
            var rights = new BrokerRights(TransportUrl.parse(url), options);
            onBrokers.addAll(List.of(rights.addUser(), rights.permissions(), rights.policy()));
        }
        print("On each RabbitMQ cluster. It asks for the new user's password, which goes into bus.urls.", onBrokers);
        print("As an administrator of the cloud. This login can repair.", CloudRights.ADMINISTRATOR);
        print(
                "Optional, logged in as the user tiercel in its project: a login with which the cloud itself refuses every change.",
                List.of(CloudRights.readOnlyCredential()));
        return Exit.SUCCESS;
    }

    private void print(String comment, Collection<String> lines) {
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        out.println("# " + comment);
        lines.forEach(out::println);
        out.println();
        out.flush();
    }
}
