package dev.safeexec.internal.run.io;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.run.outcome.Failure;
import dev.safeexec.internal.run.outcome.Kept;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A child's stdout or stderr: reads the pipe, and keeps what the result needs. */
public final class OutputPipe extends Port implements ReadEnd.Receiver {
  /** More than an exited child can have left in its pipe. */
  static final int PIPE_CONTENTS = (1 << 20) + ReadEnd.CHUNK;

  private final RunContext run;
  private final StreamName name;
  private final int limit;
  private final @Nullable StreamBuffer buffer;
  private Retention retention;
  private ChunkedBytes head;
  private final ByteQueue tail;

  private @Nullable ReadEnd pipe;
  private long total;
  private long totalAtExit;

  /** Present until the run has been told of it. */
  private @Nullable Throwable readFailure;

  /** Null until no more bytes count, although a leftover process may still write some then. */
  private Kept.@Nullable End end;

  /**
   * Takes over our end of a pipe.
   *
   * @param limit maxBuffer
   * @param reader who reads the stream as it comes, or null if nobody does
   */
  public OutputPipe(
      RunContext run,
      StreamName name,
      ReadEnd pipe,
      int limit,
      Retention retention,
      StreamBuffer.@Nullable Reader reader) {
    this.run = run;
    this.name = name;
    this.pipe = pipe;
    this.limit = limit;
    this.retention = retention;
    head = new ChunkedBytes(retention.head());
    tail = new ByteQueue(retention.tail());
    buffer = reader == null ? null : new StreamBuffer(run, name, limit, reader);
  }

  public StreamName name() {
    return name;
  }

  /** Returns the bytes on their way to a live reader, or null if there is none. */
  public @Nullable StreamBuffer buffer() {
    return buffer;
  }

  public @Nullable ReadEnd pipe() {
    return pipe;
  }

  /** Returns how the reading ended, or null while it goes on. */
  public Kept.@Nullable End end() {
    return end;
  }

  public boolean ended() {
    return end != null;
  }

  /** Tells whether we are the reason why the child is not writing. */
  public boolean holdsChildBack() {
    return buffer != null && buffer.isFull();
  }

  @Override
  public @Nullable Pollable wanted() {
    return end == null && buffer != null && !buffer.wantsMore() ? null : pipe;
  }

  @Override
  protected void serve() {
    pull(ReadEnd.CHUNK);
  }

  /** Reads once, and returns whether any bytes came. */
  @CanIgnoreReturnValue
  public boolean pull(int wanted) {
    try {
      int count = pipe == null ? 0 : pipe.read(wanted, this);
      if (count < 0) {
        endAs(run.isAborted() ? Kept.End.STOPPED : Kept.End.REACHED);
        close();
      }
      return count > 0;
    } catch (IOException | OutOfMemoryError e) {
      // Bytes may have been lost, so the stream must not be read on as if nothing had happened.
      failed(e);
      return false;
    }
  }

  /** Reads once for the live reader, straight into its array, and returns how much went there. */
  public int pullInto(byte[] into, int offset, int length) {
    StreamBuffer live = Objects.requireNonNull(buffer);
    ByteBuffer room = ByteBuffer.wrap(into, offset, length);
    live.divertTo(room);
    try {
      pull(length);
      return room.position() - offset;
    } finally {
      live.divertTo(null);
    }
  }

  /** Takes all that was already written. */
  public void pullAvailable() {
    long most = total + PIPE_CONTENTS;
    boolean more = true;
    while (more && end == null && total < most) {
      more = pull(ReadEnd.CHUNK);
    }
  }

  /** Takes what the child left in the pipe. Whatever comes after that is a leftover's. */
  public void childExited() {
    pullAvailable();
    totalAtExit = total;
  }

  public boolean silentSinceExit() {
    return total == totalAtExit;
  }

  @Override
  protected void failed(Throwable cause) {
    readFailure = cause;
    reportReadFailure();
  }

  /** Fails the run if reading has failed. Without memory to say so, the next call tries again. */
  public void reportReadFailure() {
    if (readFailure == null) {
      return;
    }
    // A capture that has filled the heap must go, or nothing else could be done.
    head.keepLastChunk();
    run.fail(Failure.io(name.stage(), "reading its " + name, readFailure));
    retention = Retention.forMessages(limit);
    head.copyTailTo(tail, retention.tail());
    tail.keepLast(retention.tail());
    head = new ChunkedBytes(0);
    close();
    readFailure = null;
  }

  @Override
  public void receive(ByteBuffer bytes) {
    if (end != null || readFailure != null) {
      return;
    }
    boolean wasWithinLimit = total <= limit;
    total += bytes.remaining();
    run.sawOutput();
    int taken = head.add(bytes);
    if (retention.tail() > 0) {
      tail.addKeepingLast(bytes, bytes.remaining() - taken, retention.tail());
    }
    if (retention.strict() && total > limit && wasWithinLimit) {
      run.fail(
          name.overLimit(
              "wrote more than "
                  + MessageText.size(limit)
                  + " to "
                  + name
                  + " and was stopped. Raise maxBuffer, or stream with spawn() or Sink.file(path)."));
    }
    if (buffer != null) {
      buffer.add(bytes);
    }
  }

  /** Stops counting bytes, unless that has happened already. The pipe stays open. */
  public void endAs(Kept.End how) {
    if (end == null) {
      end = how;
      if (buffer != null) {
        buffer.noMoreInput();
      }
    }
  }

  public void close() {
    if (pipe != null) {
      pipe.close();
      pipe = null;
    }
    endAs(Kept.End.EARLY);
  }

  /** Lets go of a pipe that a leftover holds, if something else can go on draining it. */
  public void leaveToLeftovers() {
    if (pipe != null && pipe.drainOutsideJvm()) {
      close();
    }
  }

  /** Returns what there is for a result. Later bytes leave it as it is. */
  public Kept kept() {
    Kept.End how = end == null ? Kept.End.EARLY : end;
    ByteQueue unread = buffer == null ? null : buffer.unclaimedBytes();
    if (unread != null && unread.size() > tail.size()) {
      byte[] bytes = end != null ? unread.share(limit) : unread.last(limit);
      return new Kept(List.of(bytes), Math.min(unread.size(), limit), 0, total, how);
    }
    List<byte[]> pieces = head.arrays();
    if (tail.size() > 0) {
      pieces.add(end != null ? tail.share(tail.size()) : tail.last(tail.size()));
    }
    return new Kept(pieces, head.size() + tail.size(), head.size(), total, how);
  }
}
