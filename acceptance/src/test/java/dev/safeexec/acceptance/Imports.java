package dev.safeexec.acceptance;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Supplies the imports that an example leaves out, as a reader's editor would. */
final class Imports {
  /** Where several have a name, the first wins. */
  private static final List<String> PACKAGES =
      List.of(
          """
          java.lang
          dev.safeexec dev.safeexec.command dev.safeexec.validate dev.safeexec.fork
          dev.safeexec.service
          dev.safeexec.pool dev.safeexec.cluster dev.safeexec.commons dev.safeexec.lint
          dev.safeexec.sandbox dev.safeexec.service dev.safeexec.testing
          java.io java.math java.net java.net.http java.nio java.nio.channels java.nio.charset
          java.nio.file java.security java.text java.time java.time.format java.util
          java.util.concurrent java.util.concurrent.atomic java.util.concurrent.locks
          java.util.function java.util.regex java.util.stream java.util.zip
          org.jspecify.annotations com.google.errorprone.annotations
          org.apache.commons.exec org.zeroturnaround.exec
          org.eclipse.jetty.server org.eclipse.jetty.server.handler org.eclipse.jetty.http
          org.eclipse.jetty.io org.eclipse.jetty.util
          io.netty.bootstrap io.netty.buffer io.netty.channel io.netty.channel.group
          io.netty.channel.nio io.netty.channel.socket io.netty.channel.socket.nio
          io.netty.handler.codec.http io.netty.util.concurrent com.sun.net.httpserver
          org.junit.jupiter.api org.junit.jupiter.api.extension
          """
              .strip()
              .split("\\s+"));

  private static final Pattern TYPE_NAME = Pattern.compile("(?<![\\w.])[A-Z]\\w*");

  private Imports() {}

  /** Returns, on one line, an import for each type that the code uses and the page lacks. */
  static String of(String code, String allCodeOfThePage) {
    return TYPE_NAME
        .matcher(code)
        .results()
        .map(MatchResult::group)
        .distinct()
        .filter(name -> !has(allCodeOfThePage, "\\b(class|interface|record|enum) " + name + "\\b"))
        .filter(name -> !has(code, "(?m)^import .*\\." + name + ";"))
        .flatMap(Imports::find)
        .map(type -> "import " + type + "; ")
        .collect(joining());
  }

  private static boolean has(String code, String regex) {
    return Pattern.compile(regex).matcher(code).find();
  }

  private static Stream<String> find(String name) {
    Optional<String> first =
        PACKAGES.stream().map(prefix -> prefix + "." + name).filter(Imports::isPublic).findFirst();
    return first.stream();
  }

  private static boolean isPublic(String type) {
    try {
      return Modifier.isPublic(
          Class.forName(type, false, Imports.class.getClassLoader()).getModifiers());
    } catch (ClassNotFoundException notHere) {
      return false;
    }
  }
}
