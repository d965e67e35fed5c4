package org.tiercel.core.spy;

/** What came of an order. */
public record Outcome(Result result, String detail) {
    public enum Result {
        /** Carried out. Of a probe: the other host's spy answered. */
        DONE,
        /** Of a probe: the other host's kernel took or refused the connection, and its spy said nothing. */
        HOST_ONLY,
        /** Of a probe: no address gave any sign of life. */
        UNREACHABLE,
        /** Nothing was done, and nothing will be. */
        REFUSED,
        /** It was tried, and did not work. */
        FAILED,
        /** No answer came. Tiercel says this, never a spy. */
        UNKNOWN
    }
}
