package dev.safeexec.internal.ipc.jvm;

import dev.safeexec.internal.ipc.codec.WireFormat;
import dev.safeexec.internal.ipc.link.Invitation;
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
 * @param classes for each user's class, its name and then that of its role
 * @param types for each message type of each class, its fingerprint and then its description
 * @param properties the names and values, in turn, of system properties that the fork must set
 * @param outlastsShutdown whether the parent keeps the fork while it shuts down
 */
record Handshake(
    String entry,
    String api,
    List<String> classes,
    List<String> types,
    List<String> args,
    List<String> entryArgs,
    List<String> properties,
    boolean outlastsShutdown,
    Invitation invitation) {

  /** Raised whenever this file, the rings or the frames of any entry point change. */
  private static final int PROTOCOL = 2;

  static Handshake of(JvmSpec spec, JavaCommand java, Invitation invitation) {
    List<String> classes = new ArrayList<>();
    List<String> types = new ArrayList<>();
    for (UserClass program : spec.programs()) {
      classes.add(program.type().getName());
      classes.add(program.role().getName());
      for (WireFormat<?> format : program.formats()) {
        types.add(Long.toString(format.fingerprint()));
        types.add(format.description());
      }
    }
    return new Handshake(
        spec.entry().getName(),
        spec.api().getClass().getName(),
        classes,
        types,
        spec.settings().args(),
        spec.entryArgs(),
        java.lateProperties(),
        java.command().keepsDuringShutdown(),
        invitation);
  }

  /** Loads the user's classes in the fork, and checks that their message types are the parent's. */
  List<UserClass> programs(ForkApi api) throws ClassNotFoundException {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    List<UserClass> programs = new ArrayList<>();
    int next = 0;
    for (int i = 0; i < classes.size(); i += 2) {
      UserClass program =
          UserClass.of(load(classes.get(i), loader), Class.forName(classes.get(i + 1)), api);
      for (WireFormat<?> format : program.formats()) {
        if (!Long.toString(format.fingerprint()).equals(types.get(next))) {
          throw new IllegalStateException(
              "The message types of "
                  + classes.get(i)
                  + " differ between the two JVMs. Give both the same version of them."
                  + "\nIn the parent: "
                  + types.get(next + 1)
                  + "\nIn the fork: "
                  + format.description());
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

  void write(Path file) throws IOException {
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file.toFile())))) {
      out.writeInt(PROTOCOL);
      out.writeUTF(entry);
      out.writeUTF(api);
      for (List<String> texts : List.of(classes, types, args, entryArgs, properties)) {
        out.writeInt(texts.size());
        for (String text : texts) {
          out.writeInt(text.length());
          out.writeChars(text);
        }
      }
      out.writeBoolean(outlastsShutdown);
      invitation.write(out);
    }
  }

  static Handshake read(Path file) throws IOException {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(new FileInputStream(file.toFile())))) {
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
          readTexts(in),
          in.readBoolean(),
          Invitation.read(in));
    }
  }

  private static List<String> readTexts(DataInputStream in) throws IOException {
    String[] texts = new String[in.readInt()];
    for (int i = 0; i < texts.length; i++) {
      char[] text = new char[in.readInt()];
      byte[] bytes = in.readNBytes(2 * text.length);
      for (int j = 0; j < text.length; j++) {
        text[j] = (char) (bytes[2 * j] << 8 | (bytes[2 * j + 1] & 0xFF));
      }
      texts[i] = new String(text);
    }
    return List.of(texts);
  }
}
