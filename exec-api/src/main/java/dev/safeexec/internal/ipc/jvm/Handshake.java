package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.internal.ipc.codec.WireFormat;
import dev.safeexec.internal.ipc.link.QueueLimits;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a parent tells its fork, in a file of the private directory.
 *
 * @param entry the name of the {@link EntryPoint} class
 * @param api the name of the {@link ForkApi} class
 * @param classes for each program, the name of its class and then of its role
 * @param types for each wire of each program, its fingerprint and then its description
 */
record Handshake(
    String entry,
    String api,
    List<String> classes,
    List<String> types,
    List<String> args,
    List<String> entryArgs,
    QueueLimits limits,
    boolean carriesMemory) {

  /** Raised whenever this file, the rings or the frames of any entry change. */
  private static final int PROTOCOL = 2;

  private static final String FILE = "setup";

  static Handshake of(JvmSpec plan) {
    List<String> classes = new ArrayList<>();
    List<String> types = new ArrayList<>();
    boolean carriesMemory = false;
    for (UserClass program : plan.programs()) {
      classes.add(program.type().getName());
      classes.add(program.role().getName());
      for (WireFormat<?> wire : program.wires()) {
        types.add(Long.toString(wire.fingerprint()));
        types.add(wire.description());
        carriesMemory |= wire.carriesMemory();
      }
    }
    JvmSettings settings = plan.settings();
    return new Handshake(
        plan.entry().getName(),
        plan.api().getClass().getName(),
        classes,
        types,
        settings.args(),
        plan.entryArgs(),
        settings.limits(),
        carriesMemory);
  }

  /** Loads the programs in the fork, and checks that their message types are the parent's. */
  List<UserClass> programs(ForkApi api) throws ClassNotFoundException {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    List<UserClass> programs = new ArrayList<>();
    int next = 0;
    for (int i = 0; i < classes.size(); i += 2) {
      UserClass program =
          UserClass.of(load(classes.get(i), loader), Class.forName(classes.get(i + 1)), api);
      for (WireFormat<?> wire : program.wires()) {
        if (!Long.toString(wire.fingerprint()).equals(types.get(next))) {
          throw new IllegalStateException(
              "The message types of "
                  + classes.get(i)
                  + " differ between the two JVMs. Give both the same version of them."
                  + "\nIn the parent: "
                  + types.get(next + 1)
                  + "\nIn the fork: "
                  + wire.description());
        }
        next += 2;
      }
      programs.add(program);
    }
    return programs;
  }

  private static Class<?> load(String name, ClassLoader loader) throws ClassNotFoundException {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      throw new ClassNotFoundException(
          name + " is not on the fork's class path. Name its jar with addClassPath.", e);
    }
  }

  void write(Path directory) throws IOException {
    try (DataOutputStream out =
        new DataOutputStream(
            new BufferedOutputStream(new FileOutputStream(directory.resolve(FILE).toFile())))) {
      out.writeInt(PROTOCOL);
      out.writeUTF(entry);
      out.writeUTF(api);
      for (List<String> texts : List.of(classes, types, args, entryArgs)) {
        out.writeInt(texts.size());
        for (String text : texts) {
          out.writeInt(text.length());
          out.writeChars(text);
        }
      }
      out.writeInt(limits.messageBytes());
      out.writeInt(limits.queuedMessages());
      out.writeInt(limits.queuedBytes());
      out.writeBoolean(carriesMemory);
    }
  }

  static Handshake read(Path directory) throws IOException {
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(new FileInputStream(directory.resolve(FILE).toFile())))) {
      if (in.readInt() != PROTOCOL) {
        throw new IOException("The fork and its parent have different versions of safe-exec.");
      }
      return new Handshake(
          in.readUTF(),
          in.readUTF(),
          readTexts(in),
          readTexts(in),
          readTexts(in),
          readTexts(in),
          new QueueLimits(in.readInt(), in.readInt(), in.readInt()),
          in.readBoolean());
    }
  }

  private static List<String> readTexts(DataInputStream in) throws IOException {
    String[] texts = new String[in.readInt()];
    for (int i = 0; i < texts.length; i++) {
      char[] text = new char[in.readInt()];
      for (int j = 0; j < text.length; j++) {
        text[j] = in.readChar();
      }
      texts[i] = new String(text);
    }
    return List.of(texts);
  }
}
