package dev.safeexec.internal.ipc.link;

/** How a fork's sockets reach its parent. */
public enum Route {
  /** It connects to a Unix socket in the private directory. */
  UNIX_SOCKET,

  /**
   * Where the system has no Unix sockets, it connects to a port of the loopback. Any user can do
   * that, so it first sends a secret, which it finds in the private directory.
   */
  LOOPBACK,

  /** A sandbox allows no connecting, so the fork inherits one connected socket as its stdin. */
  STDIN
}
