package dev.safeexec.internal.ipc.link;

/**
 * What one direction of a link may hold.
 *
 * @param messageBytes the size of the largest message
 * @param queuedMessages how many messages may wait to be received
 * @param queuedBytes how many bytes may wait; a message that finds the queue empty always fits
 */
public record QueueLimits(int messageBytes, int queuedMessages, int queuedBytes) {
  /** 64 MiB a message; 1,024 messages or 64 MiB a queue. */
  public static final QueueLimits DEFAULT = new QueueLimits(64 << 20, 1024, 64 << 20);

  /** Whether a queue that holds this much can take a message of {@code length} bytes. */
  public boolean admit(int messages, long bytes, int length) {
    return messages == 0 || (messages < queuedMessages && bytes + length <= queuedBytes);
  }

  /** The largest frame: reports of failures must get through however small messages have to be. */
  int frameBytes() {
    return Math.max(messageBytes, ExceptionReport.MAX_BYTES) + Ring.ALIGNMENT;
  }
}
