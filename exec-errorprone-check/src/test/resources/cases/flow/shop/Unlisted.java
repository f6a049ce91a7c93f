package shop;

import java.util.*;

/** Methods with no code in sight, whose names and arguments show what they do. */
class Unlisted {
  interface Device {
    void executeShellCommand(String line);

    void executeCommand(String line);

    void execute(String line);

    void send(String text);

    Device command(String line);
  }

  interface Parser {
    String[] parseCommandLine(String line);
  }

  void scripts(Device device, String v) {
    device.executeShellCommand("am start " + v); // SHELL Device.executeShellCommand
    device.executeCommand("mkdir -p " + v); // SHELL
    device.executeCommand("hgetall " + v);
    device.execute("select * from " + v);
    device.send("sh -c 'lp " + v + "'"); // SHELL
    device.send("#!/bin/sh\nlp " + v); // SHELL
    device.send("mkdir " + v);
    device.command("backup --to " + v); // SHELL Device.command
    device.command("backup " + v);
    device.execute("update stock set n = -n where " + v);
  }

  List<String> launchedElsewhere(Parser parser, String java, String v) {
    List<String> argv = new ArrayList<>(List.of(java, "-jar", "app.jar"));
    argv.addAll(Arrays.asList(parser.parseCommandLine(v))); // SPLIT
    return argv;
  }
}
