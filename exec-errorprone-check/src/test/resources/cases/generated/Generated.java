import lombok.*;

/** Fields that Lombok or a framework fills. */
class Generated {
  static void sh(@ShellScript String script) {}

  @interface ShellScript {}

  @interface Bound {}

  @Setter
  static class Settable {
    private String script = "true";

    void run() { sh(script); } // SHELL
  }

  @RequiredArgsConstructor
  static class Constructed {
    private final String script;

    void run() { sh(script); } // SHELL
  }

  @Builder
  @AllArgsConstructor(access = AccessLevel.PRIVATE)
  static class Built {
    @Builder.Default private final String script = "true";

    void run() { sh(script); } // SHELL
  }

  @Getter
  @ToString
  static class OnlyRead {
    private String script = "true";

    void run() { sh(getScript()); }
  }

  @Bound
  static class Configuration {
    private String script = "true";
    private final String fixed = "true".trim();

    void run() {
      sh(script); // SHELL
      sh(fixed);
    }
  }

  @Data
  static class Trusted {
    @SuppressWarnings("ShellInjection")
    private String script;

    void run() { sh(script); }
  }
}
