package org.tiercel.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.tiercel.core.Event;
import org.tiercel.core.Finding;
import org.tiercel.core.Operation;
import org.tiercel.core.audit.Dossier;
import org.tiercel.core.audit.Seen;
import org.tiercel.core.spy.Happening;
import org.tiercel.core.spy.Report;

/** Remembers what OpenStack was seen to make and forget. To forget any of it only turns a repair into a proposal. */
final class Witness {
    private static final Duration KEPT = Duration.ofDays(1);
    private static final int MOST_SERVERS = 100_000;

    /** Each compute lists one server's ports every minute, which must leave room for what is said only once. */
    private static final int MOST_FOR_PORTS = MOST_SERVERS / 100 * 95;

    /** A spy that has seen a guest. One that never has may be blind to its host's hypervisor. */
    record Keen(String host) {}

    private final Ledger ledger;

    Witness(Ledger ledger) {
        this.ledger = ledger;
    }

    void see(Event event) {
        if (event instanceof Event.Plugged plugged) {
            if (ledger.pasts.size() < MOST_FOR_PORTS || ledger.pasts.get(plugged.serverId()) != null) {
                note(plugged.serverId(), event.at(), past -> past.plugged(plugged));
            }
        } else if (event instanceof Event.Receipt receipt) {
            if (receipt.service().isCompute()) {
                note(receipt.server().id(), event.at(), past -> begun(past, receipt));
            } else if (receipt.handler().equals(OperationTable.SCHEDULER_CALL)) {
                note(receipt.server().id(), event.at(), past -> past.with(Past.Build.SCHEDULED));
            }
        } else if (event instanceof Event.Reserving reserving) {
            note(reserving.serverId(), event.at(), past -> past.failingToAttach(reserving.volumeId()));
        } else if (event instanceof Event.VolumeStep step && step.operation() == Operation.ATTACH_VOLUME) {
            Optional.ofNullable(step.details().get("server_id"))
                    .ifPresent(id -> note(
                            id,
                            event.at(),
                            past -> past.castAttachOf(step.subject().id())));
        } else if (event instanceof Event.Finish finish && finish.failed()) {
            attachmentOf(finish)
                    .ifPresent(id -> note(finish.server().id(), event.at(), past -> past.failingToAttach(id)));
        } else if (event instanceof Event.Spied spied && spied.report() instanceof Report.Batch batch) {
            // A guest that ends and starts again within one batch leaves its host's list as it was, and one that
            // ended with its host is only seen to start.
            for (Report.Entry entry : batch.entries()) {
                if (entry.what() instanceof Happening.GuestExited exited) {
                    guestEnded(exited.serverId(), batch.host());
                } else if (entry.what() instanceof Happening.GuestStarted started) {
                    guestEnded(started.serverId(), batch.host());
                }
            }
        } else if (event instanceof Event.Notice notice) {
            if (notice.type().equals(Hints.DELETED)) {
                note(notice.server().id(), event.at(), past -> past.gone(hostsRunning(past.serverId())));
            } else if (notice.type().equals(Hints.GIVEN_UP)) {
                note(
                        notice.server().id(),
                        event.at(),
                        past -> past.build() == Past.Build.SCHEDULED ? past.with(Past.Build.GIVEN_UP) : past);
            }
        }
    }

    /** The cast of an attach names the attachment that the API made for it. */
    private Optional<String> attachmentOf(Event.Finish finish) {
        var attach = VolumeTable.of(Operation.ATTACH_VOLUME);
        if (!finish.handler().equals(attach.receipt()) || finish.requestId() == null) {
            return Optional.empty();
        }
        return ledger.volumeRequests.values().stream()
                .filter(request -> request.row().equals(attach)
                        && Objects.equals(request.first().requestId(), finish.requestId()))
                .flatMap(request -> Stream.ofNullable(request.details().get("attachment_id")))
                .findFirst();
    }

    /** A cast that was lost may yet be delivered, and then its image is being filled after all. */
    private static Past begun(Past past, Event.Receipt receipt) {
        boolean uploads = Stream.of(Operation.SNAPSHOT, Operation.BACKUP, Operation.SHELVE)
                .anyMatch(operation -> OperationTable.of(operation).handlers().contains(receipt.handler()));
        return (uploads ? past.withImages(List.of()) : past)
                .on(receipt.service().place());
    }

    /** A compute that is only down may be cut off from the bus, and still be uploading. */
    void see(Finding finding, Instant now) {
        String imageId = finding.details().get("image_id");
        boolean died = finding.kind() == Finding.Kind.LOST_CAST
                || (finding.kind() == Finding.Kind.STUCK_REQUEST
                        && finding.reason() != Finding.Reason.OWNER_DOWN
                        && !finding.details().containsKey(Finding.MAY_GO_ON));
        if (imageId != null && died && finding.isOpen()) {
            note(finding.subject().id(), now, past -> past.abandoning(imageId));
        }
    }

    void guestEnded(String serverId, String host) {
        ledger.pasts
                .find(serverId)
                .filter(past -> past.guestOn().contains(host))
                .ifPresent(past -> ledger.pasts.put(serverId, past.guestEndedOn(host)));
    }

    private List<String> hostsRunning(String serverId) {
        return ledger.hostsOf(serverId).stream()
                .filter(host -> ledger.pulses.get(host) != null)
                .toList();
    }

    private void note(String serverId, Instant at, UnaryOperator<Past> change) {
        Past known = ledger.pasts.get(serverId);
        if (known != null || ledger.pasts.size() < MOST_SERVERS) {
            ledger.pasts.put(serverId, change.apply(known == null ? Past.of(serverId, at) : known.seenAt(at)));
        }
    }

    /** Keeps a fifth of the room free, at the cost first of what will be said again, and then of the oldest. */
    void forgetOld(Instant now) {
        ledger.keenSpies.replaceIf(keen -> ledger.pulses.get(keen.host()) == null, keen -> null);
        int surplus = ledger.pasts.size() - MOST_SERVERS / 5 * 4;
        var pasts = new ArrayList<>(ledger.pasts.values());
        if (surplus > 0) {
            pasts.sort(Comparator.comparing(Past::isIrreplaceable).thenComparing(Past::at));
        }
        for (Past past : pasts) {
            if (surplus-- > 0 || Patience.passed(past.at(), KEPT, now)) {
                ledger.pasts.remove(past.serverId());
            }
        }
    }

    /** By the spies that would have told of any change. */
    Seen now(Dossier dossier, Ground ground) {
        return seen(
                dossier,
                host -> ground.isCurrent(host) && ledger.receptionOf(host).isCaughtUp());
    }

    /** By the last word of each spy, since one that falls silent has mended nothing. */
    Seen lastKnown(Dossier dossier, Ground ground) {
        return seen(dossier, host -> ground.fence(host).isEmpty() && !ground.hasLeft(host));
    }

    private Seen seen(Dossier dossier, Predicate<String> trusted) {
        String serverId = Belongings.ownerOf(dossier);
        if (serverId == null) {
            return Seen.NOTHING;
        }
        var running = hostsRunning(serverId).stream().filter(trusted).toList();
        boolean forgotten = ledger.pasts
                .find(serverId)
                .filter(past -> past.forgot(dossier, running))
                .isPresent();
        String host = Belongings.hostOf(dossier);
        boolean missing = host != null
                && ledger.keenSpies.get(host) != null
                && ledger.pulses.get(host) != null
                && trusted.test(host)
                && !running.contains(host);
        return new Seen(forgotten ? serverId : null, running, missing ? host : null);
    }
}
