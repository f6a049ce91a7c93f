package dev.safeexec.internal.os.linux.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.safeexec.command.Child;
import dev.safeexec.command.Command;
import dev.safeexec.command.Source;
import dev.safeexec.command.StartException;
import dev.safeexec.internal.os.linux.libc.Scratch;
import dev.safeexec.internal.os.linux.libc.Syscall;
import dev.safeexec.sandbox.Sandbox;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * A JVM that makes files, listeners and a sibling sandbox in its working directory, and has acts.py
 * try them in sandboxes and then outside. It prints lines of "where=act=outcome".
 */
public final class RightsTrial {
  private static final int PR_SET_PTRACER = 0x59616d61;
  private static final int AF_UNIX = 1;
  private static final int STREAM = 1;
  private static final int DATAGRAM = 2;

  private RightsTrial() {}

  /** Takes the highest version of Landlock's ABI to use. */
  public static void main(String[] args) throws Exception {
    Ruleset.highestAbi = Integer.parseInt(args[0]);
    // Or Yama would refuse outside the sandbox too.
    Syscall.PRCTL.call(PR_SET_PTRACER, -1);
    makeFiles();
    long jvm = ProcessHandle.current().pid();
    listen(STREAM, "writable/socket");
    listen(STREAM, "\0trial-" + jvm);
    listen(DATAGRAM, "\0trial-datagrams-" + jvm);
    Command python = python();
    Sandbox box = Sandbox.create().read(Path.of("readable")).write(Path.of("writable"));
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (var tcp = new ServerSocket(0, 50, loopback);
        var granted = new ServerSocket(0, 50, loopback);
        var udp = new DatagramSocket(0, loopback);
        Scratch memory = Scratch.take(1);
        OpenFile held = OpenFile.pin(OpenFile.ascii("readable/mode"));
        Child sibling =
            python
                .args("listen")
                .args(Collections.nCopies(8, "0"))
                .stdin(Source.pipe())
                .sandbox(box)
                .spawn()) {
      List<String> targets =
          Stream.of(
                  jvm,
                  held.fd(),
                  memory.address,
                  sibling.pid(),
                  nextLine(sibling),
                  tcp.getLocalPort(),
                  granted.getLocalPort(),
                  udp.getLocalPort())
              .map(String::valueOf)
              .toList();
      Command all = python.args("all").args(targets);
      Command network = python.args("network").args(targets);
      String before = describeFiles();
      report("inside", all.sandbox(box), sibling);
      System.out.println("inside=change a file=" + (describeFiles().equals(before) ? "no" : "ok"));
      report("network", network.sandbox(box.network()), sibling);
      try {
        report("port", network.sandbox(box.connect(granted.getLocalPort())), sibling);
      } catch (StartException refused) {
        System.out.println("port=start=" + refused.reason() + " " + refused.getMessage());
      }
      report("outside", all, sibling);
      System.out.println("outside=change a file=" + (describeFiles().equals(before) ? "no" : "ok"));
      System.out.println("jvm=support=" + Sandbox.support());
      sibling.stdin().close();
    }
  }

  private static Command python() throws IOException {
    try (var script = RightsTrial.class.getResourceAsStream("acts.py")) {
      return Command.of("/usr/bin/python3", "-IS", "-c", new String(script.readAllBytes(), UTF_8));
    }
  }

  private static void report(String where, Command command, Child sibling) {
    command.run().stdout().lines().forEach(line -> System.out.println(where + "=" + line));
    if (where.endsWith("side")) {
      sibling.sendLine("");
      String outcome = nextLine(sibling).equals("0") ? "no" : "ok";
      System.out.println(where + "=signal a sibling by SIGIO=" + outcome);
    }
  }

  private static String nextLine(Child child) {
    return child.stdout().pollLine(Duration.ofMinutes(5)).orElseThrow();
  }

  private static void makeFiles() throws IOException {
    Files.createDirectory(Path.of("writable"));
    Files.writeString(Path.of("writable2"), "content");
    for (String directory : List.of("hidden", "readable")) {
      Files.createDirectory(Path.of(directory));
      for (String name : List.of("read", "write", "delete", "move", "link", "truncate", "mode")) {
        Files.writeString(Path.of(directory, name), "content");
      }
    }
    Files.writeString(Path.of("hidden/program"), "#!/bin/sh\n").toFile().setExecutable(true);
  }

  /** Any change to a file or its inode moves its ctime. */
  private static String describeFiles() throws IOException {
    var description = new StringBuilder();
    try (Stream<Path> files = Files.walk(Path.of(""))) {
      for (Path file : files.filter(path -> !path.startsWith("writable")).sorted().toList()) {
        description.append(file).append(Files.readAttributes(file, "unix:ctime,size,mode"));
      }
    }
    return description.toString();
  }

  /** The JDK has neither abstract nor datagram Unix sockets. This one lasts as long as the JVM. */
  private static void listen(int type, String name) throws ErrnoException {
    int socket = ErrnoException.check(Syscall.SOCKET.call(AF_UNIX, type, 0));
    try (Scratch address = Scratch.take(Scratch.SMALL)) {
      address.bytes.putShort((short) AF_UNIX).put(name.getBytes(UTF_8));
      ErrnoException.check(Syscall.BIND.call(socket, address.address, address.bytes.position()));
    }
    if (type == STREAM) {
      ErrnoException.check(Syscall.LISTEN.call(socket, 10));
    }
  }
}
