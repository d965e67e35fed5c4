package org.tiercel.spot.simulation;

/** What happens to a server while it is outbid. */
public enum Strategy {
    /** It is ended, and the job begins again. */
    TERMINATE,
    /** It is ended, and the job goes on from its last checkpoint. */
    CHECKPOINT,
    /** It runs slower. */
    CAP
}
