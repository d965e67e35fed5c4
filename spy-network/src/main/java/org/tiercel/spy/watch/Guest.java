package org.tiercel.spy.watch;

/** One process of a server. After a hard reboot or a move it is another. */
public record Guest(String serverId, int pid) {}
