package org.tiercel.rules;

import java.time.Instant;
import java.util.Optional;
import org.tiercel.core.Layer;
import org.tiercel.core.Words;
import org.tiercel.core.spy.Watched.Condition;

/** Shows the health of a process that a spy watches, as a layer. */
record ProcessLayers(Ledger ledger, Layers layers) {
    /**
     * @param why it has failed
     * @param reported whether its death or its wedging has an open finding
     * @return false where it is a compute that seems to run, whose health the bus decides
     */
    boolean show(Incarnation process, Optional<Explanation> why, boolean reported, Ground ground) {
        String host = process.host();
        Instant now = ground.scene().now();
        boolean gone = process.live() && ground.isCurrent(host) && ground.isGone(process);
        Layer.State state = Layer.State.SUSPECT;
        String detail = process.seen().detail();
        boolean decided = true;
        if (ground.fence(host).isPresent()) {
            state = Layer.State.DOWN;
            detail = "its host is fenced";
        } else if (gone) {
            // A spy that has just come back may yet find a successor.
            state = ground.wasWatchedAt(host, now) ? Layer.State.DOWN : Layer.State.SUSPECT;
        } else if (why.isPresent()) {
            detail = "wedged: " + why.get().cause();
        } else if (ground.isGone(process)) {
            detail = "last known: " + detail;
            decided = process.is(Condition.STOPPED)
                    || ground.isHostInDoubt(host)
                    || !process.service().isCompute()
                    || reported;
        } else if (process.service().isCompute()
                ? ground.isHostInDoubt(host)
                        && ledger.probes
                                .find(process.id())
                                .filter(probing -> probing.isGood() || probing.isUnbound())
                                .isEmpty()
                : !ground.isAttended(host)) {
            detail = "its spy is not heard";
        } else if (process.service().isCompute()) {
            decided = false;
        } else if (process.is(Condition.RUNNING) || process.is(Condition.STALLED)) {
            state = Layer.State.UP;
            var note = process.note();
            detail = note == null ? detail : "%s; at %s, %s".formatted(detail, Words.of(note.at()), note.text());
        }
        if (decided || layers.isDown(process.id())) {
            layers.show(process.seen().layer(), host, state, detail, now);
        }
        return decided;
    }
}
