package dev.safeexec.internal.os.unix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Processes on a Unix without Linux's {@code /proc}, above all macOS. The JDK gives their parents,
 * and {@code ps} their variables and groups. Its options mean the same on macOS, BSD and Linux.
 */
final class PsView implements ProcessView {
  private static final String PS = "/bin/ps";
  private static final Pattern ROW = Pattern.compile("(?md)^ *(\\d{1,10}) +(.*)$");

  private final SharedSnapshot<Map<Long, List<ProcessHandle>>> childrenByParent =
      new SharedSnapshot<>(this::readAllParents);
  private final SharedSnapshot<List<Orphan>> orphans = new SharedSnapshot<>(this::findOrphans);
  private final SharedSnapshot<Map<Long, String>> groups =
      new SharedSnapshot<>(() -> ps("ax", "pgid", List.of()));

  /** Guarded by {@link #childrenByParent}. A parent changes only when it dies. */
  private Map<ProcessHandle, ProcessHandle> knownParents = Map.of();

  /** Guarded by {@link #orphans}. It spares starting {@code ps} while no orphan is new. */
  private Map<ProcessHandle, Orphan> knownOrphans = Map.of();

  @Override
  public @Nullable ProcessHandle running(long pid) {
    return ProcessHandle.of(pid).orElse(null);
  }

  @Override
  public List<Long> children(long pid, long notBefore) throws IOException {
    return childrenByParent.since(notBefore).getOrDefault(pid, List.of()).stream()
        .map(ProcessHandle::pid)
        .toList();
  }

  @Override
  public @Nullable List<Orphan> orphans(long notBefore) throws IOException {
    return new File(PS).canExecute() ? orphans.since(notBefore) : null;
  }

  /** The {@code ps} of macOS shows no session, but a new session is also a new group. */
  @Override
  public boolean isDaemon(long pid, long notBefore) throws IOException {
    Map<Long, String> groupOf = groups.since(notBefore);
    String group = groupOf.get(pid);
    return group != null && !group.equals(groupOf.get(ProcessHandle.current().pid()));
  }

  private Map<Long, List<ProcessHandle>> readAllParents() {
    Set<ProcessHandle> all = ProcessHandle.allProcesses().collect(Collectors.toSet());
    Map<ProcessHandle, ProcessHandle> parents = new HashMap<>();
    Map<Long, List<ProcessHandle>> children = new HashMap<>();
    for (ProcessHandle process : all) {
      ProcessHandle parent = knownParents.get(process);
      parent = all.contains(parent) ? parent : process.parent().orElse(null);
      if (parent != null) {
        parents.put(process, parent);
        children.computeIfAbsent(parent.pid(), key -> new ArrayList<>()).add(process);
      }
    }
    knownParents = parents;
    return children;
  }

  /** On macOS every orphan goes to process 1. */
  private List<Orphan> findOrphans() throws IOException {
    List<ProcessHandle> adopted =
        ProcessHandle.of(1).stream().flatMap(ProcessHandle::children).toList();
    String unknown =
        adopted.stream()
            .filter(process -> !knownOrphans.containsKey(process))
            .map(process -> Long.toString(process.pid()))
            .collect(joining(","));
    Map<Long, String> variables =
        unknown.isEmpty() ? Map.of() : ps("eww", "command", List.of("-p", unknown));
    Map<ProcessHandle, Orphan> found = new HashMap<>();
    for (ProcessHandle process : adopted) {
      List<String> marks = RunMark.findIn(variables.getOrDefault(process.pid(), ""));
      found.put(
          process,
          Objects.requireNonNullElse(knownOrphans.get(process), new Orphan(process, marks)));
    }
    knownOrphans = found;
    return List.copyOf(found.values());
  }

  /** Returns one column of its output, by pid. */
  private static Map<Long, String> ps(String options, String column, List<String> selection)
      throws IOException {
    Stream<String> fixed = Stream.of(PS, options, "-o", "pid=", "-o", column + "=");
    Process ps = HelperProgram.start(Stream.concat(fixed, selection.stream()).toList());
    ps.getOutputStream().close();
    Map<Long, String> rows = new HashMap<>();
    try (InputStream out = ps.getInputStream()) {
      Matcher row = ROW.matcher(new String(out.readAllBytes(), ISO_8859_1));
      while (row.find()) {
        rows.putIfAbsent(Long.valueOf(row.group(1)), row.group(2).strip());
      }
    }
    return rows;
  }
}
