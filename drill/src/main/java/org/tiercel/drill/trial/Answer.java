package org.tiercel.drill.trial;

/**
 * What the user was told.
 *
 * @param status 0 where the connection ended, or the drill stopped waiting
 */
public record Answer(int status, long millis, String text) {}
