package org.tiercel.core.spot;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The journal of one snapshot and stop. A stage that ends in {@code ASKED} is stored before its call is made.
 *
 * @param stopPrice the owner's, which the price reached
 * @param imageName by which the snapshot is found where Nova's answer was lost
 */
public record Stop(
        Stage stage,
        Instant since,
        BigDecimal stopPrice,
        String imageName,
        @Nullable String imageId,
        String note) {

    public enum Stage {
        SNAPSHOT_ASKED,
        SNAPSHOTTING,
        SNAPSHOTTED,
        STOP_ASKED,
        STOPPED,
        FAILED
    }

    /** Whether a snapshot may be loading its host and Glance. */
    public boolean isFilling() {
        return stage == Stage.SNAPSHOT_ASKED || stage == Stage.SNAPSHOTTING;
    }

    public boolean isOver() {
        return stage == Stage.STOPPED || stage == Stage.FAILED;
    }

    public Stop at(Stage next, Instant now, String why) {
        return new Stop(next, now, stopPrice, imageName, imageId, why);
    }

    public Stop filling(String image, Instant now) {
        return new Stop(Stage.SNAPSHOTTING, now, stopPrice, imageName, image, "");
    }
}
