package dev.safeexec.errorprone.analysis;

import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import dev.safeexec.errorprone.findings.Findings;
import dev.safeexec.errorprone.index.CommandText;
import dev.safeexec.errorprone.index.Member;
import dev.safeexec.errorprone.summaries.SinkPath;
import dev.safeexec.errorprone.summaries.Summary;
import dev.safeexec.errorprone.summaries.Template;
import dev.safeexec.errorprone.support.CommandNames;
import dev.safeexec.errorprone.values.Parameter;
import dev.safeexec.errorprone.values.Shapes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs one member with placeholders for its parameters, and puts what it did into summaries. */
final class MemberRun {
  private final Analysis analysis;
  private final Solver solver;
  private final Member member;
  private final long earlierSteps;
  private final Interpreter in;

  /** Takes the number of expressions that the other members of the file have cost. */
  MemberRun(Analysis analysis, Solver solver, Member member, long earlierSteps) {
    this.analysis = analysis;
    this.solver = solver;
    this.member = member;
    this.earlierSteps = earlierSteps;
    this.in = new Interpreter(analysis, solver, member, earlierSteps);
  }

  Findings findings() {
    return in.findings;
  }

  long steps() {
    return in.expressions.steps - earlierSteps;
  }

  /** What the run shows, by the key of the member that it is about. */
  Map<String, Summary> summarize(boolean withEffect) {
    EntryPoints.Outcome outcome = in.entries.run(false);
    in.fields.publish();
    Interpreter source = in;
    EntryPoints.Outcome described = outcome;
    if (member.symbol instanceof MethodSymbol method
        && !method.isStatic()
        && in.kinds.wordsField(method.owner.type) != null) {
      // The first run took all instances for one. This one shows what a call does to its receiver.
      source = new Interpreter(analysis, solver, member, earlierSteps);
      source.tracer.inheritReported(in.tracer);
      described = source.entries.run(true);
    }
    List<String> keys =
        member.symbol instanceof MethodSymbol method
            ? solver.index.keys(method)
            : List.of(solver.index.key(member.symbol));
    Templates templates = new Templates(source, described, keys.get(0));
    List<Summary.Argv> argvs = templates.argvs();
    Summary.Effect effect = withEffect ? templates.effect() : null;
    in.summaries.checkResult(keys.get(0), outcome.content());

    Map<String, Summary> summaries = new LinkedHashMap<>();
    in.tracer
        .sinks()
        .forEach((key, sinks) ->
            summaries.put(key, new Summary(SinkPath.distinct(sinks), List.of(), null, true)));
    boolean notable = !argvs.isEmpty() || (effect != null && isNotable(effect));
    if (notable || effect != null) {
      for (String key :
          notable && (source == in || member.symbol.type.getParameterTypes().nonEmpty())
              ? keys
              : keys.subList(0, 1)) {
        List<SinkPath> sinks = summaries.getOrDefault(key, Summary.EMPTY).sinks();
        Summary.Effect given =
            effect == null || key.equals(keys.get(0)) ? effect : effect.asOverride();
        // Of a method that has a body, one override's command is too particular to read every call
        // by.
        boolean own = key.equals(keys.get(0));
        summaries.put(
            key,
            new Summary(
                sinks,
                own
                    ? argvs
                    : argvs.stream().filter(argv -> isAbstract(key) || onlyPassesOn(argv)).toList(),
                given,
                notable || !sinks.isEmpty()));
      }
    }
    return summaries;
  }

  /** Whether callers get a program's name, cut words, or what was stored as a command. */
  private static boolean isNotable(Summary.Effect effect) {
    return Stream.concat(Stream.ofNullable(effect.result()), effect.changes().values().stream())
        .flatMap(Template::parts)
        .anyMatch(part ->
            part.isCut()
                || part.shapes().stream().anyMatch(shape -> CommandText.programIn(shape) != null)
                || part.sources().stream().anyMatch(MemberRun::isStoredCommand));
  }

  private static boolean isStoredCommand(Template.Source source) {
    Parameter parameter = source.parameter();
    return parameter != null
        && parameter.via() == Parameter.Via.FIELD
        && CommandNames.isCommand(parameter.name());
  }

  private boolean isAbstract(String key) {
    return solver.index.overriddenBy((MethodSymbol) member.symbol).stream()
        .anyMatch(parent ->
            (parent.flags() & Flags.ABSTRACT) != 0 && solver.index.key(parent).equals(key));
  }

  private static boolean onlyPassesOn(Summary.Argv argv) {
    return argv.words().parts().flatMap(part -> part.shapes().stream()).allMatch(Shapes::isUnknown);
  }
}
