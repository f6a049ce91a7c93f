package dev.safeexec.errorprone.analysis;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.Log;
import dev.safeexec.errorprone.findings.Findings;
import dev.safeexec.errorprone.index.CalleesFirst;
import dev.safeexec.errorprone.index.CommandHints;
import dev.safeexec.errorprone.index.Member;
import dev.safeexec.errorprone.index.ProjectIndex;
import dev.safeexec.errorprone.index.SourceIndex;
import dev.safeexec.errorprone.index.Visibility;
import dev.safeexec.errorprone.summaries.Summary;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs the members of a compilation until their summaries and fields have settled.
 *
 * <p>It starts with the members that call a sink or may build a command, and those whose results
 * other files need. A member runs again when something that it read has changed, and a summary that
 * has to do with commands brings in the member's callers. Nothing else is ever run.
 */
final class Solver {
  /** A member whose summary has changed this often is given up: its result is not constant. */
  private static final int MAX_CHANGES = 12;

  /** The progress of one member. */
  private static final class Job {
    final Member member;
    int rank = -1;
    int changes;
    long steps;

    /** Whether it must be run, by itself or inside its callers. */
    boolean wanted;

    /** Whether it has to do with commands, and is not run for its result alone. */
    boolean thorough;

    /** Whether a caller could not run it. */
    boolean skipped;

    boolean inlined;
    boolean failed;
    @Nullable Findings findings;

    Job(Member member) {
      this.member = member;
    }
  }

  final ProjectIndex index;
  final Visibility visibility;
  final CommandHints hints;
  final SummaryTable summaries;
  final FieldValues fields = new FieldValues(this);

  private final Analysis analysis;
  private final Log log;
  private final CalleesFirst order;
  private final Map<Member, Job> jobs = new LinkedHashMap<>();
  private final Set<Member> withEffect = new HashSet<>();
  private final Set<String> notable = new HashSet<>();
  private final Map<SourceIndex, Long> stepsInFile = new HashMap<>();
  private final TreeMap<Integer, Job> queue = new TreeMap<>();

  Solver(Analysis analysis, Context context) {
    this.analysis = analysis;
    log = Log.instance(context);
    index = new ProjectIndex(context);
    visibility = new Visibility(index);
    hints = new CommandHints(index, analysis.kinds, analysis::takesCommand);
    summaries = new SummaryTable(index, context);
    order = new CalleesFirst(index);
  }

  /** Finds what each file has to report, and leaves the summaries with the classes. */
  Map<CompilationUnitTree, Findings> solve() {
    for (Member member : index.members()) {
      if (!isClosed(member) && hints.hasEffect(member)) {
        withEffect.add(member);
        want(member, false);
      }
    }
    index.files.forEach(file -> hints.mayHoldFindings(file).forEach(member -> want(member, true)));
    summaries.storedNotableMembers().forEach(this::wantUsers);
    do {
      drain();
      // What no caller has run is dead, or is called by reflection.
      jobs.values().stream()
          .filter(job -> job.wanted && !job.inlined && job.findings == null)
          .forEach(this::schedule);
    } while (!queue.isEmpty());
    summaries.store(notable);
    Map<CompilationUnitTree, Findings> found = new HashMap<>();
    for (Member member : index.members()) {
      Job job = jobs.get(member);
      if (job != null && job.findings != null) {
        found.computeIfAbsent(member.file.tree, _ -> new Findings()).addAll(job.findings);
      }
    }
    return found;
  }

  /** Sweeps from callees to callers, so that each sweep runs a member at most once. */
  private void drain() {
    int rank = -1;
    while (!queue.isEmpty()) {
      rank = Objects.requireNonNullElse(queue.higherKey(rank), queue.firstKey());
      run(Objects.requireNonNull(queue.remove(rank)));
    }
  }

  private void run(Job job) {
    Member member = job.member;
    long others = stepsInFile.getOrDefault(member.file, 0L) - job.steps;
    MemberRun run = new MemberRun(analysis, this, member, others);
    Map<String, Summary> found = Map.of();
    try {
      found = run.summarize(withEffect.contains(member));
    } catch (RuntimeException | StackOverflowError e) {
      giveUp(job, e);
    }
    job.steps = run.steps();
    stepsInFile.put(member.file, others + job.steps);
    boolean first = job.findings == null;
    job.findings = run.findings();
    Set<String> changed = summaries.publish(member, found, job.changes >= MAX_CHANGES);
    job.changes += changed.isEmpty() ? 0 : 1;
    if (first && withEffect.contains(member)) {
      changed.add(index.key(member.symbol));
    }
    for (String key : changed) {
      summaries.readersOf(key).forEach(this::rerun);
      if (found.getOrDefault(key, Summary.EMPTY).notable()) {
        wantUsers(key);
      }
    }
  }

  /** A fault of the analysis costs one member its checks, and not the user their build. */
  private void giveUp(Job job, Throwable fault) {
    job.changes = MAX_CHANGES;
    if (!job.failed) {
      job.failed = true;
      log.printRawLines(
          Log.WriterKind.WARNING,
          "%s: warning: [safe-exec] %s is not fully checked, since the analysis failed. Please report this: %s at %s"
              .formatted(
                  job.member.file.path(),
                  job.member.symbol,
                  fault,
                  Arrays.stream(fault.getStackTrace()).limit(3).toList()));
    }
  }

  private void wantUsers(String key) {
    if (notable.add(key)) {
      index.usersOf(key).forEach(user -> want(user, true));
    }
  }

  /** Has a member run: by itself, or inside each caller if they are all in its file. */
  void want(Member first, boolean thorough) {
    Deque<Member> todo = new ArrayDeque<>(List.of(first));
    while (!todo.isEmpty()) {
      Job job = job(todo.pop());
      if (!job.wanted || (thorough && !job.thorough)) {
        job.wanted = true;
        job.thorough = thorough;
        boolean closed = isClosed(job.member);
        if (closed) {
          todo.addAll(index.usersOf(job.member.symbol));
        }
        if (!closed || job.skipped) {
          schedule(job);
        }
      }
    }
  }

  private boolean isClosed(Member member) {
    if (!(member.symbol instanceof MethodSymbol method)) {
      return member.tree instanceof VariableTree field && SourceIndex.isPrivateFunction(field);
    }
    // A builder is told apart from others of its class only through its summaries.
    boolean helper =
        analysis.kinds.wordsField(method.owner.type) == null
            || (method.isPrivate() && !method.isConstructor());
    return helper && visibility.isClosed(method, member.file);
  }

  /** Whether a member is worth following through all its helpers and fields. */
  boolean isThorough(Member member) {
    return job(member).thorough;
  }

  /** Notes that a call to a member was not followed, so that it must run by itself if at all. */
  void skip(Member member) {
    Job job = job(member);
    if (!job.skipped && job.wanted && job.findings == null) {
      schedule(job);
    }
    job.skipped = true;
  }

  void markInlined(Symbol symbol) {
    Member member = index.member(symbol);
    if (member != null) {
      job(member).inlined = true;
    }
  }

  /** Whether a member is going to say what it returns, but has not run yet. */
  boolean isPending(Symbol symbol) {
    Member member = index.member(symbol);
    return member != null && withEffect.contains(member) && job(member).findings == null;
  }

  void rerun(Member member) {
    schedule(job(member));
  }

  private void schedule(Job job) {
    job.rank = job.rank < 0 ? order.rank(job.member) : job.rank;
    queue.put(job.rank, job);
  }

  private Job job(Member member) {
    return jobs.computeIfAbsent(member, Job::new);
  }
}
