package dev.safeexec.internal.ipc.codec;

import java.util.List;

/** The shared memory of the message being read. */
final class ReceivedMemory {
  private final MessageApi api;
  private final List<Object> handles;

  ReceivedMemory(MemoryLink link, long number, MessageApi api) {
    this.api = api;
    handles = link.claim(number).stream().map(api::newMemoryHandle).toList();
  }

  Object read(Decoder in) {
    return handles.get(in.readIndex(handles.size()));
  }

  /** Frees the memory of a message that nobody gets. */
  void abandon() {
    handles.forEach(handle -> api.leaseOf(handle).close());
  }
}
