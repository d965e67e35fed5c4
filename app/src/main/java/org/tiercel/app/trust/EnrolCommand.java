package org.tiercel.app.trust;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.tiercel.app.Exit;
import org.tiercel.app.embedded.DataFolder;
import org.tiercel.app.service.Wiring;
import org.tiercel.app.settings.ConfigOption;
import org.tiercel.app.settings.Settings;
import org.tiercel.app.settings.SettingsReader;
import org.tiercel.bus.Kafka;
import org.tiercel.bus.KafkaSecurity;
import org.tiercel.bus.spy.Door;
import org.tiercel.bus.spy.HostName;
import org.tiercel.bus.spy.Pass;
import org.tiercel.bus.spy.TrustFolder;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "enrol",
        aliases = "enroll",
        description = "Write the pass with which a host's spy reaches Tiercel, or revoke it.")
public final class EnrolCommand implements Callable<Integer> {
    @Spec
    @Nullable
    CommandSpec spec;

    @Mixin
    ConfigOption config = new ConfigOption();

    @Parameters(arity = "1..*", paramLabel = "HOST", description = "A host's name, as Nova spells it.")
    List<String> named = new ArrayList<>();

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS:PORT",
            description = "Where spies connect to the embedded broker. Needed the first time.")
    @Nullable
    String listen;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS:PORT",
            description = "Where the broker listens, if that differs from --listen.")
    @Nullable
    String bind;

    @Option(names = "--out", paramLabel = "DIR", description = "Where to write HOST.pass. Default: the current folder.")
    Path out = Path.of("");

    @Option(names = "--revoke", description = "Refuse the hosts' logins and reports from now on.")
    boolean revoke;

    @Option(names = "--renew", description = "Give the hosts new keys. Their old passes stop working.")
    boolean renew;

    @Override
    public Integer call() throws BadInput, IOException, InterruptedException {
        var hosts = new LinkedHashSet<>(named);
        checkArguments(hosts);
        Settings settings = SettingsReader.read(config.file());
        if (settings.kafka() != null && listen != null) {
            throw new BadInput("--listen is for the embedded broker, and "
                    + Words.printable(config.file().toString()) + " names a Kafka cluster. Spies connect to that.");
        }
        var trust = open(settings.dataDir());
        if (revoke) {
            revoke(trust, hosts, settings.kafka() == null);
        } else {
            enrol(settings, trust, hosts);
        }
        return Exit.SUCCESS;
    }

    private void checkArguments(Set<String> hosts) throws BadInput {
        for (String host : hosts) {
            HostName.check(host);
        }
        if (revoke && (renew || listen != null)) {
            throw new BadInput("--revoke cannot be combined with --renew or --listen.");
        }
        if (listen != null) {
            DoorAddress.checkListen(listen);
        }
        if (bind != null) {
            if (listen == null) {
                throw new BadInput("--bind needs --listen, the address that spies connect to.");
            }
            DoorAddress.checkBind(bind);
        }
    }

    private static TrustFolder open(Path data) throws BadInput, IOException {
        Path folder = data.resolve(TrustFolder.NAME);
        if (Files.notExists(folder)) {
            DataFolder.refuseRootIn(data);
        }
        return TrustFolder.open(folder);
    }

    private void revoke(TrustFolder trust, Set<String> hosts, boolean embedded) throws BadInput {
        var before = trust.keys();
        trust.revoke(hosts);
        for (String host : hosts) {
            say("Revoked " + host
                    + switch (before.standing(host)) {
                        case ENROLLED ->
                            embedded
                                    ? ". Its login and its reports are refused from now on."
                                    : ". Its reports are refused from now on, but Kafka still lets it in. Copy the trust folder to every other Tiercel.";
                        case REVOKED -> " once more.";
                        case UNLISTED -> ", which had no pass. If you meant a host that has one, check the spelling.";
                    });
        }
    }

    private void enrol(Settings settings, TrustFolder trust, Set<String> hosts)
            throws BadInput, IOException, InterruptedException {
        for (String host : hosts) {
            if (!renew && trust.keys().standing(host) == TrustFolder.Standing.REVOKED) {
                throw new BadInput(host + " is revoked. Add --renew to give it a new key.");
            }
        }
        String cluster = settings.kafka();
        if (cluster != null) {
            String cloud = settings.cloud() != null
                    ? settings.cloud()
                    : config.load().cloud().name();
            var kafka = settings.external()
                    .kafkaForSpies(cluster, Wiring.namespace(cluster, cloud))
                    .orElseThrow(() -> new BadInput("Tiercel logs in to its Kafka, and a host must not get that login."
                            + " Give the spies one of their own, under kafka.spies."));
            makeOut();
            writePasses(trust, hosts, kafka, null);
            say(describe(kafka));
            return;
        }
        var before = trust.door();
        if (before.isEmpty() && listen == null) {
            if (!renew) {
                throw new BadInput("Say where spies will connect, as in --listen 192.0.2.10:9476. That is needed once."
                        + " A spy on this machine needs no pass.");
            }
            trust.renew(hosts);
            say("Renewed " + Words.count(hosts.size(), "key") + ". Restart each spy. No pass was written, because the"
                    + " broker takes spies from this machine only; --listen changes that.");
            return;
        }
        makeOut();
        Door door = door(trust, before);
        writePasses(trust, hosts, new Kafka(door.address(), Wiring.namespace(null, "")), door.certificate());
        if (!before.equals(Optional.of(door))) {
            say("The broker will take spies on " + door.bind() + ", with TLS and a login, from the next start of"
                    + " \"tiercel run\". If that is running, restart it.");
        }
        before.filter(old -> !old.address().equals(door.address()))
                .ifPresent(old -> say("Earlier passes name " + old.address() + ". Enrol their hosts again."));
    }

    private static String describe(Kafka kafka) {
        var security = kafka.security();
        return "These passes use the Kafka at " + kafka.bootstrapServers()
                + (security.equals(KafkaSecurity.NONE) ? " without TLS or a login." : " (" + security + ").")
                + (security.tls() == null ? " Reports and orders are still sealed, but can be read on the way." : "");
    }

    private Door door(TrustFolder trust, Optional<Door> before) throws BadInput, IOException, InterruptedException {
        if (listen == null) {
            return before.orElseThrow();
        }
        // Repeating the first command without its --bind must not move the door.
        String address = listen;
        String socket = bind != null
                ? bind
                : before.filter(old -> old.address().equals(address))
                        .map(Door::bind)
                        .orElse(address);
        Door door = before.isPresent()
                ? new Door(
                        address,
                        socket,
                        before.get().certificate(),
                        before.get().privateKey())
                : Certificates.newDoor(address, socket, trust.path());
        return trust.setDoor(door);
    }

    private void makeOut() throws BadInput {
        Path folder = out.toAbsolutePath();
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
        } catch (IOException e) {
            throw new BadInput(Words.printable("--out " + folder + " is not a folder, and cannot be made one."));
        }
        if (!Files.isWritable(folder)) {
            throw new BadInput(
                    Words.printable("This user may not write in " + folder + ". Choose another folder with --out."));
        }
    }

    private void writePasses(TrustFolder trust, Set<String> hosts, Kafka kafka, @Nullable String certificate)
            throws BadInput {
        Pass.checkRoomFor(kafka);
        if (renew) {
            trust.renew(hosts);
        } else {
            trust.enrol(hosts);
        }
        var keys = trust.keys();
        for (String host : hosts) {
            Path file = out.resolve(host + ".pass");
            var key = keys.of(host).orElseThrow(() -> new BadInput(host + " has just been revoked."));
            new Pass(key, kafka, certificate).write(file);
            say("Wrote " + file + (renew ? ". Reports under the host's old pass are refused from now on." : ""));
        }
        say("A pass is a secret. Move each to its own host, and write \"pass: FILE\" in a spy.yaml there.");
        say("Then run on that host: tiercel spy --config spy.yaml");
    }

    private void say(String line) {
        var printer = requireNonNull(spec).commandLine().getOut();
        printer.println(Words.printable(line));
        printer.flush();
    }
}
