package org.tiercel.spot.prices;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.tiercel.core.BadInput;
import org.tiercel.core.cloud.CloudException;

/** A source of prices that the leader asks. */
public interface Feed {
    /** A price for each flavor, within its range; empty where it is too early to tell. */
    Optional<Map<String, BigDecimal>> read(Instant now) throws BadInput, CloudException;

    Duration every();
}
