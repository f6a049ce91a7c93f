package dev.safeexec.errorprone.analysis;

import com.google.common.collect.Sets;
import com.google.errorprone.util.ASTHelpers;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.TreeInfo;
import dev.safeexec.errorprone.findings.Finding;
import dev.safeexec.errorprone.findings.FlowStep;
import dev.safeexec.errorprone.findings.Repair;
import dev.safeexec.errorprone.index.Member;
import dev.safeexec.errorprone.programs.Advice;
import dev.safeexec.errorprone.sinks.SinkTable;
import dev.safeexec.errorprone.sinks.TypeKinds;
import dev.safeexec.errorprone.summaries.SinkPath;
import dev.safeexec.errorprone.support.CommandNames;
import dev.safeexec.errorprone.support.Syntax;
import dev.safeexec.errorprone.values.Handover;
import dev.safeexec.errorprone.values.Origin;
import dev.safeexec.errorprone.values.Parameter;
import dev.safeexec.errorprone.values.Rule;
import dev.safeexec.errorprone.values.Text;
import dev.safeexec.errorprone.values.Value;
import dev.safeexec.errorprone.values.WordList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows non-constant text back from a sink, to the places where a person must edit.
 *
 * <p>A method that only forwards its parameter is passed over. A place that pastes the text into a
 * longer string is reported, and so is the place where it first appears. Where the way leads to a
 * parameter that other files fill, the rest of it goes into a summary for their calls to pick up.
 */
final class Tracer {

  private final Interpreter in;
  private final Map<String, List<SinkPath>> sinks = new LinkedHashMap<>();
  private final Map<Tree, Set<Rule>> reported = new HashMap<>();

  Tracer(Interpreter in) {
    this.in = in;
  }

  /** The ways from parameters to sinks, by the key of the member that has the parameter. */
  Map<String, List<SinkPath>> sinks() {
    return sinks;
  }

  /** The rules under which an origin has been dealt with. */
  Set<Rule> reported(Origin origin) {
    return reported.getOrDefault(origin.tree(), Set.of());
  }

  void inheritReported(Tracer other) {
    reported.putAll(other.reported);
  }

  /** Reports the text that reaches the site of a finding, whose origin is yet to be filled in. */
  void report(Finding reached, Text text, SinkPath.Takes takes) {
    for (Origin origin : text.origins().all()) {
      if (origin.rules().contains(reached.rule())) {
        markReported(origin, reached.rule());
        trace(reached, origin, takes, text.looksLikeCommand());
      }
    }
  }

  /** Reports a word of an argv that is a script. A caller's list is checked there, word by word. */
  void reportScriptWord(Finding reached, Text word) {
    for (Origin origin : word.origins().all()) {
      Parameter parameter = origin.parameter();
      if (parameter == null
          || !origin.isArgument()
          || !origin.bulk()
          || origin.pasted()
          || origin.handover() != null) {
        report(reached, word.keep(origin::equals), SinkPath.Takes.COMMAND);
      } else if (origin.rules().contains(Rule.SCRIPT) && hasUnseenCallers(parameter)) {
        add(reached.at(reached.site(), origin.tree(), reached.steps()));
      }
    }
  }

  /**
   * Reports a word that may be read as an option where it is placed, since the remedy belongs
   * there.
   */
  void reportOption(Finding reached, Origin origin) {
    Parameter parameter = origin.parameter();
    if (parameter != null
        && CommandNames.isAnyWord(parameter.name())
        && in.kinds.wordsField(in.member.symbol.enclClass().type) != null) {
      return;
    }
    Finding finding = reached;
    for (Handover call = origin.handover();
        call != null && contains(call.callee(), finding.site()) && onlyAdds(call.callee());
        call = call.earlier()) {
      finding = finding.at(call.call(), origin.tree(), wayFrom(finding, call.callee()));
    }
    markReported(origin, Rule.OPTION);
    add(finding);
  }

  private boolean onlyAdds(Tree callee) {
    Member member =
        callee instanceof MethodTree method
            ? in.solver.index.member(ASTHelpers.getSymbol(method))
            : null;
    return member != null && member.hasNoConstants();
  }

  /** Checks words that end up in some argv: those cut out of a string are reported. */
  void checkWords(Value words, Tree site, List<FlowStep> steps) {
    WordList.from(words).forEach(word -> checkWord(Text.from(word.value()), site, steps, true));
  }

  /**
   * Checks one word of an argv that is run.
   *
   * @param arguments whether the running method's own lists need a summary of this kind; they do
   *     not if it has the whole argv
   */
  void checkWord(Text word, Tree site, List<FlowStep> steps, boolean arguments) {
    reportCuts(word, steps, false);
    for (Origin origin : word.origins().all()) {
      Parameter parameter = origin.parameter();
      if (parameter != null
          && origin.bulk()
          && !origin.pasted()
          && origin.cut() == null
          && origin.rules().contains(Rule.SPLIT)
          && (arguments || !origin.isArgument())) {
        summarizeWords(origin, parameter, site, steps);
      }
    }
  }

  /**
   * Reports the calls that cut a word out of a non-constant string. The word may be plain data to
   * its program.
   */
  void reportCuts(Text word, List<FlowStep> steps, boolean data) {
    for (Origin origin : word.origins().all()) {
      Tree splitter = origin.cut();
      if (splitter != null && origin.isCut()) {
        Finding cut = Advice.cutFinding(splitter, origin, data);
        report(
            cut.at(splitter, origin.tree(), steps),
            word.keep(origin::equals),
            SinkPath.Takes.COMMAND);
      }
    }
  }

  private void trace(Finding reached, Origin origin, SinkPath.Takes atSink, boolean isCommand) {
    Finding finding = reached.at(reached.site(), origin.tree(), reached.steps());
    Finding nearest = finding;
    SinkPath.Takes takes = atSink;
    boolean pasted = origin.pasted();
    boolean inCommand = isCommand;
    boolean asCommand = false;
    for (Handover call = origin.handover(); call != null; call = call.earlier()) {
      if (!call.stored() && !contains(call.callee(), finding.site())) {
        // That helper has returned since, and the text has come back out of it.
        pasted |= call.pasted();
        continue;
      }
      addIf(
          pasted ? takes == SinkPath.Takes.COMMAND || inCommand : cutsThere(finding, call.callee()),
          finding);
      takes = pasted ? beforePaste(takes, call.name(), call.stored()) : takes;
      if (takes == null) {
        return;
      }
      finding =
          finding.at(
              call.call(), origin.tree(), wayFrom(finding, call.stored() ? null : call.callee()));
      nearest = pasted || isReportedItself(call.callee()) ? finding : nearest;
      asCommand = CommandNames.isCommand(call.name());
      pasted = call.pasted();
      inCommand = call.inCommand();
    }
    if (origin.parameter() != null) {
      traceOut(origin, origin.parameter(), finding, nearest, takes, pasted, inCommand);
    } else if (pasted) {
      addIf(takes == SinkPath.Takes.COMMAND || inCommand, finding);
    } else if (takes == SinkPath.Takes.COMMAND) {
      // A whole command from elsewhere: the place that runs it must change, or vouch for it.
      add(nearest);
      addIf(asCommand, finding);
    }
  }

  /** Whether a method can be called from other files, and so has had a run of its own. */
  private boolean isReportedItself(Tree callee) {
    return callee instanceof MethodTree method
        && !in.entries.isClosed(ASTHelpers.getSymbol(method));
  }

  /**
   * Ends the way at a parameter that other files fill.
   *
   * @param nearest the finding at the place nearest the sink that only private helpers lead to
   */
  private void traceOut(
      Origin origin,
      Parameter parameter,
      Finding finding,
      Finding nearest,
      SinkPath.Takes takes,
      boolean pasted,
      boolean inCommand) {
    boolean stored = parameter.via() == Parameter.Via.FIELD;
    if (parameter.index() == Parameter.OVERRIDES) {
      summarize(parameter, false, finding, SinkPath.Takes.PERHAPS_COMMAND);
    } else if (parameter.index() == Parameter.RESULT) {
      addIf(!in.solver.summaries.isInModule(parameter.members().get(0)), finding);
      summarizeWords(origin, parameter, finding.site(), finding.steps());
    } else if (pasted) {
      addIf(takes == SinkPath.Takes.COMMAND || inCommand, finding);
      summarize(parameter, origin.bulk(), finding, beforePaste(takes, parameter.name(), stored));
    } else {
      boolean here =
          takes == SinkPath.Takes.COMMAND
              && (hasUnseenCallers(parameter) || cutsThere(finding, in.member.tree))
              && !isCheckedOverride(origin, finding);
      // Public wrappers that share a private helper are one finding, at its sink.
      Finding shared = cutsThere(finding, in.member.tree) ? finding : nearest;
      addIf(here, parameter.exposed() ? declaring(origin, shared) : finding);
      boolean data = here && stored && !CommandNames.isCommand(parameter.name());
      summarize(parameter, origin.bulk(), finding, data ? SinkPath.Takes.PERHAPS_COMMAND : takes);
    }
  }

  private void summarizeWords(Origin origin, Parameter parameter, Tree site, List<FlowStep> steps) {
    summarize(
        parameter,
        origin.bulk(),
        new Finding(Rule.SPLIT, site, site, "a process", "", null, steps),
        SinkPath.Takes.WORDS);
  }

  /**
   * Whether a finding is at a call that only cuts a line into words. That call has to go whatever
   * the callers do, unless its method is itself nothing but a splitter.
   */
  private boolean cutsThere(Finding finding, Tree method) {
    if (finding.rule() != Rule.SPLIT
        || finding.site() instanceof MethodTree
        || !(ASTHelpers.getSymbol(finding.site()) instanceof MethodSymbol splitter)) {
      return false;
    }
    boolean returnsWords =
        method instanceof MethodTree named
            && in.kinds.isStrings(ASTHelpers.getSymbol(named).getReturnType());
    return TypeKinds.isLibrary(splitter)
        ? !returnsWords && in.analysis.sink(splitter) == null
        : in.kinds.isStrings(splitter.getReturnType())
            && finding.reader().equals(Syntax.title(splitter));
  }

  /** What a parameter is, given that it gets pasted into a command; null if it is only data. */
  private static SinkPath.@Nullable Takes beforePaste(
      SinkPath.Takes takes, String name, boolean stored) {
    boolean certain = takes == SinkPath.Takes.COMMAND && (!stored || CommandNames.isCommand(name));
    if (CommandNames.isCommandPart(name)) {
      return certain ? SinkPath.Takes.COMMAND : SinkPath.Takes.PERHAPS_COMMAND;
    }
    return certain ? SinkPath.Takes.PERHAPS_COMMAND : null;
  }

  private boolean hasUnseenCallers(Parameter parameter) {
    return parameter.exposed()
        || parameter.members().stream().noneMatch(in.solver.summaries::isCalled);
  }

  /**
   * Whether the running method overrides a library's sink, at whose callers the text is checked,
   * and only passes it to another.
   */
  private boolean isCheckedOverride(Origin origin, Finding finding) {
    SinkTable.Match own =
        origin.isArgument() && in.member.symbol instanceof MethodSymbol method
            ? in.analysis.sink(method)
            : null;
    return own != null
        && !in.member.symbol.owner.getQualifiedName().contentEquals(own.sink().owner())
        && ASTHelpers.getSymbol(finding.site()) instanceof MethodSymbol target
        && in.analysis.sink(target) != null;
  }

  private static Finding declaring(Origin origin, Finding finding) {
    // A line that is one argument among others is better set as one.
    boolean argument =
        finding.repair() instanceof Repair.Line line && line.form().endsWith("setValue");
    return !argument && origin.isArgument() && origin.tree() instanceof VariableTree parameter
        ? finding.with(new Repair.Declare(List.of(parameter), finding.rule()))
        : finding;
  }

  private void summarize(
      Parameter parameter, boolean list, Finding finding, SinkPath.@Nullable Takes takes) {
    if (takes == null) {
      return;
    }
    List<FlowStep> steps =
        wayFrom(finding, parameter.via() == Parameter.Via.FIELD ? null : in.member.tree);
    for (String key : parameter.members()) {
      // One implementation of a general interface does not make a command of every argument.
      boolean inherited =
          parameter.via() == Parameter.Via.CALLBACK || !key.equals(parameter.members().get(0));
      boolean general =
          takes == SinkPath.Takes.COMMAND
              && inherited
              && parameter.exposed()
              && !(CommandNames.runs(
                      key.substring(key.lastIndexOf('.', key.indexOf('#')) + 1, key.indexOf('(')))
                  && !list);
      sinks
          .computeIfAbsent(key, _ -> new ArrayList<>())
          .add(
              new SinkPath(
                  parameter.index(),
                  finding.rule(),
                  general ? SinkPath.Takes.PERHAPS_COMMAND : takes,
                  finding.reader(),
                  finding.remedy(),
                  steps));
    }
  }

  /**
   * The way from a finding's site on, the site included. The text is there in a method, or if that
   * is null from a field.
   */
  private List<FlowStep> wayFrom(Finding finding, @Nullable Tree method) {
    return in.step(finding.site(), method, finding.steps().isEmpty() ? finding.reader() : null)
        .then(finding.steps());
  }

  private void markReported(Origin origin, Rule rule) {
    reported.merge(origin.tree(), Set.of(rule), (a, b) -> Sets.immutableEnumSet(Sets.union(a, b)));
  }

  private void addIf(boolean wanted, Finding finding) {
    if (wanted) {
      add(finding);
    }
  }

  private void add(Finding finding) {
    if (!in.unit.isGenerated(in.member.symbol)) {
      in.findings.add(finding);
    }
  }

  private static boolean contains(Tree outer, Tree inner) {
    int position = ((JCTree) inner).pos;
    return outer == inner
        || (ASTHelpers.getStartPosition(outer) <= position && position <= lastPosition(outer));
  }

  private static int lastPosition(Tree code) {
    Tree body =
        code instanceof MethodTree method
            ? method.getBody()
            : code instanceof LambdaExpressionTree lambda ? lambda.getBody() : code;
    if (body instanceof BlockTree) {
      return TreeInfo.endPos((JCTree) body);
    }
    List<Tree> parts = Syntax.children(body);
    return Math.max(
        ((JCTree) body).pos, parts.isEmpty() ? 0 : lastPosition(parts.get(parts.size() - 1)));
  }
}
