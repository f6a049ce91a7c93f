import java.nio.file.*;

/** The only clue that this unit builds a command is a shell's name beside an option. */
class NoLaunchInSight {
  String[] command(String v) {
    return new String[] {"C:\\Program Files\\Git\\bin\\bash.exe", "-c", v}; // SHELL
  }
}
