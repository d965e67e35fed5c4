package org.tiercel.stacks;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Words;
import org.tiercel.core.cloud.CloudException;
import org.tiercel.openstack.PlainCalls;
import org.tiercel.stacks.drivers.Driver;
import org.tiercel.stacks.template.Kind;
import org.tiercel.stacks.template.Part;

/**
 * The observed state of one resource. It is stored before the call that makes the resource.
 *
 * @param id null until the cloud has given it
 * @param link see {@link Driver#link}
 * @param digest of what it was last given; empty while it needs an update
 * @param uses the marks of those that cannot go while it stays
 * @param after the marks of those that must outlast it, where both go
 * @param sentAt when it was last asked for
 * @param failedIn the revision in which it failed; 0 while it has not
 * @param sight how it last looked; null once it has been found gone
 * @param note why it failed, or what holds it up
 */
record Made(
        String mark,
        String name,
        String type,
        Kind kind,
        Stage stage,
        @Nullable String id,
        String link,
        String digest,
        Set<String> uses,
        Set<String> after,
        Instant sentAt,
        int attempts,
        int failedIn,
        Driver.@Nullable Sight sight,
        String note) {
    enum Stage {
        CREATING,
        READY,
        /** Tiercel never saw it ready. */
        STILLBORN,
        DELETING
    }

    static Made of(Revision revision, Part part, String link, String digest, Instant now) {
        return new Made(
                        revision.mark(part.name()),
                        part.name(),
                        part.type(),
                        part.kind(),
                        Stage.CREATING,
                        null,
                        link,
                        "",
                        Set.of(),
                        Set.of(),
                        now,
                        1,
                        0,
                        null,
                        "")
                .given(revision, part, digest);
    }

    Made given(Revision revision, Part part, String newDigest) {
        return new Made(
                mark,
                name,
                type,
                kind,
                stage,
                id,
                link,
                newDigest,
                revision.marks(part.uses()),
                revision.marks(part.after()),
                sentAt,
                attempts,
                0,
                sight,
                "");
    }

    Made after(Set<String> others) {
        return new Made(
                mark, name, type, kind, stage, id, link, digest, uses, others, sentAt, attempts, failedIn, sight, note);
    }

    Made withDigest(String other) {
        return new Made(
                mark, name, type, kind, stage, id, link, other, uses, after, sentAt, attempts, failedIn, sight, note);
    }

    Made sent(Instant now, int count) {
        return new Made(
                mark, name, type, kind, stage, id, link, digest, uses, after, now, count, failedIn, sight, note);
    }

    Made withId(String given) {
        return new Made(
                mark, name, type, kind, stage, given, link, digest, uses, after, sentAt, attempts, failedIn, sight,
                note);
    }

    Made at(Stage next, Driver.@Nullable Sight seen) {
        return new Made(
                mark, name, type, kind, next, id, link, digest, uses, after, sentAt, attempts, failedIn, seen, note);
    }

    Made deleting(Instant now, Driver.Sight seen) {
        return new Made(
                mark, name, type, kind, Stage.DELETING, id, link, digest, uses, after, now, attempts, 0, seen, "");
    }

    Made failed(Revision revision, String why) {
        return new Made(
                mark,
                name,
                type,
                kind,
                stage,
                id,
                link,
                digest,
                uses,
                after,
                sentAt,
                attempts,
                revision.number(),
                sight,
                Words.shorten(why, 400));
    }

    /** A later revision tries again. */
    boolean hasFailedIn(Revision revision) {
        return failedIn == revision.number();
    }

    /** What the cloud says just now. Empty where it is gone, or has no id yet. */
    Optional<Driver.Sight> read(PlainCalls cloud) throws CloudException {
        return id == null ? Optional.empty() : Driver.of(kind, cloud).read(id);
    }

    /** Only a fresh read may say so. */
    boolean isGoneFrom(PlainCalls cloud) throws CloudException {
        return stage == Stage.READY && read(cloud).isEmpty();
    }

    boolean isMissing() {
        return stage == Stage.READY && sight == null;
    }

    @Nullable
    String site() {
        return sight == null ? null : sight.site();
    }
}
