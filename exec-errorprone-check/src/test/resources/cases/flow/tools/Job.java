package tools;

import java.util.List;

/** Holds what another file runs. */
public class Job {
  private final String script;
  private List<String> arguments = List.of();
  private String options = "";

  public Job(String script) { this.script = script; }

  public String getScript() { return script; }

  public void setArguments(List<String> arguments) { this.arguments = arguments; }

  public List<String> getArguments() { return arguments; }

  public void setOptions(String options) { this.options = options; }

  public String[] optionWords() {
    return options.split("\\s+"); // SPLIT
  }
}
