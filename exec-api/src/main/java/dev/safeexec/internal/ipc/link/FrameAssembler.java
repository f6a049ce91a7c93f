package dev.safeexec.internal.ipc.link;

import org.jspecify.annotations.Nullable;

/**
 * Copies chunks out of a ring and joins them into frames. Each header is checked before it is
 * believed. Running out of heap changes nothing, so the call can be repeated. Not thread-safe.
 */
final class FrameAssembler {
  private final Ring ring;
  private final QueueLimits limits;

  private int position;
  private @Nullable Frame partial;
  private int filled;
  private @Nullable Frame fatalException;
  private @Nullable String fault;

  FrameAssembler(Ring ring, QueueLimits limits) {
    this.ring = ring;
    this.limits = limits;
  }

  /** Reads until a frame is whole, or up to {@code written}, which the cell of that name gave. */
  @Nullable Frame next(int written) {
    while (fault == null && position != written) {
      Frame frame = readChunk(written - position);
      if (frame != null && frame.kind() == Frame.FATAL_EXCEPTION) {
        fatalException = frame;
      } else if (frame != null) {
        return frame;
      }
    }
    return null;
  }

  private @Nullable Frame readChunk(int available) {
    if (available < Ring.HEADER || available > Ring.CAPACITY || available % Ring.ALIGNMENT != 0) {
      return fail("its position in the channel is corrupt");
    }
    int chunk = ring.headerWord(position, 0);
    int length = ring.headerWord(position, 1);
    int kind = ring.headerWord(position, 2);
    if (ring.headerWord(position, 3) != Ring.check(position, chunk, length, kind)
        || chunk < 0
        || chunk > available - Ring.HEADER
        || kind < Ring.CONTINUED
        || kind > Frame.FATAL_EXCEPTION) {
      return fail("a frame's header is corrupt");
    }
    int most = kind == Frame.FATAL_EXCEPTION ? ExceptionReport.MAX_BYTES : limits.frameBytes();
    if (length < 0 || length > most) {
      return fail("a frame claims " + length + " bytes, and the limit is " + limits.messageBytes());
    }
    boolean first = kind != Ring.CONTINUED;
    if (first) {
      // A frame still partial at this point is one that an interrupted sender gave up.
      partial = null;
      filled = 0;
    }
    Frame frame = partial;
    // Chunks are always full, so a few bytes of headers cannot ask for one large array after
    // another.
    if (chunk != Math.min(length - filled, Ring.MAX_CHUNK)
        || (!first && (frame == null || frame.length() != length))) {
      return fail("a frame's parts do not add up to its length");
    }
    if (frame == null) {
      frame = new Frame(kind, length);
    }
    if (!frame.skipped()) {
      ring.getChunk(position, frame.bytes(), filled, chunk);
    }
    position += Ring.footprint(chunk);
    ring.set(Ring.READ, position);
    filled += chunk;
    partial = filled == length ? null : frame;
    return filled == length ? frame : null;
  }

  /** Records a violation of the protocol, after which nothing more is read. */
  @Nullable Frame fail(String reason) {
    fault = reason;
    partial = null;
    return null;
  }

  int position() {
    return position;
  }

  @Nullable String fault() {
    return fault;
  }

  @Nullable Frame fatalException() {
    return fatalException;
  }
}
