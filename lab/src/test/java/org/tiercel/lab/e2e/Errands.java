package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.tiercel.core.Operation.*;
import static org.tiercel.lab.e2e.Tenant.Api.CINDER;
import static org.tiercel.lab.e2e.Tenant.Api.GLANCE;
import static org.tiercel.lab.e2e.Tenant.Api.NEUTRON;
import static org.tiercel.lab.e2e.Tenant.Api.NOVA;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.tiercel.core.Operation;
import org.tiercel.lab.e2e.Tenant.Thing;

/** What one user does. Each errand begins and ends with the user's one server ACTIVE, and leaves nothing else. */
final class Errands {
    enum Errand {
        REPLACE_SERVER(Errands::replaceServer),
        STOP_AND_START(Errands::stopAndStart),
        REBOOT_SOFTLY(user -> user.reboot("SOFT")),
        REBOOT_HARD(user -> user.reboot("HARD")),
        PAUSE_A_WHILE(user -> user.thereAndBack(PAUSE, "pause", "PAUSED", UNPAUSE, "unpause")),
        SUSPEND_A_WHILE(user -> user.thereAndBack(SUSPEND, "suspend", "SUSPENDED", RESUME, "resume")),
        RESCUE_A_WHILE(user -> user.thereAndBack(RESCUE, "rescue", "RESCUE", UNRESCUE, "unrescue")),
        SHELVE_A_WHILE(user -> user.thereAndBack(SHELVE, "shelve", "SHELVED_OFFLOADED", UNSHELVE, "unshelve")),
        TAKE_SNAPSHOT(user -> user.copy(SNAPSHOT, "{'createImage': {'name': 'soak'}}")),
        BACK_UP(user -> user.copy(BACKUP, "{'createBackup': {'name': 'soak', 'backup_type': 'daily', 'rotation': 1}}")),
        REBUILD_SERVER(Errands::rebuild),
        RESIZE_AND_CONFIRM(user -> user.resize(true)),
        RESIZE_AND_REVERT(user -> user.resize(false)),
        RESIZE_AND_WAIT(Errands::resizeAndWait),
        MIGRATE_COLD(Errands::migrate),
        MIGRATE_LIVE(Errands::liveMigrate),
        ATTACH_NETWORK(Errands::attachNetwork),
        OWN_PORT_WITH_FLOATING_IP(Errands::ownPort),
        BOOT_ON_OWN_PORT(Errands::bootOnOwnPort),
        ATTACH_ONE_VOLUME(user -> user.attachVolumes(1)),
        ATTACH_SEVERAL_VOLUMES(user -> user.attachVolumes(3)),
        DELETE_WITH_VOLUME(Errands::deleteWithVolume),
        EXTEND_AND_CLONE_VOLUME(Errands::extendAndClone),
        VOLUME_FROM_SNAPSHOT(Errands::volumeFromSnapshot),
        BOOT_FROM_VOLUME(Errands::bootFromVolume),
        BATCH_BOOT(Errands::batchBoot),
        NO_VALID_HOST(Errands::noValidHost),
        DELETE_IN_MID_BUILD(Errands::deleteInMidBuild),
        DELETE_IN_MID_OPERATION(Errands::deleteInMidOperation),
        RENAME_AND_LOCK(Errands::renameAndLock);

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas capture nothing.
        private final Consumer<Errands> steps;

        Errand(Consumer<Errands> steps) {
            this.steps = steps;
        }
    }

    private final Tenant user;
    private final Tenant admin;
    private final Grounds grounds;
    private final Random random;
    private final Duration longWhile;
    private final Consumer<Enum<?>> completed;
    private Thing server;

    /**
     * @param longWhile for how long a user may leave things as they are
     * @param completed hears of each errand and each operation that reached its end
     */
    Errands(
            Tenant user,
            Tenant admin,
            Grounds grounds,
            Random random,
            Duration longWhile,
            Consumer<Enum<?>> completed) {
        this.user = user;
        this.admin = admin;
        this.grounds = grounds;
        this.random = random;
        this.longWhile = longWhile;
        this.completed = completed;
        server = built(boot("1", ""));
    }

    void run(Errand errand) {
        errand.steps.accept(this);
        completed.accept(errand);
    }

    private Thing boot(String flavor, String more) {
        return user.make(NOVA, "server", fields("soak-" + random.nextInt(100_000), flavor) + more);
    }

    private String fields(String name, String flavor) {
        return "'name': '%s', 'flavorRef': '%s', 'imageRef': '%s', 'networks': [{'uuid': '%s'}]"
                .formatted(name, flavor, grounds.image(), grounds.network());
    }

    private Thing built(Thing asked) {
        return reaches(CREATE, asked, "ACTIVE");
    }

    private Thing reaches(Operation operation, Thing thing, String state) {
        user.awaitState(thing, state);
        completed.accept(operation);
        return thing;
    }

    private void act(Operation operation, String action, String state) {
        user.act(server, "{'%s': null}".formatted(action));
        reaches(operation, server, state);
    }

    private void delete(Thing thing) {
        user.delete(thing);
        completed.accept(thing.api() == NOVA ? DELETE : DELETE_VOLUME);
    }

    /** Mostly not at all, and now and then for long enough to be audited. */
    private void dawdle() {
        if (random.nextInt(8) == 0) {
            idle(longWhile);
        }
    }

    /** A user's own pause: it waits for nothing. */
    private static void idle(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private void replaceServer() {
        delete(server);
        server = built(boot("1", ""));
    }

    private void stopAndStart() {
        thereAndBack(STOP, "os-stop", "SHUTOFF", START, "os-start");
    }

    private void thereAndBack(Operation there, String action, String state, Operation back, String inverse) {
        act(there, action, state);
        dawdle();
        act(back, inverse, "ACTIVE");
    }

    private void reboot(String type) {
        user.act(server, "{'reboot': {'type': '%s'}}".formatted(type));
        reaches(REBOOT, server, "ACTIVE");
    }

    private void copy(Operation operation, String body) {
        String id = user.act(server, body).path("image_id").asText();
        Thing image = user.awaitState(user.own(new Thing(GLANCE, "/images", id)), "active");
        reaches(operation, server, "ACTIVE");
        user.delete(image);
    }

    private void rebuild() {
        user.act(server, "{'rebuild': {'imageRef': '%s'}}".formatted(grounds.image()));
        reaches(REBUILD, server, "ACTIVE");
    }

    private void resize(boolean confirm) {
        beginResize();
        settle(confirm);
    }

    private void resizeAndWait() {
        beginResize();
        idle(longWhile);
        settle(random.nextBoolean());
    }

    private void beginResize() {
        boolean small = user.show(server).at("/flavor/original_name").asText().equals("small");
        user.act(server, "{'resize': {'flavorRef': '%s'}}".formatted(small ? "2" : "1"));
        reaches(RESIZE, server, "VERIFY_RESIZE");
    }

    private void settle(boolean confirm) {
        act(confirm ? CONFIRM_RESIZE : REVERT_RESIZE, confirm ? "confirmResize" : "revertResize", "ACTIVE");
    }

    private void migrate() {
        admin.act(server, "{'migrate': null}");
        reaches(MIGRATE, server, "VERIFY_RESIZE");
        settle(random.nextBoolean());
    }

    private void liveMigrate() {
        admin.act(server, "{'os-migrateLive': {'host': null, 'block_migration': 'auto'}}");
        user.awaitState(server, "ACTIVE");
        String path = "/os-migrations?migration_type=live-migration&instance_uuid=" + server.id();
        Tenant.awaitValue(
                path, () -> Set.copyOf(admin.get(NOVA, path).findValuesAsText("status")), Set.of("completed"));
        completed.accept(LIVE_MIGRATE);
    }

    private void attachNetwork() {
        Thing port = new Thing(NEUTRON, "/ports", attachInterface("net_id", grounds.routed()));
        dawdle();
        detachInterface(port);
        user.awaitGone(port);
    }

    private String attachInterface(String field, String id) {
        String body = "{'interfaceAttachment': {'%s': '%s'}}".formatted(field, id);
        var attached = user.call(NOVA, "POST", server.path() + "/os-interface", body);
        completed.accept(ATTACH_INTERFACE);
        return attached.at("/interfaceAttachment/port_id").asText();
    }

    /** The server's addresses come from Nova's cache, and a move fails while that still holds a deleted port. */
    private void detachInterface(Thing port) {
        String path = server.path() + "/os-interface";
        String mac = user.get(NOVA, path + "/" + port.id())
                .at("/interfaceAttachment/mac_addr")
                .asText();
        user.call(NOVA, "DELETE", path + "/" + port.id(), null);
        Tenant.awaitValue(
                path, () -> user.get(NOVA, path).findValuesAsText("port_id").contains(port.id()), false);
        Tenant.awaitValue(
                server.path(),
                () -> user.show(server)
                        .findValuesAsText("OS-EXT-IPS-MAC:mac_addr")
                        .contains(mac),
                false);
        completed.accept(DETACH_INTERFACE);
    }

    private Thing port() {
        return user.make(NEUTRON, "port", "'name': 'soak', 'network_id': '%s'".formatted(grounds.routed()));
    }

    private Thing floatingIp(Thing port) {
        return user.make(
                NEUTRON,
                "floatingip",
                "'floating_network_id': '%s', 'port_id': '%s'".formatted(grounds.external(), port.id()));
    }

    private void ownPort() {
        Thing port = port();
        attachInterface("port_id", port.id());
        Thing address = floatingIp(port);
        detachInterface(port);
        dawdle();
        user.delete(address);
        user.delete(port);
    }

    private void bootOnOwnPort() {
        Thing port = port();
        String fields = "'name': 'soak-port', 'flavorRef': '1', 'imageRef': '%s', 'networks': [{'port': '%s'}]";
        Thing other = built(user.make(NOVA, "server", fields.formatted(grounds.image(), port.id())));
        Thing address = floatingIp(port);
        delete(other);
        dawdle();
        user.delete(address);
        user.delete(port);
    }

    private Thing askForVolume(String more) {
        return user.make(CINDER, "volume", "'name': 'soak', " + more);
    }

    private Thing volume(String more) {
        return reaches(CREATE_VOLUME, askForVolume(more), "available");
    }

    private List<Thing> attachedVolumes(int count) {
        var volumes = IntStream.range(0, count)
                .mapToObj(i -> askForVolume("'size': 1"))
                .toList();
        volumes.forEach(volume -> reaches(CREATE_VOLUME, volume, "available"));
        volumes.forEach(volume -> user.call(
                NOVA,
                "POST",
                server.path() + "/os-volume_attachments",
                "{'volumeAttachment': {'volumeId': '%s'}}".formatted(volume.id())));
        volumes.forEach(volume -> reaches(ATTACH_VOLUME, volume, "in-use"));
        return volumes;
    }

    private void attachVolumes(int count) {
        var volumes = attachedVolumes(count);
        dawdle();
        if (random.nextInt(3) == 0) {
            List.<Runnable>of(this::migrate, this::liveMigrate, this::stopAndStart)
                    .get(random.nextInt(3))
                    .run();
            volumes.forEach(volume -> user.awaitState(volume, "in-use"));
        }
        volumes.forEach(
                volume -> user.call(NOVA, "DELETE", server.path() + "/os-volume_attachments/" + volume.id(), null));
        volumes.forEach(volume -> reaches(DETACH_VOLUME, volume, "available"));
        volumes.forEach(this::delete);
    }

    private void deleteWithVolume() {
        Thing volume = attachedVolumes(1).get(0);
        replaceServer();
        delete(user.awaitState(volume, "available"));
    }

    private void extendAndClone() {
        Thing volume = volume("'size': 1");
        user.act(volume, "{'os-extend': {'new_size': 2}}");
        reaches(EXTEND_VOLUME, volume, "available");
        delete(volume("'size': 2, 'source_volid': '%s'".formatted(volume.id())));
        delete(volume);
    }

    private void volumeFromSnapshot() {
        Thing volume = volume("'size': 1");
        Thing snapshot = user.make(CINDER, "snapshot", "'name': 'soak', 'volume_id': '%s'".formatted(volume.id()));
        reaches(SNAPSHOT_VOLUME, snapshot, "available");
        delete(volume("'size': 1, 'snapshot_id': '%s'".formatted(snapshot.id())));
        user.delete(snapshot);
        delete(volume);
    }

    private void bootFromVolume() {
        String fields = """
                'name': 'soak-volume', 'flavorRef': '1', 'networks': [{'uuid': '%s'}],
                'block_device_mapping_v2': [{'boot_index': 0, 'uuid': '%s', 'source_type': 'image',
                  'destination_type': 'volume', 'volume_size': 1, 'delete_on_termination': true}]
                """;
        Thing other = built(user.make(NOVA, "server", fields.formatted(grounds.network(), grounds.image())));
        String id = user.show(other)
                .at("/os-extended-volumes:volumes_attached/0/id")
                .asText();
        Thing root = user.own(new Thing(CINDER, "/volumes", id));
        dawdle();
        delete(other);
        user.awaitGone(root);
    }

    private void batchBoot() {
        String body = "{'server': {%s, 'min_count': 3, 'max_count': 3, 'return_reservation_id': true}}";
        String path = "/servers?reservation_id="
                + user.call(NOVA, "POST", "/servers", body.formatted(fields("soak-batch", "1")))
                        .path("reservation_id")
                        .asText();
        var batch = user.get(NOVA, path).findValuesAsText("id").stream()
                .map(id -> user.own(new Thing(NOVA, "/servers", id)))
                .toList();
        assertThat(batch).hasSize(3);
        batch.forEach(this::built);
        batch.forEach(this::delete);
    }

    private void noValidHost() {
        Thing homeless = user.awaitState(boot(grounds.hugeFlavor(), ""), "ERROR");
        dawdle();
        delete(homeless);
    }

    /** Only once it has a host: a delete that crosses the compute's claim makes Nova leak the guest, which is a fault. */
    private void deleteInMidBuild() {
        Thing unwanted = boot("1", "");
        Tenant.awaitValue("a host", () -> admin.show(unwanted).hasNonNull("OS-EXT-SRV-ATTR:host"), true);
        idle(Duration.ofMillis(random.nextInt(1000)));
        delete(unwanted);
    }

    private void deleteInMidOperation() {
        var actions =
                List.of("{'os-stop': null}", "{'reboot': {'type': 'HARD'}}", "{'suspend': null}", "{'pause': null}");
        user.act(server, actions.get(random.nextInt(actions.size())));
        replaceServer();
    }

    private void renameAndLock() {
        user.call(NOVA, "PUT", server.path(), "{'server': {'name': 'soak-%d'}}".formatted(random.nextInt(100_000)));
        user.act(server, "{'lock': null}");
        dawdle();
        user.act(server, "{'unlock': null}");
    }
}
