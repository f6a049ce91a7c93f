package dev.safeexec.internal.run;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.os.Pollable;
import dev.safeexec.internal.os.ReadEnd;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A child's stdout or stderr: reads the pipe, and keeps what the result needs. */
final class Outlet extends Port implements ReadEnd.Receiver {
  /** What to keep for the result. */
  enum Keep {
    /** Everything, and more than the limit is a failure. */
    ALL,
    /** The last bytes, up to the limit. */
    TAIL,
    /** Enough for an error message. */
    EXCERPT
  }

  private static final int EXCERPT_SIZE = 4096;

  /** More than an exited child can have left in its pipe. */
  static final int PIPE_CONTENTS = (1 << 20) + ReadEnd.CHUNK;

  final int stage;
  final String name;
  final Launch launch;
  final int limit;

  /** Present if somebody reads the stream live. Set before the run begins. */
  @Nullable Backlog backlog;

  private final int tailLimit;
  private final ByteQueue tail;

  /** Present while everything is kept, in place of the tail. */
  private @Nullable Pieces all;

  private @Nullable ReadEnd pipe;
  private long total;

  /** No more bytes count, although a leftover process may still write some. */
  private boolean ended;

  private boolean reachedEnd;

  Outlet(Run run, int stage, String name, ReadEnd pipe, Launch launch, Keep keep) {
    super(run);
    this.stage = stage;
    this.name = name;
    this.pipe = pipe;
    this.launch = launch;
    limit = launch.bufferLimit();
    tailLimit = keep == Keep.TAIL ? limit : Math.min(limit, EXCERPT_SIZE);
    tail = new ByteQueue(tailLimit);
    all = keep == Keep.ALL ? new Pieces(limit) : null;
  }

  boolean ended() {
    return ended;
  }

  boolean reachedEnd() {
    return reachedEnd;
  }

  @Nullable ReadEnd pipe() {
    return pipe;
  }

  /** Tells whether we are the reason why the child is not writing. */
  boolean holdsChildBack() {
    return backlog != null && backlog.isFull();
  }

  @Override
  @Nullable Pollable wanted() {
    return !ended && backlog != null && !backlog.wantsMore() ? null : pipe;
  }

  @Override
  void serve() {
    pull(ReadEnd.CHUNK);
  }

  /** Reads once, and returns whether any bytes came. */
  boolean pull(int wanted) {
    try {
      int count = pipe == null ? 0 : pipe.read(wanted, this);
      if (count < 0) {
        reachedEnd = !ended;
        close();
      }
      return count > 0;
    } catch (IOException | OutOfMemoryError e) {
      failed(e);
      return false;
    }
  }

  @Override
  void failed(Throwable cause) {
    if (all != null) {
      all.copyTailTo(tail, tailLimit);
      all = null;
    }
    tail.keepLast(EXCERPT_SIZE);
    run.abort(Failure.io(stage, "reading its " + name, cause));
    close();
  }

  @Override
  public void receive(ByteBuffer bytes) {
    if (ended) {
      return;
    }
    boolean wasWithinLimit = total <= limit;
    total += bytes.remaining();
    run.deadlines.sawOutput(run.now());
    if (all != null) {
      all.add(bytes);
      if (total > limit && wasWithinLimit) {
        run.abort(
            new Failure(
                Failure.Kind.LIMIT,
                stage,
                "wrote more than "
                    + MessageText.size(limit)
                    + " to "
                    + name
                    + " and was stopped. Raise maxBuffer, or stream with spawn() or Sink.file(path).",
                null));
      }
    } else {
      tail.addKeepingLast(bytes, tailLimit);
    }
    if (backlog != null) {
      backlog.add(bytes);
    }
  }

  /** Takes what was already written, and stops waiting for whoever still holds the pipe. */
  void cut() {
    long most = total + PIPE_CONTENTS;
    boolean more = true;
    while (more && !ended && total < most) {
      more = pull(ReadEnd.CHUNK);
    }
    ended = true;
    run.changed.signalAll();
  }

  void close() {
    if (pipe != null) {
      pipe.close();
      pipe = null;
    }
    ended = true;
    if (backlog != null) {
      run.changed.signalAll();
    }
  }

  /** Returns what there is for a result, and lets go of it if that is the final one. */
  Kept kept(boolean last) {
    if (all != null) {
      Kept kept = all.kept(total, reachedEnd);
      all = last ? null : all;
      return kept;
    }
    ByteQueue unread = backlog == null ? null : backlog.unclaimedBytes();
    if (unread != null && unread.size() > tail.size()) {
      byte[] bytes = ended ? unread.share(limit) : unread.last(limit);
      return new Kept(List.of(bytes), Math.min(unread.size(), limit), total, reachedEnd);
    }
    int size = tail.size();
    return new Kept(List.of(last ? tail.takeAll() : tail.last(size)), size, total, reachedEnd);
  }

  Failure tooLong(String unit) {
    return new Failure(
        Failure.Kind.LIMIT,
        stage,
        "wrote a "
            + unit
            + " of more than "
            + MessageText.size(limit)
            + " to "
            + name
            + " and was stopped. Raise maxBuffer, or read bytes with stream().",
        null);
  }
}
