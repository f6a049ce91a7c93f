package dev.safeexec.internal.ipc.codec;

import dev.safeexec.fork.SharedMemory;

/** Shared memory: its place in the {@link Parcel} that went ahead of the message. */
final class MemoryForm extends Form {
  private final MemoryHandles handles = MemoryHandles.get();

  private MemoryForm() {}

  static Form create() {
    return new MemoryForm();
  }

  @Override
  void write(Object value, Encoder out) {
    out.writeUnsigned(out.parcel().add(handles.lease().apply((SharedMemory) value)));
  }

  @Override
  Object read(Decoder in) {
    if (in.arrivals == null) {
      throw Decoder.corrupt("it names shared memory, and none came with it");
    }
    return in.arrivals.read(in);
  }
}
