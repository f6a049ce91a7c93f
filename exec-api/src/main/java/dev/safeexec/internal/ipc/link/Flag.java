package dev.safeexec.internal.ipc.link;

/** News that overtakes queued messages. A raised flag stays raised. */
public enum Flag {
  /** From the fork: its start-up is over. */
  READY,
  /** From the parent: finish the work in hand and exit. */
  DRAIN,
  /** From the parent: nothing follows the messages already queued. */
  FINISHED,
  /** From the fork: a signal has told it to end, and it asks whether to obey. */
  SIGNALLED,
  /** From the parent: obey such signals. */
  OBEY_SIGNALS,
  /** From the parent: it is shutting down too, and will end the fork when the work is done. */
  IGNORE_SIGNALS;

  @SuppressWarnings("EnumOrdinal") // Both processes run the same protocol version.
  int bit() {
    return 1 << ordinal();
  }
}
