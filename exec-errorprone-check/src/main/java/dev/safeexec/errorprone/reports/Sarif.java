package dev.safeexec.errorprone.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.google.common.hash.Hashing;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.safeexec.errorprone.findings.FlowStep;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Writes findings as SARIF 2.1.0. One file serves a whole build: a compilation replaces the results
 * for its own sources, drops those for deleted ones, and keeps the rest.
 */
final class Sarif {
  private static final String TOOL = "exec-lint";
  private static final String SCHEMA =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

  private final Path file;
  private final Settings settings;
  private final SarifLocations locations;
  private final Map<String, JsonElement> rules = new TreeMap<>();
  private final List<JsonElement> results = new ArrayList<>();

  private Sarif(Path file, Settings settings) {
    this.file = file;
    this.settings = settings;
    this.locations = new SarifLocations(settings.root());
  }

  static void update(Path file, Settings settings, List<CheckedFile> checked)
      throws ReportException {
    Sarif sarif = new Sarif(file, settings);
    checked.forEach(sarif::add);
    SharedFile.edit(
        file,
        old -> {
          if (!old.isBlank()) {
            sarif.keepOthers(old, checked);
          }
          return sarif.text();
        });
  }

  private void keepOthers(String old, List<CheckedFile> checked) throws ReportException {
    Set<Map.Entry<Path, String>> replaced = new HashSet<>();
    checked.forEach(source -> replaced.add(Map.entry(source.path(), source.check())));
    try {
      JsonElement run = at(JsonParser.parseString(old), "runs");
      JsonObject driver = at(run, "tool", "driver").getAsJsonObject();
      if (!at(driver, "name").getAsString().equals(TOOL)) {
        throw new IllegalStateException("another tool wrote it");
      }
      for (JsonElement rule : driver.getAsJsonArray("rules")) {
        rules.putIfAbsent(at(rule, "id").getAsString(), rule);
      }
      for (JsonElement result : run.getAsJsonObject().getAsJsonArray("results")) {
        Path source = locations.fileAt(uri(result));
        if (source != null
            && Files.exists(source)
            && !replaced.contains(Map.entry(source, at(result, "ruleId").getAsString()))) {
          results.add(result);
        }
      }
    } catch (RuntimeException e) { // Gson has no one exception for JSON of the wrong shape.
      throw new ReportException(
          "%s is not a report of these checks, so it was left as it is. Delete it, or give ExecLint:Sarif another path."
              .formatted(file));
    }
  }

  private String text() {
    results.sort(
        comparing(Sarif::uri)
            .thenComparingLong(result ->
                at(result, "locations", "physicalLocation", "region", "startLine").getAsLong())
            .thenComparing(result -> at(result, "ruleId").getAsString()));
    JsonObject run =
        object("tool", object("driver", object("name", TOOL, "rules", rules.values())));
    if (settings.root() != null) {
      String uri = settings.root().toUri().toASCIIString();
      run.add(
          "originalUriBaseIds",
          object(SarifLocations.ROOT_ID, object("uri", uri.endsWith("/") ? uri : uri + "/")));
    }
    run.addProperty("columnKind", "utf16CodeUnits");
    run.add("results", GSON.toJsonTree(results));
    return GSON.toJson(object("$schema", SCHEMA, "version", "2.1.0", "runs", List.of(run))) + "\n";
  }

  private void add(CheckedFile source) {
    rules.computeIfAbsent(source.check(), _ -> rule(source));
    Map<Fingerprint, Integer> occurrences = new HashMap<>();
    for (CheckedFile.Result result : source.results()) {
      results.add(result(source, result, occurrences.merge(result.fingerprint(), 1, Integer::sum)));
    }
  }

  private static JsonObject rule(CheckedFile source) {
    String weakness = source.check().equals("ShellInjection") ? "cwe-078" : "cwe-088";
    return object(
        "id", source.check(),
        "shortDescription", text(source.summary()),
        "properties", object("tags", List.of("security", "external/cwe/" + weakness)));
  }

  private JsonObject result(CheckedFile source, CheckedFile.Result result, int occurrence) {
    Fingerprint key = result.fingerprint();
    String hash =
        Hashing.sha256()
            .hashString(String.join("\t", key.member(), key.value(), key.code()), UTF_8)
            .toString();
    String level =
        switch (result.severity()) {
          case ERROR -> "error";
          case WARNING -> "warning";
          case SUGGESTION -> "note";
        };
    JsonObject thread = object("locations", flow(source.path(), result));
    JsonObject json =
        object(
            "ruleId", source.check(),
            "level", level,
            "message", text(result.message()),
            "locations", List.of(location(source.path(), result.site())),
            "codeFlows", List.of(object("threadFlows", List.of(thread))),
            "partialFingerprints", object("execLint/v1", hash.substring(0, 32) + ":" + occurrence));
    if (settings.baseline() != null) {
      json.addProperty("baselineState", result.accepted() ? "unchanged" : "new");
      JsonObject suppression = object("kind", "external", "justification", "In the baseline");
      json.add(
          "suppressions", GSON.toJsonTree(result.accepted() ? List.of(suppression) : List.of()));
    }
    return json;
  }

  /** From the non-constant expression, through the finding's own place, to the sink. */
  private List<JsonObject> flow(Path source, CheckedFile.Result result) {
    String value = "`" + result.fingerprint().value() + "`";
    List<JsonObject> flow = new ArrayList<>();
    flow.add(step(location(source, result.origin()), value + " is not constant"));
    flow.add(
        step(
            location(source, result.site()),
            result.steps().isEmpty() ? "reaches " + result.reader() : "is passed on"));
    for (FlowStep step : result.steps()) {
      JsonObject place = object("artifactLocation", locations.ofStep(step.file()));
      if (step.line() > 0) {
        place.add("region", object("startLine", step.line()));
      }
      flow.add(step(object("physicalLocation", place), step.text()));
    }
    return flow;
  }

  private static JsonObject step(JsonObject location, String message) {
    location.add("message", text(message));
    return object("location", location);
  }

  private JsonObject location(Path source, CheckedFile.Place place) {
    return object(
        "physicalLocation",
        object(
            "artifactLocation", locations.of(source),
            "region", object("startLine", place.line(), "startColumn", place.column()),
            "contextRegion", object("startLine", place.line(), "snippet", text(place.text()))));
  }

  private static String uri(JsonElement result) {
    return at(result, "locations", "physicalLocation", "artifactLocation", "uri").getAsString();
  }

  /** Follows names down from an object, into the first element of each array on the way. */
  private static JsonElement at(JsonElement start, String... names) {
    JsonElement at = start;
    for (String name : names) {
      at = at.getAsJsonObject().get(name);
      at = at.isJsonArray() ? at.getAsJsonArray().get(0) : at;
    }
    return at;
  }

  private static JsonObject text(String text) {
    return object("text", text);
  }

  /** An object from names and values in turn. */
  private static JsonObject object(Object... members) {
    JsonObject object = new JsonObject();
    for (int i = 0; i < members.length; i += 2) {
      object.add((String) members[i], GSON.toJsonTree(members[i + 1]));
    }
    return object;
  }
}
