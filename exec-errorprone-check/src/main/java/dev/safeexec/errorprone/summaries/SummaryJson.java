package dev.safeexec.errorprone.summaries;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonSerializer;
import dev.safeexec.errorprone.findings.FlowStep;
import java.util.Map;
import java.util.Objects;

/** A summary as one line of JSON. */
public final class SummaryJson {
  private static final Gson READER = new Gson();

  private final Gson writer;

  /** Takes the name under which each source file is stored, so that no machine's paths are. */
  public SummaryJson(Map<String, String> sourceNames) {
    JsonSerializer<FlowStep> portable =
        (step, type, context) ->
            READER.toJsonTree(
                new FlowStep(
                    sourceNames.getOrDefault(step.file(), step.file()), step.line(), step.text()));
    writer =
        new GsonBuilder()
            .disableHtmlEscaping()
            .registerTypeAdapter(FlowStep.class, portable)
            .create();
  }

  public String write(Summary summary) {
    return writer.toJson(summary);
  }

  static Summary read(String json) {
    return Objects.requireNonNull(READER.fromJson(json, Summary.class));
  }
}
