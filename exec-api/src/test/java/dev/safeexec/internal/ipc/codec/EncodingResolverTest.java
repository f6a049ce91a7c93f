package dev.safeexec.internal.ipc.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.safeexec.fork.Codec;
import dev.safeexec.fork.MessageException;
import dev.safeexec.fork.UseCodec;
import dev.safeexec.internal.fork.ForkInternals;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Type;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("one-engine")
class EncodingResolverTest {
  @TempDir Path directory;

  record Job(String name, List<Step> steps) {}

  record Step(Map<String, Thread> owners) {}

  record Loose(List<?> items) {}

  record Nest<T>(Nest<List<T>> next) {}

  record Page<T>(List<? extends T> items, Page<T> next) {}

  abstract static class Paging<X> implements Function<X[], Page<X>> {}

  abstract static class OfText extends Paging<String> {}

  record Search(List<Pattern> patterns) {}

  @UseCodec(PatternCodec.class)
  static class Searcher {}

  static final class PatternCodec implements Codec<Pattern> {
    @Override
    public byte[] encode(Pattern pattern) throws IOException {
      if (pattern.flags() != 0) {
        throw new IOException("no flags");
      }
      return pattern.pattern().getBytes(UTF_8);
    }

    @Override
    public Pattern decode(byte[] bytes) {
      return Pattern.compile(new String(bytes, UTF_8));
    }

    @Override
    public String version() {
      return "v7";
    }
  }

  @Test
  void typeArgumentsAreReadThroughSuperclasses() {
    Type[] types = Types.arguments(OfText.class, Function.class);
    Page<String> page = new Page<>(List.of("a"), new Page<>(List.of("b"), null));

    assertThat(types[0]).isEqualTo(String[].class);
    assertThat(WireFormats.roundTrip(ForkInternals.wireFormat(types[1], OfText.class), page))
        .isEqualTo(page);
  }

  @Test
  void declarationThatLeavesATypeOpenIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Types.arguments(ArrayList.class, Iterable.class))
        .withMessageContaining("ArrayList does not say which type is T in Iterable");
  }

  @Test
  void unsupportedTypeIsNamedWithTheFieldsThatLeadToIt() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> WireFormats.of(Job.class))
        .withMessageContaining(
            "java.lang.Thread, found in field Step.owners, reached through Job.steps")
        .withMessageContaining("@UseCodec");
  }

  @Test
  void wildcardAndEndlessTypesAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> WireFormats.of(Loose.class))
        .withMessageContaining("an undeclared type, found in field Loose.items");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> WireFormats.of(Nest.class))
        .withMessageContaining("Nest.next. Its type arguments grow without end");
  }

  @Test
  void codecOnTheEntryClassServesItsTypeAtAnyDepth() {
    WireFormat<Search> wire = ForkInternals.wireFormat(Search.class, new Searcher() {}.getClass());
    Search flagged = new Search(List.of(Pattern.compile("a", Pattern.DOTALL)));

    Search received = WireFormats.roundTrip(wire, new Search(List.of(Pattern.compile("я+"))));

    assertThat(received.patterns().get(0).pattern()).isEqualTo("я+");
    assertThat(wire.description()).contains("PatternCodec v7");
    assertThatThrownBy(() -> WireFormats.encode(wire, flagged))
        .isInstanceOf(MessageException.class)
        .hasRootCauseMessage("no flags");
  }

  @Test
  void nullIsAMessageOfAnyTypeAndTheOnlyOneOfVoid() {
    assertThat(WireFormats.roundTrip(WireFormats.of(Void.class), null)).isNull();
    assertThat(WireFormats.roundTrip(WireFormats.of(String.class), null)).isNull();
  }

  @Test
  void fingerprintChangesWithTheShapeAndWithNothingElse() throws Exception {
    String base = "record M(int a, int b, E e) {} enum E { X, Y }";
    long fingerprint = fingerprintOf(base);

    assertThat(fingerprintOf(base.replace("{}", "{ int sum() { return a + b; } }")))
        .isEqualTo(fingerprint);
    assertThat(fingerprintOf(base.replace("int a, int b", "int b, int a")))
        .isNotEqualTo(fingerprint);
    assertThat(fingerprintOf(base.replace("int a", "long a"))).isNotEqualTo(fingerprint);
    assertThat(fingerprintOf(base.replace("X, Y", "Y, X"))).isNotEqualTo(fingerprint);
  }

  @Test
  void closedModuleIsToldWhichLineItLacks() throws Exception {
    Path classes =
        compile(Map.of("module-info", "module shop {}", "M", "package shop.orders; record M() {}"));
    ModuleLayer boot = ModuleLayer.boot();
    Class<?> type =
        boot.defineModulesWithOneLoader(
                boot.configuration()
                    .resolve(ModuleFinder.of(classes), ModuleFinder.of(), Set.of("shop")),
                null)
            .findLoader("shop")
            .loadClass("shop.orders.M");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> WireFormats.of(type))
        .withMessageEndingWith("module-info.java of shop: opens shop.orders;");
  }

  private long fingerprintOf(String source) throws Exception {
    URL[] path = {compile(Map.of("M", source)).toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path)) {
      return WireFormats.of(loader.loadClass("M")).fingerprint();
    }
  }

  private Path compile(Map<String, String> sources) throws IOException {
    Path classes = Files.createTempDirectory(directory, "classes");
    List<String> args = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
    for (Map.Entry<String, String> source : sources.entrySet()) {
      Path file = directory.resolve(source.getKey() + ".java");
      args.add(Files.writeString(file, source.getValue()).toString());
    }
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, args.toArray(new String[0]))).isZero();
    return classes;
  }
}
