package dev.safeexec.internal.supervise;

import dev.safeexec.command.ExecException;
import dev.safeexec.fork.ForkException;
import dev.safeexec.internal.base.Times;
import dev.safeexec.internal.fork.ForkInternals;
import dev.safeexec.internal.ipc.jvm.JvmSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntFunction;

/**
 * Keeps numbered slots filled with ready JVMs. It is thread-safe.
 *
 * <p>To retire a JVM is to raise {@code DRAIN} and {@code FINISHED}, wait for it until a deadline
 * that starts at once, and then stop it. An interrupt of a waiting caller stops it without that
 * wait, and the flag is kept.
 */
public final class Supervisor {
  private final IntFunction<JvmSpec> plans;
  private final RestartPolicy policy;
  private final Listener listener;

  /** Held throughout a scale or a replacement. {@link #close} does not need it. */
  private final ReentrantLock changing = new ReentrantLock();

  // Guarded by this. Slot n is at index n - 1; everyone includes those arriving and leaving.
  private final List<Keeper> slots = new ArrayList<>();
  private final List<Keeper> everyone = new ArrayList<>();
  private boolean closed;

  /**
   * Creates a supervisor with no slots.
   *
   * @param plans called with the slot's number before each launch
   */
  public Supervisor(IntFunction<JvmSpec> plans, RestartPolicy policy, Listener listener) {
    this.plans = plans;
    this.policy = policy;
    this.listener = listener;
  }

  /**
   * Retires the slots above {@code count}, or starts the missing ones side by side, and refills any
   * that gave up. It returns once the old JVMs are dead and the new ones ready.
   *
   * @throws ExecException if a new JVM never got ready; the other new ones are then retired
   */
  public void scale(int count, Duration drain) {
    lock();
    try {
      List<Keeper> surplus;
      List<Integer> numbers = new ArrayList<>();
      synchronized (this) {
        List<Keeper> tail = slots.subList(Math.min(count, slots.size()), slots.size());
        surplus = List.copyOf(tail);
        tail.clear();
        for (int number = 1; number <= count; number++) {
          if (number > slots.size() || slots.get(number - 1).gaveUp()) {
            numbers.add(number);
          }
        }
      }
      retire(surplus, drain);
      fill(numbers, drain);
    } finally {
      changing.unlock();
    }
  }

  /**
   * Slot by slot, starts one more JVM, waits until it is ready, and then retires the old one.
   *
   * @throws ExecException if a new JVM never got ready; its slot and the later ones keep theirs
   */
  public void replaceAll(Duration drain) {
    lock();
    try {
      for (int number = 1; number <= size(); number++) {
        fill(List.of(number), drain);
      }
    } finally {
      changing.unlock();
    }
  }

  private void fill(List<Integer> numbers, Duration drain) {
    List<Keeper> fresh = new ArrayList<>();
    List<Keeper> unwanted = fresh;
    try {
      synchronized (this) {
        if (closed) {
          throw new ForkException("The workers have been closed.");
        }
        for (int number : numbers) {
          int restarts = number > slots.size() ? 0 : slots.get(number - 1).restarts();
          fresh.add(enlist(number, restarts, new Deaths(policy)));
          fresh.get(fresh.size() - 1).start(true);
        }
      }
      fresh.forEach(Keeper::awaitFirst);
      unwanted = install(fresh);
    } finally {
      retire(unwanted, drain);
    }
  }

  /** Puts keepers in their slots, and returns those whom they displace. */
  private synchronized List<Keeper> install(List<Keeper> fresh) {
    List<Keeper> displaced = new ArrayList<>();
    for (Keeper keeper : fresh) {
      if (keeper.number > slots.size()) {
        slots.add(keeper);
      } else {
        displaced.add(slots.set(keeper.number - 1, keeper));
      }
    }
    return displaced;
  }

  private synchronized Keeper enlist(int number, int restarts, Deaths deaths) {
    Keeper keeper = new Keeper(number, restarts, deaths, plans, policy, listener);
    everyone.add(keeper);
    return keeper;
  }

  /**
   * Refills, without waiting, each slot that gave up and whose window has since moved on. {@link
   * Listener#revived} is called under a lock, so it must be brief.
   */
  public synchronized void revive() {
    for (int i = 0; i < slots.size() && !closed; i++) {
      Keeper old = slots.get(i);
      if (old.gaveUp() && old.deaths.spend(System.nanoTime())) {
        everyone.remove(old);
        slots.set(i, enlist(old.number, old.restarts() + 1, old.deaths));
        listener.revived(old.number);
        slots.get(i).start(false);
      }
    }
  }

  /** The number of slots, filled or not. */
  public synchronized int size() {
    return slots.size();
  }

  /** Whether there are slots, and every one has spent its budget. */
  public synchronized boolean allGaveUp() {
    return !slots.isEmpty() && slots.stream().allMatch(Keeper::gaveUp);
  }

  /** The JVMs that are starting, serving or draining, by number and then by age. */
  public synchronized List<Member> members() {
    return everyone.stream()
        .map(Keeper::member)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparingInt(Member::number))
        .toList();
  }

  /** How many JVMs of the present slots have died unasked and been restarted. */
  public synchronized int restarts() {
    return slots.stream().mapToInt(Keeper::restarts).sum();
  }

  /**
   * Retires all JVMs side by side, ends any scale or replacement under way, and returns once all
   * are dead. It may be called again, with zero to cut the drain short.
   */
  public void close(Duration drain) {
    List<Keeper> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(everyone);
    }
    retire(all, drain);
  }

  private void retire(List<Keeper> keepers, Duration drain) {
    keepers.forEach(keeper -> keeper.retire(Times.nanos(drain)));
    boolean interrupted = false;
    for (int i = 0; i < keepers.size(); ) {
      try {
        keepers.get(i).join();
        i++;
      } catch (InterruptedException e) {
        interrupted = true;
        keepers.forEach(keeper -> keeper.retire(0));
      }
    }
    synchronized (this) {
      everyone.removeAll(keepers);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void lock() {
    try {
      changing.lockInterruptibly();
    } catch (InterruptedException e) {
      throw ForkInternals.interrupted("another change of the workers to end", e);
    }
  }
}
