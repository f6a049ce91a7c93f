package dev.safeexec.internal.ipc.link;

/** News that overtakes queued messages. A raised flag stays raised. */
public enum Flag {
  /** From the fork: its start-up is over. */
  READY,
  /** From the parent: finish the work in hand and exit. */
  DRAIN,
  /** From either side: nothing follows the messages already queued. */
  FINISHED;

  @SuppressWarnings("EnumOrdinal") // Both processes run the same protocol version.
  int bit() {
    return 1 << ordinal();
  }
}
