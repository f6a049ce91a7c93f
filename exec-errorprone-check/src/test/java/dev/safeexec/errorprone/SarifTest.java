package dev.safeexec.errorprone;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

@Timeout(120)
class SarifTest {
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
          .getSchema(SarifTest.class.getResourceAsStream("/schema/sarif-schema-2.1.0.json"));
  private static final String BAD =
      "void run(String v) {\n\tnew ProcessBuilder(\"sh\", \"-c\", \"ls \" + v);\n}\n";

  @TempDir Path root;
  private SampleProject project;
  private Path sarif;
  private String settings;

  @BeforeEach
  void start() {
    project = new SampleProject(root);
    sarif = root.resolve("reports/lint.sarif");
    settings = "Sarif=" + sarif + " Root=" + root;
  }

  private JsonNode results() throws IOException {
    return results(sarif);
  }

  /** The results in a report, which must be valid. */
  static JsonNode results(Path sarif) throws IOException {
    JsonNode report = new ObjectMapper().readTree(sarif.toFile());
    assertThat(SCHEMA.validate(report)).isEmpty();
    return report.at("/runs/0/results");
  }

  private static String place(JsonNode location) {
    return location.at("/physicalLocation/artifactLocation/uri").asString()
        + ":"
        + location.at("/physicalLocation/region/startLine");
  }

  private static List<String> flow(JsonNode result) {
    List<String> places = new ArrayList<>();
    result
        .at("/codeFlows/0/threadFlows/0/locations")
        .forEach(step -> places.add(place(step.get("location"))));
    return places;
  }

  @Test
  void theSchemaRefusesWhatIsNotSarif() throws IOException {
    String report = "{\"version\": \"2.1.0\", \"runs\": [{\"tool\": {}}]}";

    assertThat(SCHEMA.validate(new ObjectMapper().readTree(report))).isNotEmpty();
  }

  @Test
  void aFailingBuildWritesEachFindingWithItsLevelPlaceAndFlow() throws IOException {
    project.write("my src/A.java", BAD + "void get(String u) { new ProcessBuilder(\"curl\", u); }");

    assertThat(project.compile(settings, "my src/A.java").succeeded()).isFalse();

    assertThat(results())
        .map(each -> each.get("ruleId").asString() + " " + each.get("level").asString())
        .containsExactly("ShellInjection error", "ArgumentInjection warning");
    JsonNode result = results().get(0);
    assertThat(place(result.at("/locations/0"))).isEqualTo("my%20src/A.java:3");
    assertThat(result.at("/locations/0/physicalLocation/region/startColumn").asInt()).isEqualTo(2);
    assertThat(result.at("/message/text").asString()).contains("`v`", "that sh runs");
    assertThat(flow(result)).containsExactly("my%20src/A.java:2", "my%20src/A.java:3");
  }

  @Test
  void aFlowLeadsIntoAWrapperWhetherOrNotThatIsRecompiled() throws IOException {
    project.write("lib/src/Shell.java", "static " + BAD);
    project.write("app/App.java", "void main(String name) {\nShell.run(\"-l \" + name);\n}");

    for (String[] files :
        new String[][] {{"lib/src/Shell.java", "app/App.java"}, {"app/App.java"}}) {
      project.compile(settings + " SarifOnly=true", files);

      assertThat(flow(results().get(0)))
          .startsWith("app/App.java:2", "app/App.java:3")
          .endsWith("lib/src/Shell.java:3");
    }
  }

  @Test
  void aCompilationReplacesOnlyTheResultsOfCompiledAndDeletedFiles() throws IOException {
    for (String file : List.of("Mended.java", "Deleted.java", "Kept.java", "Added.java")) {
      project.write(file, BAD);
    }
    project.compile(settings, "Mended.java", "Deleted.java", "Kept.java");
    project.write("Mended.java", "");
    Files.delete(root.resolve("Deleted.java"));

    project.compile(settings, "Mended.java", "Added.java");

    assertThat(results())
        .map(each -> place(each.at("/locations/0")))
        .containsExactly("Added.java:3", "Kept.java:3");
  }

  @Test
  void aFindingInTheBaselineIsSuppressedAndKeepsItsFingerprint() throws IOException {
    settings += " SarifOnly=true Baseline=" + root.resolve("baseline.txt");
    project.write("A.java", BAD);
    project.compile(settings + " UpdateBaseline=true", "A.java");
    JsonNode fingerprint = results().at("/0/partialFingerprints");
    project.write("A.java", BAD.replace("run", "added") + BAD);

    assertThat(project.compile(settings, "A.java")).isEqualTo(new Compilation(true, List.of()));

    assertThat(results())
        .map(each -> each.get("baselineState").asString() + " " + each.get("suppressions").size())
        .containsExactly("new 0", "unchanged 1");
    assertThat(results().at("/1/partialFingerprints"))
        .isEqualTo(fingerprint)
        .isNotEqualTo(results().at("/0/partialFingerprints"));
  }

  @Test
  void withoutARootFilesHaveAbsoluteUris() throws IOException {
    Path source = project.write("A.java", BAD);

    project.compile("Sarif=" + sarif, "A.java");

    assertThat(place(results().at("/0/locations/0"))).isEqualTo(source.toRealPath().toUri() + ":3");
  }

  @Test
  void aFileOfAnotherKindIsNotOverwritten() throws IOException {
    Path source = project.write("A.java", "");

    Compilation compilation = project.compile("Sarif=" + source, "A.java");

    assertThat(compilation.succeeded()).isFalse();
    assertThat(compilation.messages()).singleElement().asString().contains("is not a report");
    assertThat(source).content().startsWith("class A");
  }
}
