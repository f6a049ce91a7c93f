package dev.safeexec.internal.ipc.codec;

import dev.safeexec.fork.SharedMemory;
import java.util.List;

/** The shared memory of the message being read. */
final class Arrivals {
  private final List<SharedMemory> handles;

  Arrivals(MemoryLink link, long parcel) {
    handles = link.claim(parcel).stream().map(MemoryHandles.get().create()).toList();
  }

  SharedMemory read(Decoder in) {
    return handles.get(in.readIndex(handles.size()));
  }

  /** Frees the memory of a message that nobody gets. */
  void abandon() {
    handles.forEach(SharedMemory::close);
  }
}
