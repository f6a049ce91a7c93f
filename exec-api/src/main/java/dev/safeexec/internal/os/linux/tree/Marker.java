package dev.safeexec.internal.os.linux.tree;

import static dev.safeexec.internal.base.Times.MILLISECOND;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.safeexec.internal.base.Shortages;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.internal.os.unix.Errno;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Gives each child its mark before its first instruction, without holding it.
 *
 * <p>{@code posix_spawn} cannot set a limit, and setting one afterwards is too late for a child
 * that forks at once. So the child inherits it:
 *
 * <ol>
 *   <li>{@link #open} makes the mark the JVM's own soft limit. One launch at a time has this
 *       window. The next takes it over as soon as the child exists.
 *   <li>A process that another thread starts meanwhile, as through {@code ProcessBuilder}, inherits
 *       the mark too. To tell them apart, {@code open} also changes a setting that belongs to the
 *       calling thread alone, is inherited, and shows in {@code /proc}: its policy for hardware
 *       memory errors. It goes between "late" and "the system's default", which is normally late.
 *   <li>{@link #finish} undoes both, and makes the mark the child's hard limit.
 * </ol>
 *
 * <p>So a process bears a mark if that is its hard limit, or if it is its soft limit and the policy
 * agrees. A JVM that is itself inside a tree uses the next limit, and leaves the outer mark alone.
 */
public final class Marker {
  /** Stands for no mark. */
  public static final long NONE = 0;

  /** RLIMIT_LOCKS, RLIMIT_RTTIME and RLIMIT_RSS. At the size of a mark, none has any effect. */
  private static final int[] RESOURCES = {10, 15, 5};

  private static final long UNLIMITED = -1;

  // A mark is, from its top: the tag 011, 38 bits of a count, the launching thread, and the policy.
  private static final int TAG_SHIFT = 61;
  private static final long TAG = 3;
  private static final int COUNT_SHIFT = 23;
  private static final long COUNT_MASK = (1L << 38) - 1;
  private static final int THREAD_MASK = (1 << 22) - 1;

  private static final int PR_MCE_KILL = 33;
  private static final int PR_MCE_KILL_GET = 34;
  private static final int PR_MCE_KILL_SET = 1;
  static final int POLICY_LATE = 0;
  static final int POLICY_EARLY = 1;
  static final int POLICY_DEFAULT = 2;

  private static final long FIRST_PAUSE = MILLISECOND / 20;

  /** About 5 s of pauses, after which a window is taken to be abandoned. */
  private static final int MOST_PAUSES = 5000;

  /** Guards the JVM's limit. Every copy of this library in the JVM has the same interned string. */
  private static final Object WINDOW = "dev.safeexec.mark";

  private final int self = (int) Syscall.GETPID.call(0);

  /** The policy of the JVM's threads, or a negated errno. */
  private final long policy = Syscall.PRCTL.call(PR_MCE_KILL_GET);

  /** The policy that children are born with. It differs from the JVM's. */
  private final int childPolicy = policy == POLICY_LATE ? POLICY_DEFAULT : POLICY_LATE;

  /** The limit in use, or -1. */
  private final int resource;

  /** Starts anywhere, so that the marks of two JVMs do not meet. */
  private final AtomicLong count = new AtomicLong(new SplittableRandom().nextLong());

  /** A process's soft and hard limit, or why they could not be read. */
  public record Limit(long soft, long hard, int errno) {}

  Marker() {
    int free = -1;
    synchronized (WINDOW) {
      for (int i = 0; i < RESOURCES.length && free < 0; i++) {
        free = claim(RESOURCES[i]) ? RESOURCES[i] : -1;
      }
    }
    resource = free;
  }

  /** Tells whether this JVM may use the limit, and settles a mark that it inherited there. */
  private boolean claim(int candidate) {
    Limit own = get(0, candidate);
    if (own.errno != 0 || own.hard != UNLIMITED) {
      return false;
    }
    if (own.soft != UNLIMITED && own.soft >>> TAG_SHIFT != TAG) {
      return false;
    }
    if (own.soft != UNLIMITED && agrees(own.soft, policy)) {
      // We are in that tree. Our children's policy will differ, so they need the hard limit.
      set(0, candidate, own.soft, own.soft);
      return false;
    }
    boolean openInThisJvm =
        own.soft != UNLIMITED && Syscall.TGKILL.call(self, threadOf(own.soft), 0) == 0;
    return openInThisJvm || set(0, candidate, UNLIMITED, UNLIMITED);
  }

  /** Tells whether children get marks. They do not inside a sandbox, or three runs deep. */
  public boolean works() {
    return resource >= 0;
  }

  /** Returns a new mark, for a child that is held until it has been given to {@link #fix}. */
  public long next() {
    if (!works()) {
      return NONE;
    }
    return TAG << TAG_SHIFT
        | (count.incrementAndGet() & COUNT_MASK) << COUNT_SHIFT
        | (Syscall.GETTID.call(0) & THREAD_MASK) << 1
        | (childPolicy == POLICY_LATE ? 1 : 0);
  }

  /** Has the next child of this thread inherit a mark that this thread got from {@link #next}. */
  public void open(long mark) {
    if (mark == NONE || policy < 0) {
      return;
    }
    long expected = UNLIMITED;
    long waitedFor = UNLIMITED;
    int pauses = 0;
    for (long holder; (holder = replace(expected, mark)) != mark; ) {
      if (holder >>> TAG_SHIFT != TAG) {
        return; // Something else has set the limit, and it is not ours to change.
      }
      pauses = holder == waitedFor ? pauses + 1 : 0;
      waitedFor = holder;
      Descriptors.sleep(Math.min(FIRST_PAUSE * (pauses + 1), MILLISECOND));
      expected = pauses >= MOST_PAUSES || hasItsChild(holder) ? holder : UNLIMITED;
    }
    Syscall.PRCTL.call(PR_MCE_KILL, PR_MCE_KILL_SET, childPolicy);
  }

  /**
   * Undoes {@link #open}, even one that failed halfway, and fixes the mark on the child.
   *
   * @param pid the child, or no positive number if there is none
   */
  public void finish(long mark, int pid) {
    if (mark == NONE) {
      return;
    }
    while (true) {
      try {
        if (pid > 0) {
          fix(pid, mark);
        }
        if (policy >= 0) {
          Syscall.PRCTL.call(PR_MCE_KILL, PR_MCE_KILL_SET, policy);
          replace(mark, UNLIMITED);
        }
        return;
      } catch (OutOfMemoryError shortage) {
        Shortages.pause();
      }
    }
  }

  /** Makes the mark a child's hard limit. */
  public void fix(int pid, long mark) {
    if (mark != NONE) {
      set(pid, resource, mark, mark);
    }
  }

  /** Changes the JVM's soft limit if it is unlimited or as expected. Returns what it is then. */
  @CanIgnoreReturnValue
  private long replace(long expected, long value) {
    synchronized (WINDOW) {
      long soft = get(0, resource).soft;
      if (soft != expected && soft != UNLIMITED) {
        return soft;
      }
      return set(0, resource, value, UNLIMITED) ? value : NONE;
    }
  }

  /** Tells whether the thread that opened a window is past the point where limits are copied. */
  private boolean hasItsChild(long mark) {
    String children = Descriptors.read("/proc/self/task/" + threadOf(mark) + "/children");
    if (children == null || children.isBlank()) {
      return false;
    }
    String list = children.strip();
    int youngest = Integer.parseInt(list.substring(list.lastIndexOf(' ') + 1));
    return limitOf(youngest).soft == mark;
  }

  private static long threadOf(long mark) {
    return mark >>> 1 & THREAD_MASK;
  }

  /** Tells whether a process that has the mark as its soft limit, and that policy, bears it. */
  static boolean agrees(long mark, long policy) {
    return policy == ((mark & 1) == 1 ? POLICY_LATE : POLICY_DEFAULT);
  }

  /** Reads the limit that holds marks. It takes the same user and group, or a capability. */
  Limit limitOf(int pid) {
    return get(pid, resource);
  }

  /** Finds that limit in the text of {@code /proc/PID/limits}, which anybody may read. */
  Limit limitIn(String table) {
    String[] rows = table.split("\n", -1);
    if (rows.length <= resource + 1) {
      return new Limit(NONE, NONE, Errno.ESRCH);
    }
    int nameWidth = rows[0].indexOf("Soft");
    String[] values = rows[resource + 1].substring(nameWidth).split(" +", -1);
    return new Limit(parse(values[0]), parse(values[1]), 0);
  }

  private static long parse(String value) {
    return value.equals("unlimited") ? UNLIMITED : Long.parseUnsignedLong(value);
  }

  private static Limit get(int pid, int resource) {
    try (Scratch limit = Scratch.take(2 * Long.BYTES)) {
      long result = Syscall.PRLIMIT64.call(pid, resource, 0, limit.address);
      return result < 0
          ? new Limit(NONE, NONE, (int) -result)
          : new Limit(limit.bytes.getLong(), limit.bytes.getLong(), 0);
    }
  }

  @CanIgnoreReturnValue
  private static boolean set(int pid, int resource, long soft, long hard) {
    try (Scratch limit = Scratch.take(2 * Long.BYTES)) {
      limit.bytes.putLong(soft).putLong(hard);
      return Syscall.PRLIMIT64.call(pid, resource, limit.address, 0) == 0;
    }
  }
}
