package org.tiercel.app.cluster;

import java.time.Instant;
import java.util.Map;
import org.tiercel.core.Member;

/**
 * What a member tells the others.
 *
 * @param process its name in the lease's queue, and in its spy's reports
 * @param detectedUpTo the last tick that its detectors have read, by the leader's clock
 * @param keys a fingerprint of each file that all members must share
 */
public record Presence(Member member, String process, Instant detectedUpTo, Map<String, String> keys) {}
