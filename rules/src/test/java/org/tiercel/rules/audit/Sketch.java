package org.tiercel.rules.audit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Flaw;
import org.tiercel.core.audit.Gap;
import org.tiercel.core.audit.Inventory;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.audit.ServerVolumes;
import org.tiercel.core.cloud.Allocation;
import org.tiercel.core.cloud.Attachment;
import org.tiercel.core.cloud.ComputeService;
import org.tiercel.core.cloud.FloatingIp;
import org.tiercel.core.cloud.Image;
import org.tiercel.core.cloud.Migration;
import org.tiercel.core.cloud.Port;
import org.tiercel.core.cloud.Provider;
import org.tiercel.core.cloud.Server;
import org.tiercel.core.cloud.ServerAction;
import org.tiercel.core.cloud.Snapshot;
import org.tiercel.core.cloud.Volume;

/** A small cloud, as both a listing and a dossier would show it. It begins with one healthy server. */
final class Sketch {
    static final Instant NOW = Instant.parse("2026-12-25T10:00:00Z");
    static final Seen FORGOTTEN = new Seen("s1", List.of(), null);
    static final Seen RUNS = new Seen(null, List.of("a"), null);
    static final Seen NO_GUEST = new Seen(null, List.of(), "a");

    private static final List<Provider> PROVIDERS = List.of(
            new Provider("rp-a", "a.example.org", "rp-a", 1, "a"),
            new Provider("gpu-a", "a_gpu", "rp-a", 1, "a"),
            new Provider("rp-b", "b.example.org", "rp-b", 1, "b"),
            new Provider("other", "other", "other", 1, null));

    private final List<Migration> migrations = new ArrayList<>();
    private final List<Port> ports = new ArrayList<>();
    private final List<FloatingIp> addresses = new ArrayList<>();
    private final List<Allocation> allocations = new ArrayList<>();
    private final List<Attachment> attachments = new ArrayList<>();
    private final List<String> inNova = new ArrayList<>();
    private final List<Gap> gaps = new ArrayList<>();
    private final Set<String> down = new HashSet<>();
    private ServerAction action = new ServerAction("create", "req-1", "p1", ago(3600), List.of());
    private boolean exists = true;
    private boolean recorded = true;
    private boolean placement = true;
    private boolean locked;
    private boolean tpm;
    private String vmState = "active";
    private @Nullable String task;
    private @Nullable String host = "a";
    private Server.Power power = Server.Power.RUNNING;
    private @Nullable Volume volume;
    private @Nullable Image image;
    private Seen seen = Seen.NOTHING;

    static Sketch healthy() {
        return new Sketch().holds("s1", "rp-a");
    }

    static Sketch bare() {
        return new Sketch();
    }

    static Sketch deleted() {
        return bare().change(sketch -> sketch.exists = false);
    }

    /** Nova has no trace of the server. */
    static Sketch unheardOf() {
        return deleted().change(sketch -> sketch.recorded = false);
    }

    static Instant ago(long seconds) {
        return NOW.minusSeconds(seconds);
    }

    /** Such as {@code active/migrating}. */
    Sketch is(String state) {
        String[] parts = state.split("/", -1);
        vmState = parts[0];
        task = parts.length > 1 ? parts[1] : null;
        return this;
    }

    Sketch hostless() {
        return change(sketch -> host = null).power(Server.Power.OTHER);
    }

    Sketch power(Server.Power state) {
        return change(sketch -> power = state);
    }

    Sketch locked() {
        return change(sketch -> locked = true);
    }

    Sketch withTpm() {
        return change(sketch -> tpm = true);
    }

    Sketch noPlacement() {
        return change(sketch -> placement = false);
    }

    Sketch down(String compute) {
        return change(sketch -> down.add(compute));
    }

    Sketch gap(String what) {
        return change(sketch -> gaps.add(new Gap(what, "it failed")));
    }

    Sketch seen(Seen known) {
        return change(sketch -> seen = known);
    }

    Sketch asked(String name, String project, long age, ServerAction.Step... steps) {
        return change(sketch -> action = new ServerAction(name, "req-2", project, ago(age), List.of(steps)));
    }

    Sketch holds(String consumer, String provider) {
        return holds(
                new Allocation(consumer, provider, Map.of("VCPU", 2L), consumer.equals("s1") ? 3L : 1L, "p1", "u1"));
    }

    Sketch holds(Allocation held) {
        return change(sketch -> allocations.add(held));
    }

    Sketch moved(String type, String status, String from, String to, long age) {
        return change(sketch ->
                migrations.add(new Migration("m" + (migrations.size() + 1), "s1", type, status, from, to, ago(age))));
    }

    Sketch port(String device, String owner, long age) {
        return change(sketch -> ports.add(new Port("port-1", "", "p1", device, owner, 1, ago(age), ago(age))));
    }

    Sketch port() {
        return port("s1", "compute:nova", 600);
    }

    Sketch address(@Nullable String port) {
        return change(sketch -> addresses.add(new FloatingIp("ip-1", "192.0.2.7", "p1", port, 1, ago(600))));
    }

    Sketch volume(String status, long age) {
        return change(sketch -> volume = new Volume("v1", "data", "p1", status, "c@lvm#p", 1, ago(age)));
    }

    Sketch attachment(@Nullable String server, @Nullable String connector) {
        return change(sketch -> attachments.add(
                new Attachment("at-1", "v1", server, connector == null ? "reserved" : "attached", null, connector)));
    }

    /** As Ironic makes it, by Cinder's older call. */
    Sketch attachedWithNoHost(String node) {
        return change(sketch -> attachments.add(new Attachment("at-1", "v1", node, "attached", null, null)));
    }

    Sketch novaHasVolume() {
        return change(sketch -> inNova.add("v1"));
    }

    Sketch image(String status, @Nullable String server, long age) {
        return change(sketch -> image = new Image("i1", "nightly", "p1", status, server, ago(age), ago(age)));
    }

    /** What a survey and a look at each suspect would find. */
    List<Flaw> flaws() {
        return suspects().stream()
                .flatMap(subject -> Audit.judge(dossier(subject), seen).stream())
                .toList();
    }

    /** What a look at everything would find, whether or not it is suspect. */
    List<Flaw> flawsOfAll() {
        var subjects = new LinkedHashSet<Subject>();
        Stream.ofNullable(server()).map(Subjects::of).forEach(subjects::add);
        Stream.ofNullable(volume).map(Subjects::of).forEach(subjects::add);
        Stream.ofNullable(image).map(Subjects::of).forEach(subjects::add);
        ports.stream().map(Subjects::of).forEach(subjects::add);
        addresses.stream().map(Subjects::of).forEach(subjects::add);
        attachments.stream().map(Subjects::of).forEach(subjects::add);
        migrations.stream().map(Subjects::of).forEach(subjects::add);
        subjects.addAll(List.of(Subjects.allocation("s1"), Subjects.allocation("m1"), Subjects.guest("s1")));
        return subjects.stream()
                .flatMap(subject -> Audit.judge(dossier(subject), seen).stream())
                .toList();
    }

    List<Subject> suspects() {
        var guests = new HashMap<String, List<String>>();
        seen.guestOn().forEach(where -> guests.put(where, List.of("s1")));
        Stream.ofNullable(seen.noGuestOn()).forEach(where -> guests.put(where, List.of()));
        return Audit.suspects(
                new Inventory(
                        NOW,
                        Stream.ofNullable(server()).toList(),
                        computes(),
                        migrations,
                        ports,
                        addresses,
                        placement ? PROVIDERS : List.of(),
                        allocations,
                        Stream.ofNullable(volume).toList(),
                        attachments,
                        List.of(),
                        List.of(),
                        Stream.ofNullable(image).toList(),
                        gaps,
                        exists ? Map.of("s1", inNova) : Map.of()),
                guests);
    }

    Dossier dossier(Subject subject) {
        Server server = server();
        Snapshot snapshot = server == null ? null : new Snapshot(server, action);
        var side = new ServerVolumes(
                "s1", snapshot, inNova, action.name().endsWith("_volume") ? List.of(action) : List.of());
        return new Dossier(
                NOW,
                subject,
                snapshot,
                migrations,
                ports,
                addresses,
                PROVIDERS,
                allocations,
                volume,
                attachments,
                null,
                List.of(side),
                null,
                image,
                recorded ? List.of(action) : List.of(),
                computes(),
                placement);
    }

    private @Nullable Server server() {
        return exists
                ? new Server(
                        "s1",
                        "web-1",
                        "p1",
                        vmState.toUpperCase(Locale.ROOT),
                        vmState,
                        task,
                        power,
                        host,
                        locked,
                        ago(3600),
                        tpm)
                : null;
    }

    private List<ComputeService> computes() {
        return Stream.of("a", "b")
                .map(name -> new ComputeService(name, !down.contains(name), false, false))
                .toList();
    }

    private Sketch change(Consumer<Sketch> how) {
        how.accept(this);
        return this;
    }
}
