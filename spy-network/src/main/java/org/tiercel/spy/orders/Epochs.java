package org.tiercel.spy.orders;

import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.tiercel.bus.spy.HostKey;
import org.tiercel.core.BadInput;
import org.tiercel.core.Sha256;
import org.tiercel.core.Words;
import org.tiercel.spy.log.Note;
import org.tiercel.spy.log.SpyFolder;

/** The highest epoch seen in a genuine order. It belongs to the key: another Tiercel counts from the start. */
public final class Epochs {
    private static final Logger LOG = LoggerFactory.getLogger(Epochs.class);

    /** @param key a digest of it */
    record Highest(String key, long epoch) {}

    private final SpyFolder folder;
    private final Note<Highest> note;
    private volatile Highest highest = new Highest("", 0);
    private boolean synced;

    public Epochs(SpyFolder folder) throws BadInput {
        this.folder = folder;
        note = folder.note("epoch", Highest.class);
        try {
            note.read().ifPresent(stored -> highest = stored);
        } catch (IOException e) {
            LOG.warn("The last leader's epoch cannot be read: {}", Words.cause(e));
        }
    }

    /** Never waits for the disk. */
    public long highest(HostKey key) {
        Highest known = highest;
        return known.key().equals(digest(key)) ? known.epoch() : 0;
    }

    /** Returns whether the highest epoch is safely on disk. */
    synchronized boolean see(HostKey key, long epoch) {
        var seen = new Highest(digest(key), Math.max(epoch, highest(key)));
        boolean news = !seen.equals(highest);
        if (news || !synced) {
            highest = seen;
            try {
                folder.requireLock();
                note.writeAndSync(seen);
                synced = true;
            } catch (IOException e) {
                if (news) {
                    LOG.warn("The leader's epoch cannot be stored, so restarts are refused: {}", Words.cause(e));
                }
                synced = false;
            }
        }
        return synced;
    }

    private static String digest(HostKey key) {
        return Sha256.of(key.secret()).substring(0, 16);
    }
}
