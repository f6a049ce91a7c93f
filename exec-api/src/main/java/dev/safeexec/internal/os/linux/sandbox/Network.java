package dev.safeexec.internal.os.linux.sandbox;

/** How much of the network a sandbox grants. */
enum Network {
  NONE,
  /** Outgoing TCP, to the ports that Landlock allows. */
  PORTS,
  /** IPv4 and IPv6. */
  ALL
}
