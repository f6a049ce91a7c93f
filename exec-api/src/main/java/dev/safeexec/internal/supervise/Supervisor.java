package dev.safeexec.internal.supervise;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.safeexec.command.ExecException;
import dev.safeexec.internal.base.Clock;
import dev.safeexec.internal.base.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps numbered slots filled with ready members. It is thread-safe.
 *
 * <p>A member that is retired has {@code drainNanos} to finish its work, from that moment, and is
 * then stopped. An interrupt of a waiting caller stops it at once, and the flag is kept.
 *
 * @param <M> the kind of member
 */
public final class Supervisor<M extends Member> {
  final Launcher<M> launcher;
  final MemberListener<M> listener;
  final RestartPolicy policy;
  final Clock clock;

  /** Held throughout a change that its caller waits for. {@link #close} does not need it. */
  private final ReentrantLock changing = new ReentrantLock();

  @GuardedBy("this")
  private final TreeMap<Integer, SlotSupervisor<M>> slots = new TreeMap<>();

  /** All that have a thread, oldest first: also those about to take a slot, or to leave one. */
  @GuardedBy("this")
  private final List<SlotSupervisor<M>> running = new ArrayList<>();

  /** Why each empty slot gave up, the latest last. */
  @GuardedBy("this")
  private final Map<SlotSupervisor<M>, ExecException> givenUp = new LinkedHashMap<>();

  @GuardedBy("this")
  private int restartsOfVacatedSlots;

  @GuardedBy("this")
  private boolean closed;

  private volatile boolean anyGaveUp;

  /** Creates a supervisor with no slots. The clock times the back-off and the budget. */
  public Supervisor(
      Launcher<M> launcher, MemberListener<M> listener, RestartPolicy policy, Clock clock) {
    this.launcher = launcher;
    this.listener = listener;
    this.policy = policy;
    this.clock = clock;
  }

  /**
   * Retires the slots above {@code count}, or starts the missing ones side by side, and refills any
   * that gave up. It returns once the old members are dead and the new ones ready.
   *
   * @throws ExecException if a new member never got ready; the other new ones are then retired
   */
  public void scale(int count, long drainNanos) {
    inTurn(() -> {
      List<SlotSupervisor<M>> surplus;
      List<Integer> missing = new ArrayList<>();
      synchronized (this) {
        surplus = List.copyOf(slots.tailMap(count, false).values());
        slots.tailMap(count, false).clear();
        for (int number = 1; number <= count; number++) {
          if (!slots.containsKey(number) || givenUp.containsKey(slots.get(number))) {
            missing.add(number);
          }
        }
        noteChange();
      }
      retire(surplus, drainNanos);
      fill(missing, drainNanos);
    });
  }

  /**
   * Slot by slot, starts one more member, waits until it is ready, and then retires the old one.
   *
   * @throws ExecException if a new member never got ready; its slot and the later ones keep theirs
   */
  public void replaceAll(long drainNanos) {
    inTurn(() -> numbers().forEach(number -> fill(List.of(number), drainNanos)));
  }

  /** Does the same for one slot, and returns false if there is no such slot. */
  public boolean replace(int number, long drainNanos) {
    boolean[] found = new boolean[1];
    inTurn(() -> {
      found[0] = numbers().contains(number);
      fill(found[0] ? List.of(number) : List.of(), drainNanos);
    });
    return found[0];
  }

  /**
   * Retires a slot's member first, and then starts another with a fresh budget, for members that
   * cannot run side by side.
   *
   * @throws ExecException if the new member never got ready; the slot then goes on trying
   */
  public void restart(int number, long drainNanos) {
    inTurn(() -> {
      SlotSupervisor<M> old;
      synchronized (this) {
        old = Objects.requireNonNull(slots.get(number));
      }
      retire(List.of(old), drainNanos);
      SlotSupervisor<M> fresh;
      synchronized (this) {
        requireOpen(number);
        fresh = occupy(number, old.restarts(), new RestartHistory(policy));
      }
      fresh.awaitFirst();
    });
  }

  /** Adds a slot with the lowest free number, and does not wait for its member. */
  public synchronized void addSlot() {
    int number = 1;
    while (slots.containsKey(number)) {
      number++;
    }
    if (!closed) {
      var _ = occupy(number, 0, new RestartHistory(policy));
    }
  }

  /** Refills, without waiting, each slot that gave up and whose window has since moved on. */
  public void revive() {
    if (anyGaveUp) {
      synchronized (this) {
        for (SlotSupervisor<M> old : List.copyOf(givenUp.keySet())) {
          if (!closed && old.history.spend(clock.nanoTime())) {
            var _ = occupy(old.number, old.restarts() + 1, old.history);
          }
        }
      }
    }
  }

  private void fill(List<Integer> numbers, long drainNanos) {
    List<SlotSupervisor<M>> fresh = new ArrayList<>(numbers.size());
    List<SlotSupervisor<M>> unwanted = fresh;
    try {
      synchronized (this) {
        requireOpen(1);
        for (int number : numbers) {
          SlotSupervisor<M> old = slots.get(number);
          int restarts = old == null ? 0 : old.restarts();
          fresh.add(start(number, restarts, new RestartHistory(policy), false));
        }
      }
      fresh.forEach(SlotSupervisor::awaitFirst);
      unwanted = install(fresh);
    } finally {
      retire(unwanted, drainNanos);
    }
  }

  /** Gives their slots to those whose members are ready, and returns those whom they displace. */
  private synchronized List<SlotSupervisor<M>> install(List<SlotSupervisor<M>> fresh) {
    List<SlotSupervisor<M>> displaced = new ArrayList<>(fresh.size());
    for (SlotSupervisor<M> slot : fresh) {
      displaced.add(slots.put(slot.number, slot));
    }
    displaced.removeIf(Objects::isNull);
    noteChange();
    return displaced;
  }

  /** Gives a slot at once to a thread that goes on trying if its first member fails. */
  @GuardedBy("this")
  private SlotSupervisor<M> occupy(int number, int restarts, RestartHistory history) {
    SlotSupervisor<M> slot = start(number, restarts, history, true);
    slots.put(number, slot);
    noteChange();
    return slot;
  }

  @GuardedBy("this")
  private SlotSupervisor<M> start(
      int number, int restarts, RestartHistory history, boolean persistent) {
    SlotSupervisor<M> slot = new SlotSupervisor<>(this, number, restarts, history, persistent);
    running.add(slot);
    try {
      slot.start();
    } catch (OutOfMemoryError noThread) {
      running.remove(slot);
      throw noThread;
    }
    return slot;
  }

  @GuardedBy("this")
  private void requireOpen(int number) {
    if (closed) {
      throw launcher.failure(launcher.name(number) + " has been closed for good.", null);
    }
  }

  void gaveUp(SlotSupervisor<M> slot, ExecException failure) {
    synchronized (this) {
      givenUp.put(slot, failure);
    }
    listener.gaveUp(slot.number, failure);
  }

  /** Hears that a slot's thread is about to end. */
  synchronized void ended(SlotSupervisor<M> slot, boolean vacated) {
    running.remove(slot);
    if (vacated && slots.remove(slot.number, slot)) {
      restartsOfVacatedSlots += slot.restarts();
    }
    noteChange();
  }

  @GuardedBy("this")
  private void noteChange() {
    List<SlotSupervisor<M>> current = new ArrayList<>(running);
    current.addAll(slots.values());
    givenUp.keySet().retainAll(current);
    anyGaveUp = !givenUp.isEmpty();
    @Nullable ExecException outage = null;
    if (!slots.isEmpty() && givenUp.keySet().containsAll(slots.values())) {
      outage = givenUp.values().stream().reduce((earlier, later) -> later).orElseThrow();
    }
    listener.slotsChanged(outage);
  }

  /** The numbers of the slots, filled or not. */
  public synchronized List<Integer> numbers() {
    return List.copyOf(slots.keySet());
  }

  /** Whether some slot is empty because its budget is spent. */
  public boolean anyGaveUp() {
    return anyGaveUp;
  }

  /** The members that are starting, serving or draining, by number and then by age. */
  public synchronized List<M> members() {
    return running.stream()
        .map(SlotSupervisor::member)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparingInt(Member::number))
        .toList();
  }

  /** How many members have died unasked and been restarted. */
  public synchronized int restarts() {
    return restartsOfVacatedSlots
        + slots.values().stream().mapToInt(SlotSupervisor::restarts).sum();
  }

  /**
   * Retires all members side by side, ends any change under way, and returns once all are dead. It
   * may be called again, with less time.
   */
  public void close(long drainNanos) {
    List<SlotSupervisor<M>> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(running);
    }
    retire(all, drainNanos);
  }

  private void retire(List<SlotSupervisor<M>> leaving, long drainNanos) {
    long start = System.nanoTime();
    boolean interrupted = Thread.interrupted();
    long limit = interrupted ? 0 : drainNanos;
    for (int done = 0; done < leaving.size(); ) {
      for (int i = done; i < leaving.size(); i++) {
        leaving.get(i).retire(limit);
      }
      try {
        long wait = limit <= 0 ? Times.NEVER : Times.left(limit, start);
        while (done < leaving.size() && leaving.get(done).join(wait)) {
          done++;
          wait = limit <= 0 ? Times.NEVER : Times.left(limit, start);
        }
      } catch (InterruptedException e) {
        interrupted = true;
      }
      // An earlier caller may have allowed more time than this one has.
      limit = 0;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void inTurn(Runnable change) {
    try {
      changing.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw launcher.failure("Interrupted while waiting for a start or a restart.", e);
    }
    try {
      change.run();
    } finally {
      changing.unlock();
    }
  }
}
