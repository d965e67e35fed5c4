package org.tiercel.app.service;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tiercel.alerts.OwnerTarget;
import org.tiercel.alerts.Sender;
import org.tiercel.alerts.SigningSecret;
import org.tiercel.alerts.Target;
import org.tiercel.app.settings.Settings;
import org.tiercel.core.BadInput;
import org.tiercel.core.Budget;
import org.tiercel.core.Directory;
import org.tiercel.core.HostPort;
import org.tiercel.core.Meters;
import org.tiercel.core.repair.RepairKind;
import org.tiercel.core.repair.RepairMode;
import org.tiercel.ingest.BusOptions;
import org.tiercel.ingest.KeptCasts;
import org.tiercel.openstack.CloudConfig;
import org.tiercel.openstack.KeystoneDirectory;
import org.tiercel.openstack.OpenStack;
import org.tiercel.oslo.Broker;
import org.tiercel.oslo.RabbitBroker;
import org.tiercel.oslo.TransportUrl;
import org.tiercel.reconciler.Policy;
import org.tiercel.rules.Limits;

/** Turns the settings into what each part takes. */
public record Wiring(Settings settings) {
    /** Whether Kafka or ZooKeeper is embedded, where no other member could reach it. */
    boolean isAlone() {
        return settings.kafka() == null || settings.zookeeper() == null;
    }

    public List<Broker> brokers() throws BadInput {
        var options =
                new RabbitBroker.Options(settings.bus().caFile(), settings.bus().quorumQueues());
        var brokers = new ArrayList<Broker>();
        for (String url : settings.bus().urls()) {
            brokers.add(new RabbitBroker(TransportUrl.parse(url), options));
        }
        return brokers;
    }

    public BusOptions busOptions() {
        var bus = settings.bus();
        return new BusOptions(
                bus.exchange(),
                bus.topic(),
                bus.sharedTopic(),
                bus.listenOnly(),
                bus.pingEvery(),
                bus.pingsPerSecond(),
                bus.cinderExchange());
    }

    /** It changes nothing until it has been given the lease to go by. */
    public OpenStack cloud(CloudConfig config, Meters meters) {
        var cloud = new OpenStack(
                config,
                settings.api().timeout(),
                new Budget(settings.api().callsPerSecond(), Duration.ofSeconds(1)),
                meters);
        cloud.changeOnlyWhile(() -> false);
        return cloud;
    }

    public Limits limits() {
        var detection = settings.detection();
        return new Limits(
                detection.slowAfter(),
                detection.buildSlots(),
                detection.massRequests(),
                detection.massServices(),
                settings.repairs().maxIntentAge(),
                detection.learning());
    }

    /** Casts hold secrets, so none is kept where none could be published. */
    Optional<KeptCasts> keptCasts(OpenStack cloud) {
        var repairs = settings.repairs();
        return settings.bus().listenOnly() || repairs.modes().get(RepairKind.REDELIVER) == RepairMode.OFF
                ? Optional.empty()
                : Optional.of(new KeptCasts(cloud.tokens(), repairs.maxIntentAge()));
    }

    Policy policy() {
        var repairs = settings.repairs();
        return new Policy(
                repairs.modes(),
                repairs.perMinute(),
                repairs.maxIntentAge(),
                settings.detection().slowAfter(),
                repairs.recovery());
    }

    Path webhookSecret() {
        return settings.dataDir().resolve("webhook-secret");
    }

    /** @param secretFile for those that have no secret of their own */
    List<Target> webhooks(Path secretFile) throws IOException {
        var targets = new ArrayList<Target>();
        for (var webhook : settings.webhooks()) {
            targets.add(target(webhook, secretFile));
        }
        return targets;
    }

    List<OwnerTarget> ownerWebhooks(Path secretFile) throws IOException {
        var targets = new ArrayList<OwnerTarget>();
        for (var owner : settings.spot().webhooks()) {
            targets.add(new OwnerTarget(target(owner.webhook(), secretFile), owner.projects()));
        }
        return targets;
    }

    private static Target target(Settings.Webhook webhook, Path secretFile) throws IOException {
        String secret = webhook.secret();
        return new Target(
                webhook.url(),
                secret != null ? secret : SigningSecret.loadOrCreate(secretFile),
                webhook.format(),
                webhook.route(),
                webhook.authorization(),
                webhook.caFile());
    }

    /** With a budget of its own, so that logins use up none of that for repairs. */
    @Nullable
    Directory directory(CloudConfig config) {
        var keystone = settings.access().keystone();
        return keystone == null
                ? null
                : new KeystoneDirectory(
                        config, keystone.scope(), Duration.ofSeconds(5), new Budget(10, Duration.ofSeconds(1)));
    }

    /** Where this machine reaches the API. */
    URI url(int port) {
        var address = settings.listen();
        String host = address.getAddress().isAnyLocalAddress() ? "127.0.0.1" : address.getHostString();
        return URI.create((settings.access().tls() == null ? "http://" : "https://") + HostPort.of(host, port));
    }

    Sender sender(String cloud, int port) {
        return new Sender(cloud, requireNonNullElse(settings.access().publicUrl(), url(port)));
    }

    /** A Kafka or ZooKeeper that is not Tiercel's own may serve several clouds. */
    public static String namespace(@Nullable String external, String cloud) {
        return external == null ? "tiercel" : "tiercel-" + cloud.replaceAll("[^A-Za-z0-9-]", "-");
    }
}
