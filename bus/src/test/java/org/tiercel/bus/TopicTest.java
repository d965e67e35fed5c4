package org.tiercel.bus;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TopicTest {
    @Test
    void everyTopicButTheTrailAndTheLedgerIsBoundedByItsKeysOrInBytes() {
        assertThat(Topic.ALL)
                .filteredOn(topic -> !topic.config(1).get("cleanup.policy").equals("compact"))
                .filteredOn(topic -> !topic.config(1).containsKey("retention.bytes"))
                .containsExactly(Topic.TRAIL, Topic.SPOT_LEDGER);
    }

    @Test
    void aWriteNeedsTwoCopiesOnlyWhereABrokerCanStillBeLost() {
        assertThat(Topic.EVENTS.config(3)).containsEntry("min.insync.replicas", "2");
        assertThat(Topic.EVENTS.config(2)).doesNotContainKey("min.insync.replicas");
    }
}
