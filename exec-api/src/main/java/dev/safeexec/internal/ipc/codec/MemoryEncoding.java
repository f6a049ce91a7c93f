package dev.safeexec.internal.ipc.codec;

/** Shared memory: its place in the {@link Attachments} that went ahead of the message. */
final class MemoryEncoding extends Encoding {
  private final MessageApi api;

  private MemoryEncoding(MessageApi api) {
    this.api = api;
  }

  static Encoding create(MessageApi api) {
    return new MemoryEncoding(api);
  }

  @Override
  void write(Object value, Encoder out) {
    out.writeUnsigned(out.attachments().add(api.leaseOf(value)));
  }

  @Override
  Object read(Decoder in) {
    if (in.memory == null) {
      throw Decoder.corrupt("it names shared memory, and none came with it");
    }
    return in.memory.read(in);
  }
}
