package org.tiercel.drill.wire;

/**
 * Names one message of a request in a way that holds from run to run. Services go by their roles.
 *
 * @param via what the sender connects to: the broker, the database, or the API that it calls
 * @param nth among the request's messages with the same other fields, from 1
 */
public record Place(String sender, String via, Kind kind, String label, int nth) {
    public enum Kind {
        CAST,
        CALL,
        REST,
        SQL;

        public boolean isOnTheBus() {
            return this == CAST || this == CALL;
        }
    }

    public String describe() {
        return label + (nth == 1 ? "" : " #" + nth);
    }
}
