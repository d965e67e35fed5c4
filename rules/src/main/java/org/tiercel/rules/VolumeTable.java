package org.tiercel.rules;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.tiercel.core.Operation;
import org.tiercel.core.Subject;

/** What each operation on a volume looks like on the bus and in the API. */
public final class VolumeTable {
    /**
     * @param cast the method; a scheduler that has the request first passes it on under the same name
     * @param receipt the compute's record of its handler; null where cinder-volume does the work
     * @param starts the notifications that show the work begun
     * @param ends those that show it over, well or badly
     * @param statuses what the API shows meanwhile
     */
    public record Row(
            Operation operation,
            String cast,
            @Nullable String receipt,
            List<String> starts,
            List<String> ends,
            List<String> statuses) {
        public boolean isOfCompute() {
            return receipt != null;
        }

        public Subject.Type subjectType() {
            return operation == Operation.SNAPSHOT_VOLUME ? Subject.Type.VOLUME_SNAPSHOT : Subject.Type.VOLUME;
        }
    }

    /** The API's call to the compute that begins an attach. It then has Cinder reserve the volume, and casts. */
    public static final String FIRST_CALL = "reserve_block_device_name";

    private static final List<Row> ROWS = List.of(
            cinder(Operation.CREATE_VOLUME, "create_volume", "volume.create", "creating", "downloading"),
            cinder(Operation.DELETE_VOLUME, "delete_volume", "volume.delete", "deleting"),
            cinder(Operation.EXTEND_VOLUME, "extend_volume", "volume.resize", "extending"),
            cinder(Operation.SNAPSHOT_VOLUME, "create_snapshot", "snapshot.create", "creating"),
            nova(Operation.ATTACH_VOLUME, "attach", "reserved", "attaching"),
            nova(Operation.DETACH_VOLUME, "detach", "detaching"));

    private VolumeTable() {}

    private static Row cinder(Operation operation, String cast, String notice, String... statuses) {
        var ends = List.of(notice + ".end", "scheduler." + cast);
        return new Row(operation, cast, null, List.of(notice + ".start"), ends, List.of(statuses));
    }

    private static Row nova(Operation operation, String verb, String... statuses) {
        String notice = "instance.volume_" + verb;
        return new Row(
                operation,
                verb + "_volume",
                "compute_" + verb + "_volume",
                List.of(notice + ".start"),
                List.of(notice + ".end", notice + ".error", "compute.instance.volume." + verb),
                List.of(statuses));
    }

    public static Row of(Operation operation) {
        return find(row -> row.operation() == operation).orElseThrow();
    }

    public static Optional<Row> find(Predicate<Row> test) {
        return ROWS.stream().filter(test).findFirst();
    }
}
