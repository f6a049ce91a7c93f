package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.command.Command;
import java.io.File;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TimeZone;

/**
 * The defaults of this JVM that change what code computes, as options for a fork. Each is taken as
 * it stands now, so {@code Locale.setDefault} counts as much as {@code -Duser.language}.
 */
final class InheritedProperties {
  private static final List<String> LOCALE_PARTS =
      List.of("language", "script", "country", "variant", "extensions");

  private final List<String> options = new ArrayList<>();

  /** The names of the variables that the fork's command sets, in upper case. */
  private final Set<String> variables = new HashSet<>();

  private InheritedProperties() {}

  /**
   * Lists them, less those that the command's environment or its sandbox decides. The user's own
   * options come later on the command line, and so prevail.
   */
  static List<String> list(Command command, List<String> userOptions) {
    InheritedProperties inherited = new InheritedProperties();
    for (String name : command.env().keySet()) {
      inherited.variables.add(name.toUpperCase(Locale.ROOT));
    }
    inherited.addText(userOptions);
    inherited.addTimeZone();
    if (command.sandboxes().isEmpty()) {
      inherited.addDirectories();
    }
    inherited.copy("safeexec.engine");
    inherited.copy("safeexec.cache.dir");
    return inherited.options;
  }

  private void addDirectories() {
    if (!sets("TMPDIR", "TMP", "TEMP")) {
      copyPath("java.io.tmpdir");
    }
    if (!sets("HOME", "USERPROFILE")) {
      copy("user.home");
    }
    copyPath("safeexec.shm.dir");
  }

  private void addText(List<String> userOptions) {
    add("file.encoding", Charset.defaultCharset().name());
    if (!System.lineSeparator().equals(File.separatorChar == '\\' ? "\r\n" : "\n")) {
      add("line.separator", System.lineSeparator());
    }
    copy("java.locale.providers");
    // The parts go together: the user's language must not be joined to this JVM's country.
    boolean chosen = sets("LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES");
    for (String option : userOptions) {
      chosen |= option.startsWith("-Duser.region=");
      for (String part : LOCALE_PARTS) {
        chosen |= option.startsWith("-Duser." + part + "=");
      }
    }
    if (!chosen) {
      Locale general = Locale.getDefault();
      addLocale("", general);
      for (Locale.Category category : Locale.Category.values()) {
        if (!Locale.getDefault(category).equals(general)) {
          addLocale("." + category.name().toLowerCase(Locale.ROOT), Locale.getDefault(category));
        }
      }
    }
  }

  private void addLocale(String suffix, Locale locale) {
    StringJoiner extensions = new StringJoiner("-");
    for (char key : locale.getExtensionKeys()) {
      extensions.add(key + "-" + locale.getExtension(key));
    }
    List<String> values =
        List.of(
            locale.getLanguage(),
            locale.getScript(),
            locale.getCountry(),
            locale.getVariant(),
            extensions.toString());
    for (int i = 0; i < values.size(); i++) {
      add("user." + LOCALE_PARTS.get(i) + suffix, values.get(i));
    }
  }

  private void addTimeZone() {
    if (sets("TZ")) {
      return;
    }
    TimeZone zone = TimeZone.getDefault();
    String id = zone.getID();
    try {
      var _ = zone.toZoneId();
    } catch (DateTimeException madeUpName) {
      id = "GMT" + ZoneOffset.ofTotalSeconds(zone.getRawOffset() / 1000).getId().replace("Z", "");
    }
    add("user.timezone", id);
  }

  private boolean sets(String... names) {
    return !Collections.disjoint(variables, List.of(names));
  }

  private void copy(String name) {
    String value = System.getProperty(name);
    if (value != null) {
      add(name, value);
    }
  }

  /** The fork may start in another directory. */
  private void copyPath(String name) {
    String value = System.getProperty(name);
    if (value != null) {
      add(name, new File(value).isAbsolute() ? value : new File(value).getAbsolutePath());
    }
  }

  private void add(String name, String value) {
    options.add("-D" + name + "=" + value);
  }
}
