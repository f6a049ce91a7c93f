package dev.safeexec.internal.ipc.link;

import org.jspecify.annotations.Nullable;

/** Frames in order. It never allocates, so a full heap loses none. Not thread-safe. */
final class FrameQueue {
  private @Nullable Frame first;
  private @Nullable Frame last;
  private int count;
  private long bytes;

  void add(Frame frame) {
    if (last == null) {
      first = frame;
    } else {
      last.next = frame;
    }
    last = frame;
    count++;
    bytes += frame.length();
  }

  @Nullable Frame poll() {
    Frame frame = first;
    if (frame != null) {
      first = frame.next;
      frame.next = null;
      last = first == null ? null : last;
      count--;
      bytes -= frame.length();
    }
    return frame;
  }

  int count() {
    return count;
  }

  long bytes() {
    return bytes;
  }
}
