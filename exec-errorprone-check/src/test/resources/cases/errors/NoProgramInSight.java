import java.util.*;

/** The only clue to the program is another unit's field. */
class NoProgramInSight {
  ProcessBuilder command(String v) {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(Elsewhere.SHELL));
    builder.command().add(v); // SHELL
    return builder;
  }
}
