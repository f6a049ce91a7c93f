package dev.safeexec.errorprone.analysis;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.util.Context;
import dev.safeexec.errorprone.index.Member;
import dev.safeexec.errorprone.index.ProjectIndex;
import dev.safeexec.errorprone.index.Visibility;
import dev.safeexec.errorprone.summaries.SinkPath;
import dev.safeexec.errorprone.summaries.Summary;
import dev.safeexec.errorprone.summaries.SummaryFiles;
import dev.safeexec.errorprone.summaries.SummaryJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The summaries of all members: those of this compilation as they grow, and those on the class
 * path.
 */
final class SummaryTable {
  /** What is known about one member. */
  private static final class Row {
    final Map<Member, Summary> found = new LinkedHashMap<>();
    final Set<Member> readers = new LinkedHashSet<>();
    @Nullable List<Summary> stored;
    @Nullable Merged merged;
  }

  /**
   * The summaries of a member from all authors: its own body, its overrides, and the readers of its
   * fields.
   */
  record Merged(List<SinkPath> sinks, List<Summary.Argv> argvs, List<Summary.Effect> effects) {}

  /** How many commands and results of a method's overrides are followed. */
  private static final int MAX_MERGED = 16;

  private final ProjectIndex index;
  private final Set<String> compiled;
  private final SummaryFiles files;
  private final Map<String, Row> rows = new HashMap<>();
  private final Map<Member, Map<String, Summary>> published = new HashMap<>();
  private final Map<String, Boolean> called = new HashMap<>();

  SummaryTable(ProjectIndex index, Context context) {
    this.index = index;
    this.compiled = index.topLevelClasses();
    this.files = new SummaryFiles(context, compiled);
  }

  List<String> storedNotableMembers() {
    return files.notableMembers();
  }

  /** What is known about a member so far. The reader runs again if that changes. */
  Merged read(String key, Member reader) {
    Row row = row(key);
    row.readers.add(reader);
    if (row.merged == null) {
      row.stored = row.stored == null ? files.of(key) : row.stored;
      row.merged = merge(Iterables.concat(row.stored, row.found.values()));
    }
    return row.merged;
  }

  private static Merged merge(Iterable<Summary> summaries) {
    List<SinkPath> sinks = new ArrayList<>();
    List<Summary.Argv> argvs = new ArrayList<>();
    List<Summary.Effect> effects = new ArrayList<>();
    for (Summary summary : summaries) {
      sinks.addAll(summary.sinks());
      argvs.addAll(summary.argvs());
      Summary.Effect effect = summary.effect();
      if (effect != null && (!effect.override() || effects.size() < MAX_MERGED)) {
        effects.add(effect);
      }
    }

    return new Merged(
        SinkPath.distinct(sinks), argvs.subList(0, Math.min(argvs.size(), MAX_MERGED)), effects);
  }

  Set<Member> readersOf(String key) {
    return row(key).readers;
  }

  /**
   * Replaces what a member's last run found, and returns the keys whose summary changed.
   *
   * @param giveUp whether summaries may now only gain sinks, so that a cycle of calls ends
   */
  Set<String> publish(Member author, Map<String, Summary> found, boolean giveUp) {
    Map<String, Summary> before = published.getOrDefault(author, Map.of());
    Map<String, Summary> after = new LinkedHashMap<>();
    Set<String> changed = new LinkedHashSet<>();
    for (String key : Sets.union(found.keySet(), before.keySet())) {
      Summary old = before.getOrDefault(key, Summary.EMPTY);
      Summary next = found.getOrDefault(key, Summary.EMPTY).following(old, giveUp);
      after.put(key, next);
      if (!next.equals(old)) {
        row(key).found.put(author, next);
        row(key).merged = null;
        changed.add(key);
      }
    }
    published.put(author, after);
    return changed;
  }

  /** Whether any code of this module, compiled now or before, calls a method. */
  boolean isCalled(String key) {
    return called.computeIfAbsent(
        key, _ -> !index.usersOf(key).isEmpty() || files.has(key, SummaryFiles.Kind.USE));
  }

  /** Whether a class that is not public has a subclass. */
  boolean isExtended(Symbol type) {
    return !index.subclassesOf(type).isEmpty() || files.has(index.key(type), SummaryFiles.Kind.USE);
  }

  /** Whether a member belongs to the module that is being compiled. */
  boolean isInModule(String key) {
    String topLevel = key.substring(0, CharMatcher.anyOf("$#").indexIn(key));
    return compiled.contains(topLevel) || files.isInOutput(topLevel);
  }

  /**
   * Writes the summaries beside the classes, with the uses that a later compilation could not see.
   */
  void store(Set<String> notable) {
    Map<String, String> names = new HashMap<>();
    index.files.forEach(file -> names.put(file.path(), file.portableName()));
    SummaryJson json = new SummaryJson(names);
    List<SummaryFiles.Entry> entries = new ArrayList<>();
    published.forEach((author, summaries) ->
        summaries.forEach((key, summary) -> {
          if (isWorthStoring(author, summary)) {
            entries.add(
                entry(
                    author.symbol,
                    key,
                    summary.notable() ? SummaryFiles.Kind.COMMAND : SummaryFiles.Kind.VALUE,
                    json.write(summary)));
          }
        }));
    for (String key : notable) {
      index
          .usersOf(key)
          .forEach(user -> entries.add(entry(user.symbol, key, SummaryFiles.Kind.USE, "")));
    }
    for (ClassSymbol type : index.classes()) {
      Symbol parent = type.getSuperclass().tsym;
      if (parent != null && !Visibility.isPublic(parent)) {
        entries.add(entry(type, index.key(parent), SummaryFiles.Kind.USE, ""));
      }
    }
    files.write(entries);
  }

  private static boolean isWorthStoring(Member author, Summary summary) {
    boolean local =
        (author.symbol instanceof MethodSymbol && author.symbol.isPrivate())
            || Visibility.isHidden(author.symbol.enclClass());
    return summary.notable() || (summary.effect() != null && !local);
  }

  private SummaryFiles.Entry entry(Symbol author, String key, SummaryFiles.Kind kind, String json) {
    return new SummaryFiles.Entry(index.key(author.outermostClass()), key, kind, json);
  }

  private Row row(String key) {
    return rows.computeIfAbsent(key, _ -> new Row());
  }
}
