import java.util.*;

/** Fields that another source file reads. */
class Elsewhere {
  static final String JOINED = String.join(" ", "ls", "-l");
  static final String FROM_ENVIRONMENT = System.getenv("X");
  static final List<String> SHELL = List.of("bash", "-c");
}
