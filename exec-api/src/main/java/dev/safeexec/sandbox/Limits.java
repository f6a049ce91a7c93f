package dev.safeexec.sandbox;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.os.Capability;
import dev.safeexec.internal.run.start.Engines;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a program and its descendants may use, with or without a {@link Sandbox}. It is immutable:
 * each method returns a copy. A tree that passes a limit is killed, and the run throws {@code
 * ResourceLimitException}. Where limits cannot be enforced, the start is refused.
 */
public final class Limits {
  private static final int UNSET = 0;
  private static final Limits NONE = new Limits(UNSET, UNSET, UNSET, UNSET, UNSET, null);

  private final long memory;
  private final long cpuNanos;
  private final long fileSize;
  private final int processes;
  private final int openFiles;
  private final @Nullable Path cgroup;

  private Limits(
      long memory,
      long cpuNanos,
      long fileSize,
      int processes,
      int openFiles,
      @Nullable Path cgroup) {
    this.memory = memory;
    this.cpuNanos = cpuNanos;
    this.fileSize = fileSize;
    this.processes = processes;
    this.openFiles = openFiles;
    this.cgroup = cgroup;
  }

  /** Returns limits of which none is set. Even these have the tree's peak memory measured. */
  public static Limits create() {
    return NONE;
  }

  /** Tells whether the engine in use has limits at all. The portable one does not. */
  public static boolean isSupported() {
    return Engines.current().has(Capability.LIMITS);
  }

  /**
   * Limits the memory that the whole tree holds, in bytes. Address space that is only reserved does
   * not count. On Linux it is sampled, and so can be passed briefly, unless a {@link #cgroup} is
   * set.
   */
  public Limits memory(long bytes) {
    return new Limits(positive(bytes, "memory"), cpuNanos, fileSize, processes, openFiles, cgroup);
  }

  /** Returns the limit on memory, in bytes. */
  public OptionalLong memory() {
    return memory == UNSET ? OptionalLong.empty() : OptionalLong.of(memory);
  }

  /** Limits the user and system time of the whole tree, summed over all cores. */
  public Limits cpuTime(Duration time) {
    if (time.isNegative() || time.isZero()) {
      throw new IllegalArgumentException("cpuTime must be positive, but is " + time + ".");
    }
    return new Limits(memory, Times.nanos(time), fileSize, processes, openFiles, cgroup);
  }

  /** Returns the limit on CPU time. */
  public Optional<Duration> cpuTime() {
    return cpuNanos == UNSET ? Optional.empty() : Optional.of(Duration.ofNanos(cpuNanos));
  }

  /** Limits the size of each file written, in bytes. It does not limit their number. */
  public Limits fileSize(long bytes) {
    return new Limits(memory, cpuNanos, positive(bytes, "fileSize"), processes, openFiles, cgroup);
  }

  /** Returns the limit on a file's size, in bytes. */
  public OptionalLong fileSize() {
    return fileSize == UNSET ? OptionalLong.empty() : OptionalLong.of(fileSize);
  }

  /** Limits how many processes the tree has at once, the program included. Threads do not count. */
  public Limits processes(int count) {
    positive(count, "processes");
    return new Limits(memory, cpuNanos, fileSize, count, openFiles, cgroup);
  }

  /** Returns the limit on processes. */
  public OptionalInt processes() {
    return processes == UNSET ? OptionalInt.empty() : OptionalInt.of(processes);
  }

  /**
   * Limits the descriptors that each process has open, its three streams included. Opening one more
   * fails in the program, which goes on or ends as it sees fit.
   */
  public Limits openFiles(int count) {
    positive(count, "openFiles");
    return new Limits(memory, cpuNanos, fileSize, processes, count, cgroup);
  }

  /** Returns the limit on each process's descriptors. */
  public OptionalInt openFiles() {
    return openFiles == UNSET ? OptionalInt.empty() : OptionalInt.of(openFiles);
  }

  /**
   * Runs the tree in a new cgroup under this one, so that the kernel enforces {@link #memory(long)}
   * exactly and counts all CPU time. The new cgroup is removed afterwards, with all that runs in
   * it.
   *
   * @param delegated a cgroup v2 directory that this user may write to, and that holds no process
   */
  public Limits cgroup(Path delegated) {
    return new Limits(
        memory, cpuNanos, fileSize, processes, openFiles, Sandbox.absolute(delegated));
  }

  /** Returns the cgroup under which the tree runs. */
  public Optional<Path> cgroup() {
    return Optional.ofNullable(cgroup);
  }

  /** Returns the tighter of each pair of limits. If both name a cgroup, this one's stays. */
  public Limits and(Limits other) {
    return new Limits(
        tighter(memory, other.memory),
        tighter(cpuNanos, other.cpuNanos),
        tighter(fileSize, other.fileSize),
        (int) tighter(processes, other.processes),
        (int) tighter(openFiles, other.openFiles),
        cgroup != null ? cgroup : other.cgroup);
  }

  private static long tighter(long a, long b) {
    return a == UNSET || b == UNSET ? Math.max(a, b) : Math.min(a, b);
  }

  private static long positive(long value, String name) {
    if (value <= 0) {
      throw new IllegalArgumentException(name + " must be positive, but is " + value + ".");
    }
    return value;
  }

  private List<Object> settings() {
    return List.of(memory(), cpuTime(), fileSize(), processes(), openFiles(), cgroup());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Limits that && settings().equals(that.settings());
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(settings());
  }

  /** Lists those that are set, as in {@code Limits[memory 512 MiB, cpuTime 30 s]}. */
  @Override
  public String toString() {
    List<String> set = new ArrayList<>();
    memory().ifPresent(bytes -> set.add("memory " + MessageText.size(bytes)));
    cpuTime().ifPresent(time -> set.add("cpuTime " + MessageText.time(cpuNanos)));
    fileSize().ifPresent(bytes -> set.add("fileSize " + MessageText.size(bytes)));
    processes().ifPresent(count -> set.add("processes " + count));
    openFiles().ifPresent(count -> set.add("openFiles " + count));
    cgroup().ifPresent(path -> set.add("cgroup " + MessageText.escape(path.toString())));
    return "Limits" + set;
  }
}
