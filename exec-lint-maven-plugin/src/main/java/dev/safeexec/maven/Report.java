package dev.safeexec.maven;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The findings in the SARIF file that the checks wrote. */
record Report(List<Finding> findings) {

  /**
   * One finding.
   *
   * @param file its path, from the root project if it is beneath that
   * @param code the line of source
   * @param accepted whether it is in the baseline
   */
  record Finding(
      String check,
      boolean error,
      String file,
      int line,
      String code,
      String message,
      boolean accepted) {}

  /** Reads a report. The file is missing if no source got as far as being checked. */
  static Report read(Path sarif) throws IOException {
    if (!Files.exists(sarif)) {
      return new Report(List.of());
    }
    JsonObject run =
        first(JsonParser.parseString(Files.readString(sarif)).getAsJsonObject(), "runs");
    return new Report(
        run.getAsJsonArray("results").asList().stream().map(Report::finding).toList());
  }

  private static Finding finding(JsonElement element) {
    JsonObject result = element.getAsJsonObject();
    JsonObject location = first(result, "locations").getAsJsonObject("physicalLocation");
    return new Finding(
        result.get("ruleId").getAsString(),
        result.get("level").getAsString().equals("error"),
        URI.create(location.getAsJsonObject("artifactLocation").get("uri").getAsString()).getPath(),
        location.getAsJsonObject("region").get("startLine").getAsInt(),
        text(location.getAsJsonObject("contextRegion"), "snippet").strip(),
        text(result, "message"),
        result.has("suppressions") && !result.getAsJsonArray("suppressions").isEmpty());
  }

  private static JsonObject first(JsonObject parent, String array) {
    return parent.getAsJsonArray(array).get(0).getAsJsonObject();
  }

  private static String text(JsonObject parent, String name) {
    return parent.getAsJsonObject(name).get("text").getAsString();
  }
}
