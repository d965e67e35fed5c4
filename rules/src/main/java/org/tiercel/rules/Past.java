package org.tiercel.rules;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Event;
import org.tiercel.core.Subject;
import org.tiercel.core.audit.Dossier;

/**
 * What Tiercel saw OpenStack do for one server, which no API tells afterwards.
 *
 * @param at when the last of it was seen
 * @param host the compute that last began work on it
 * @param ports those that Nova made itself
 * @param brought those that were ever seen to be a user's
 * @param guestOn the hosts where its guest has run without a break since the server was deleted
 * @param images those whose request was seen to die
 * @param attachments those that Nova made for an attach which was seen to fail, and the volumes whose attach it began
 *     and never cast
 */
record Past(
        String serverId,
        Instant at,
        @Nullable String host,
        Build build,
        boolean deleted,
        List<String> guestOn,
        List<String> ports,
        List<String> brought,
        List<String> images,
        List<String> attachments) {
    private static final int MOST_IDS = 64;

    enum Build {
        UNSEEN,
        SCHEDULED,
        /** By the conductor, so that no cast can still arrive. */
        GIVEN_UP
    }

    Past {
        // A stored one may have none.
        attachments = requireNonNullElse(attachments, List.of());
    }

    static Past of(String serverId, Instant at) {
        return new Past(serverId, at, null, Build.UNSEEN, false, List.of(), List.of(), List.of(), List.of(), List.of());
    }

    Past seenAt(Instant when) {
        return new Past(serverId, when, host, build, deleted, guestOn, ports, brought, images, attachments);
    }

    Past on(String compute) {
        return new Past(serverId, at, compute, build, deleted, guestOn, ports, brought, images, attachments);
    }

    Past with(Build stage) {
        return new Past(serverId, at, host, stage, deleted, guestOn, ports, brought, images, attachments);
    }

    /** Nova tells of a deletion more than once, and only the first word counts. */
    Past gone(List<String> running) {
        return deleted ? this : new Past(serverId, at, host, build, true, running, ports, brought, images, attachments);
    }

    Past guestEndedOn(String place) {
        var rest = guestOn.stream().filter(other -> !other.equals(place)).toList();
        return new Past(serverId, at, host, build, deleted, rest, ports, brought, images, attachments);
    }

    /**
     * Nova empties its cache before it has deleted the ports, so one that is no longer listed stays. A cache that it has
     * had to build again may call a user's port its own.
     */
    Past plugged(Event.Plugged news) {
        var users = latest(news.brought(), brought).toList();
        var made = latest(news.made(), ports).filter(id -> !users.contains(id)).toList();
        return new Past(serverId, at, host, build, deleted, guestOn, made, users, images, attachments);
    }

    Past abandoning(String imageId) {
        return withImages(latest(List.of(imageId), images).toList());
    }

    /** @param id of the attachment, or of the volume while that is not known */
    Past failingToAttach(String id) {
        var ids = latest(List.of(id), attachments).toList();
        return new Past(serverId, at, host, build, deleted, guestOn, ports, brought, images, ids);
    }

    /** The cast names the attachment, which is the better evidence. */
    Past castAttachOf(String volumeId) {
        var ids = attachments.stream().filter(id -> !id.equals(volumeId)).toList();
        return new Past(serverId, at, host, build, deleted, guestOn, ports, brought, images, ids);
    }

    Past withImages(List<String> ids) {
        return new Past(serverId, at, host, build, deleted, guestOn, ports, brought, ids, attachments);
    }

    private static Stream<String> latest(List<String> news, List<String> known) {
        return Stream.concat(news.stream(), known.stream()).distinct().limit(MOST_IDS);
    }

    /**
     * Whether OpenStack made this for the server, and will never come back to it.
     *
     * @param running the hosts where its guest runs now; one that was started since may be someone's rescue of its data
     */
    boolean forgot(Dossier dossier, List<String> running) {
        Subject thing = dossier.subject();
        return switch (thing.type()) {
            case PORT -> deleted && ports.contains(thing.id());
            case ALLOCATION -> thing.id().equals(serverId) && hasNoUseForItsClaim();
            case GUEST -> deleted && guestOn.containsAll(running);
            case ATTACHMENT ->
                dossier.snapshot() == null ? deleted : attachments.contains(thing.id()) || isOfUncastAttach(dossier);
            case VOLUME -> dossier.attachments().stream().allMatch(one -> attachments.contains(one.id()));
            case IMAGE -> images.contains(thing.id());
            default -> false;
        };
    }

    private boolean isOfUncastAttach(Dossier dossier) {
        var volume = dossier.volume();
        return volume != null && attachments.contains(volume.id());
    }

    boolean hasNoUseForItsClaim() {
        return build == Build.GIVEN_UP || (build == Build.SCHEDULED && deleted);
    }

    /** The ports that Nova made are not: the cast of a delete lists them again. */
    boolean isIrreplaceable() {
        return deleted || build != Build.UNSEEN || !images.isEmpty() || !attachments.isEmpty() || !brought.isEmpty();
    }
}
