package org.tiercel.reconciler;

import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Examiner;
import org.tiercel.core.audit.Fix;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Act;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.core.cloud.FloatingIp;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.Volume;
import org.tiercel.core.cloud.VolumeService;
import org.tiercel.core.cloud.VolumeSnapshot;

/** One volume, one server, and any number of ports, which answer calls as Cinder and Neutron do. */
final class FakeStock implements Examiner {
    static final String VOLUME = "vol-1";
    static final String SERVER = "9f0c1d2e-0000-4000-8000-000000000001";
    static final String PROJECT = "alice";

    final List<Fix> sent = new ArrayList<>();
    final Map<String, Port> ports = new HashMap<>();
    final List<Attachment> attachments = new ArrayList<>();
    final List<String> novaLists = new ArrayList<>();
    final List<ServerAction> actions = new ArrayList<>();
    final List<FloatingIp> addresses = new ArrayList<>();
    final List<Allocation> allocations = new ArrayList<>();
    Image image;
    Snapshot server;
    String status;
    int size = 1;
    boolean serviceUp = true;
    int looks;
    Instant updatedAt = Instant.EPOCH;
    Runnable afterCall = () -> {};

    private final InstantSource clock;

    FakeStock(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public Inventory survey(Consumer<String> progress) {
        throw new AssertionError("a repair never lists the cloud");
    }

    @Override
    public Dossier examine(Subject subject) {
        looks++;
        boolean ofVolume =
                status != null && (subject.type() == Subject.Type.VOLUME || subject.type() == Subject.Type.ATTACHMENT);
        boolean ofSnapshot = subject.type() == Subject.Type.VOLUME_SNAPSHOT;
        return new Dossier(
                clock.instant(),
                subject,
                ofVolume ? null : server,
                List.of(),
                Stream.ofNullable(ports.get(
                                addresses.isEmpty()
                                        ? subject.id()
                                        : addresses.get(0).portId()))
                        .toList(),
                List.copyOf(addresses),
                allocations.isEmpty()
                        ? List.of()
                        : List.of(new Provider(Site.HOST, Site.HOST, Site.HOST, 1, Site.HOST)),
                List.copyOf(allocations),
                ofVolume
                        ? volume(status, updatedAt)
                        : ofSnapshot ? volume("in-use", clock.instant().plusSeconds(5)) : null,
                List.copyOf(attachments),
                ofVolume || ofSnapshot ? new VolumeService("cinder-volume", "store@lvm", serviceUp, false) : null,
                attachments.isEmpty()
                        ? List.of()
                        : List.of(new ServerVolumes(SERVER, server, List.copyOf(novaLists), List.copyOf(actions))),
                ofSnapshot ? new VolumeSnapshot(subject.id(), "snap", PROJECT, VOLUME, status, updatedAt) : null,
                image,
                List.of(),
                List.of(),
                !allocations.isEmpty());
    }

    private Volume volume(String state, Instant changedAt) {
        return new Volume(VOLUME, "data", PROJECT, state, "store@lvm#pool", size, changedAt);
    }

    @Override
    public Optional<String> send(Fix fix) throws CloudException {
        sent.add(fix);
        switch (fix.act()) {
            case DELETE_PORT -> ports.remove(fix.id());
            case RESET_VOLUME -> status = fix.body().replaceAll(".*\"status\": \"(.*)\".*", "$1");
            case FAIL_SNAPSHOT -> status = "error";
            case DELETE_VOLUME, PURGE_VOLUME -> {
                require("error", "available");
                status = null;
            }
            case EXTEND_VOLUME -> {
                require("available", "in-use");
                size = Integer.parseInt(fix.body().replaceAll("\\D", ""));
            }
            case DETACH_VOLUME, DELETE_ATTACHMENT -> {
                require(fix.act() == Act.DETACH_VOLUME ? "in-use" : "reserved");
                attachments.clear();
                status = "available";
            }
            case DELETE -> server = null;
            case RELEASE_FLOATING_IP -> addresses.clear();
            case FREE_ALLOCATION -> allocations.clear();
            case DELETE_IMAGE -> image = null;
            case RESET_TO_ACTIVE -> shows("active", null, Site.HOST);
            case STOP -> shows("stopped", null, Site.HOST);
            default -> throw new AssertionError(fix);
        }
        afterCall.run();
        return Optional.of("req-" + sent.size());
    }

    /** A server whose guest Nova last saw running, and of which nothing has lately been asked. */
    void shows(String vmState, String task, String host) {
        server = new Snapshot(
                new Server(
                        SERVER,
                        "web",
                        PROJECT,
                        vmState,
                        vmState,
                        task,
                        Server.Power.RUNNING,
                        host,
                        false,
                        Instant.EPOCH),
                new ServerAction("create", "req-0", PROJECT, Instant.EPOCH, List.of()));
    }

    private void require(String... allowed) throws CloudException {
        if (!List.of(allowed).contains(status)) {
            throw new CloudException(CloudException.Outcome.REFUSED, "Cinder answered 400: it is " + status);
        }
    }

    List<Act> acts() {
        return sent.stream().map(Fix::act).toList();
    }
}
