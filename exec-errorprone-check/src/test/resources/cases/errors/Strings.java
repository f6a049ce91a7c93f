import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.text.MessageFormat;
import java.time.Duration;
import java.util.*;
import java.util.stream.*;

/** What stays constant as a string is built. */
class Strings {
  enum Mode { FAST, SAFE }

  private static final Map<String, String> BY_NAME = Map.of("a", "df", "b", "du");
  static final ImmutableMap<Mode, String> BY_MODE = ImmutableMap.<Mode, String>builder().put(Mode.FAST, "x").build();
  public static final List<String> STEPS = Collections.unmodifiableList(new ArrayList<>(List.of("a", "b")));
  private static final Set<String> ALLOWED = Set.of("start", "stop");

  static void sh(@Wrapped.ShellScript String script) {}

  void safeTypes(int i, Long l, double d, boolean b, Mode m, UUID u, Duration t, List<Integer> ids, int[] ports) {
    sh("a " + i + l + d + b + m + u + t.toSeconds() + (i + 1) + 'c');
    sh("a " + m.name().toLowerCase(Locale.ROOT) + u.toString().substring(0, 8) + Long.toHexString(l));
    sh("a " + String.valueOf(i) + Integer.toString(i) + l.toString() + Boolean.toString(b));
    sh("kill " + ids.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    sh("kill " + Joiner.on(' ').join(ids) + ids.get(0) + ports[0] + Arrays.toString(ports));
    sh("a " + IntStream.range(0, i).mapToObj(n -> "f" + n).collect(Collectors.joining(" ")));
    sh("a " + Arrays.stream(Mode.values()).map(Enum::name).collect(Collectors.joining(",")));
    sh("a" + File.separator + "b" + System.lineSeparator() + "-".repeat(i));
  }

  void parsed(String v) {
    sh("sleep " + Integer.parseInt(v) + v.length() + Mode.valueOf(v) + UUID.fromString(v) + v.isEmpty());
  }

  void unsafeTypes(char c, Object o, Path p, CharSequence s, int i, byte[] bytes, Exception e) {
    sh("a " + c); // SHELL `c`
    sh("a " + o); // SHELL `o`
    sh("a " + p.toAbsolutePath()); // SHELL `p`
    sh("a " + s.toString()); // SHELL
    sh("a " + (char) i); // SHELL `(char) i`
    sh("a " + Character.toString(i)); // SHELL
    sh(new String(bytes, StandardCharsets.UTF_8)); // SHELL
    sh("a " + e.getMessage()); // SHELL `e.getMessage()`
    sh("a " + System.getProperty("k", "d")); // SHELL
    sh("a " + this); // SHELL
    sh("a " + toString()); // SHELL
    sh("a " + new Date()); // SHELL
  }

  void methods(String v, String format) {
    sh("A".toLowerCase().trim().concat(" b").replace("b", "c").strip());
    sh(String.format(Locale.ROOT, "%s %05d %%", "a", v.length()));
    sh(String.format("a %2$s", v, "b"));
    sh("a %s".formatted("b") + MessageFormat.format("a {0}", 1));
    sh(String.join(" ", List.of("a", "b")) + String.join(" ", new String[] {"c"}));
    sh("cat " + Path.of("/etc", "hosts") + " " + new File("/tmp/a").getAbsolutePath());
    sh(v.trim().toLowerCase()); // SHELL
    sh("a " + v.replaceAll("[;&]", "")); // SHELL
    sh("a X".replaceAll("X", v)); // SHELL
    sh("a X Y".replace("X", "b").replace("Y", v)); // SHELL
    sh(("a " + v).replace("a", "b")); // SHELL
    sh(String.format(format, 1)); // SHELL `format`
    sh(String.format("%-10s", v)); // SHELL
    sh(String.format("%2$s %<s", 1, v)); // SHELL
    sh(String.format("a %s", new Object[] {v})); // SHELL
    sh(new MessageFormat("a {0}").format(new Object[] {v})); // SHELL
    sh(String.join(v, "a", "b")); // SHELL
    sh("a " + v.split(",")[0]); // SHELL
    sh("a " + v.charAt(0)); // SHELL
    sh(Objects.requireNonNullElse(v, "a")); // SHELL
    sh(Objects.toString(v, "a")); // SHELL
    sh("a".transform(s -> s + v)); // SHELL
  }

  void builders(String v, boolean b, int n) throws IOException {
    StringBuilder constant = new StringBuilder(n).append("a").append(n).insert(0, "b ");
    sh(constant.toString());
    StringBuilder alias = constant;
    String before = constant.toString();
    alias.append(v);
    sh(before);
    sh(constant.toString()); // SHELL
    constant.setLength(0);
    sh(alias.append("c").toString());
    sh(new StringBuffer("a").insert(1, v).toString()); // SHELL
    sh(new StringJoiner(" ", "(", ")").add("a").add("b").toString());
    sh(new StringJoiner(" ").add("a").add(v).toString()); // SHELL
    sh(new StringJoiner(" ", "a", v).add("a").toString()); // SHELL
    StringBuilder formatted = new StringBuilder();
    new Formatter(formatted).format("%s", v);
    sh(formatted.toString()); // SHELL
    StringWriter writer = new StringWriter();
    new PrintWriter(writer).print(v);
    sh(writer.toString()); // SHELL
    StringBuilder logged = new StringBuilder("a");
    System.out.println(logged);
    sh("b " + logged);
    StringBuilder joined = new StringBuilder("a");
    Joiner.on(' ').appendTo(joined, List.of(v));
    sh(joined.toString()); // SHELL
  }

  void lookups(String v, Mode m, int i, Map<String, String> given, Properties properties) {
    sh(BY_NAME.get(v));
    sh(BY_NAME.getOrDefault(v, "true") + BY_MODE.get(m) + STEPS.get(i));
    sh(Optional.ofNullable(BY_NAME.get(v)).map(s -> s + " -h").orElseThrow());
    sh(new String[] {"a", "b"}[i] + List.of("a", v).get(0));
    sh(BY_NAME.getOrDefault(v, v)); // SHELL
    sh(Optional.ofNullable(v).orElse("a")); // SHELL
    sh(Optional.of("a").map(s -> s + v).get()); // SHELL
    sh(given.get("a")); // SHELL
    sh(properties.getProperty("a", "b")); // SHELL
    Map<String, String> local = new HashMap<>();
    local.put(v, "a");
    sh(local.get("k"));
    local.forEach((key, value) -> sh(value));
    local.forEach((key, value) -> sh(key)); // SHELL
    local.merge("k", v, String::concat);
    sh(local.get("k")); // SHELL
    Map<String, String> braces = new HashMap<>() {{ put("a", "b"); }};
    sh(braces.get(v));
    for (Map.Entry<String, String> entry : BY_NAME.entrySet()) {
      sh(entry.getKey() + entry.getValue());
    }
  }

  void streams(String v, List<String> given) {
    sh(STEPS.stream().filter(s -> s.contains(v)).sorted().map(String::trim).collect(Collectors.joining("; ")));
    sh(given.stream().map(s -> "true").collect(Collectors.joining("; ")));
    sh(given.stream().map(BY_NAME::get).collect(Collectors.joining("; ")));
    sh(STEPS.stream().reduce("", (a, b) -> a + b));
    sh(STEPS.stream().flatMap(s -> Stream.of(s, "x")).findFirst().orElse("y"));
    sh(STEPS.stream().map(s -> s + v).collect(Collectors.joining())); // SHELL
    sh(STEPS.stream().collect(Collectors.joining(" ", v, ""))); // SHELL
    sh(Stream.concat(STEPS.stream(), given.stream()).reduce(String::concat).get()); // SHELL
    sh(String.join(" ", given.stream().limit(2).toList())); // SHELL
    sh(Stream.generate(() -> v).findFirst().get()); // SHELL
    sh(Stream.iterate("a", s -> s + v).skip(1).findFirst().get()); // SHELL
    StringBuilder all = new StringBuilder();
    given.forEach(all::append);
    sh(all.toString()); // SHELL
  }

  void sources(java.util.concurrent.BlockingQueue<String> queue) {
    sh(new Scanner(System.in).next()); // SHELL
    List<String> drained = new ArrayList<>();
    queue.drainTo(drained);
    sh(drained.get(0)); // SHELL
    sh(String.join(" ", STEPS.stream().collect(com.google.common.collect.ImmutableList.toImmutableList())));
  }

  void comparedWithConstants(String a, String b, String c, String d, List<String> given) {
    if (ALLOWED.contains(a)) {
      sh("service x " + a);
    }
    sh("service x " + a); // SHELL
    if (!"x".equals(b) && !b.equals("y")) {
      throw new IllegalArgumentException();
    }
    sh(b);
    switch (c) {
      case "p", "q" -> sh(c);
      default -> sh(c); // SHELL
    }
    if (given.contains(d) || d.matches("[a-z]+")) {
      sh(d); // SHELL
    }
  }
}
