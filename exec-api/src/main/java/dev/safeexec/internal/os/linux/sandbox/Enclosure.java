package dev.safeexec.internal.os.linux.sandbox;

import dev.safeexec.internal.base.MessageText;
import dev.safeexec.internal.os.LaunchException;
import dev.safeexec.internal.os.OsString;
import dev.safeexec.internal.os.ProcessSpec;
import dev.safeexec.internal.os.Redirect;
import dev.safeexec.internal.os.SandboxSpec;
import dev.safeexec.internal.os.linux.libc.Descriptors;
import dev.safeexec.internal.os.linux.spawn.ConfinedTree;
import dev.safeexec.internal.os.linux.spawn.Confinement.HeldChild;
import dev.safeexec.internal.os.linux.spawn.SpawnCall;
import dev.safeexec.internal.os.unix.Errno;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sandbox of one tree, from its rulesets to its private directory. Calls are serialized. */
final class Enclosure {
  private static final Set<String> INHERITED =
      Set.of(
          """
          PATH TZ LANG LANGUAGE LC_ALL LC_ADDRESS LC_COLLATE LC_CTYPE LC_IDENTIFICATION LC_TIME
          LC_MEASUREMENT LC_MESSAGES LC_MONETARY LC_NAME LC_NUMERIC LC_PAPER LC_TELEPHONE
          """
              .split("\\s+", 0));

  private static final Path OWN_TERMINAL = Path.of("/dev/tty");

  /** The kernel stacks no more rulesets. */
  private static final int MOST_LAYERS = 16;

  private final ProcessSpec spec;
  private final List<SandboxSpec.Layer> layers;
  private final int abi;
  private final Set<Integer> ports = new HashSet<>();
  private final Network network;
  private final List<Ruleset> rulesets = new ArrayList<>();
  private final WriteGrants writeGrants = new WriteGrants();

  private @Nullable PrivateDirectory home;
  private @Nullable OpenFile listener;
  private @Nullable CallSupervisor supervisor;

  /** Refuses what cannot be enforced. It acquires nothing yet. */
  Enclosure(ProcessSpec spec, SandboxSpec sandbox) throws LaunchException {
    this.spec = spec;
    layers = sandbox.layers();
    abi = SelfTest.requireWorking();
    network = commonNetwork();
    if (network == Network.PORTS && abi < Ruleset.ABI_PORTS) {
      throw LaunchException.unsupported(
          "Sandbox.connect needs Landlock ABI 4 (Linux 6.7), and this kernel has ABI "
              + abi
              + ". Grant network(), or no network.");
    }
    if (layers.size() > MOST_LAYERS) {
      throw LaunchException.unsupported("Linux stacks at most " + MOST_LAYERS + " sandboxes.");
    }
  }

  /** Finds what all the layers grant of the network. */
  private Network commonNetwork() {
    boolean all = true;
    for (SandboxSpec.Layer layer : layers) {
      if (!layer.network()) {
        if (all) {
          ports.addAll(layer.ports());
        }
        ports.retainAll(layer.ports());
        all = false;
      }
    }
    return all ? Network.ALL : ports.isEmpty() ? Network.NONE : Network.PORTS;
  }

  /** Makes the private directory and the rulesets, and returns what to start. */
  ProcessSpec prepare(@Nullable Path terminal) throws LaunchException {
    home = new PrivateDirectory();
    try {
      for (SandboxSpec.Layer layer : layers) {
        Ruleset rules = new Ruleset(abi, network == Network.PORTS);
        rulesets.add(rules);
        writeGrants.addLayer();
        allowGrants(rules, layer);
        rules.allow(writeGrants.add(home.path()), Ruleset.WRITE);
        allow(rules, spec.program(), Ruleset.READ & Ruleset.ON_FILES);
        if (terminal != null) {
          allow(rules, terminal, Ruleset.READ_FILE | Ruleset.WRITE_FILE);
        }
        // An interactive child stays in the JVM's session, so this is then the JVM's terminal.
        if ((terminal != null || !spec.ownSession()) && Files.exists(OWN_TERMINAL)) {
          allow(rules, OWN_TERMINAL, Ruleset.READ_FILE | Ruleset.WRITE_FILE);
        }
        for (int port : ports) {
          rules.allowPort(port);
        }
      }
    } catch (ErrnoException e) {
      throw e.failedStart("its sandbox cannot be set up", "");
    }
    return inside(OsString.of(home.path()));
  }

  private void allowGrants(Ruleset rules, SandboxSpec.Layer layer) throws LaunchException {
    Path granting = null;
    try {
      for (Path path : layer.readable()) {
        granting = path;
        allow(rules, path, Ruleset.READ);
      }
      for (Path path : layer.writable()) {
        granting = path;
        rules.allow(writeGrants.add(OsString.of(path).bytes()), Ruleset.WRITE);
      }
    } catch (ErrnoException e) {
      throw e.failedStart(
          "its sandbox cannot grant " + MessageText.escape(String.valueOf(granting)),
          e.errno == Errno.ENOENT ? "Create it first, or grant its directory." : "");
    }
  }

  /** Lets it open its streams again, as /dev/stdout and the like. They exist by now. */
  private void allowStreams() throws ErrnoException {
    for (int stream = 0; stream < spec.streams().size(); stream++) {
      Redirect redirect = spec.streams().get(stream);
      if (redirect instanceof Redirect.ToFile file) {
        allowStream(OsString.of(file.path()).bytes(), stream == 0);
      } else if (redirect == Redirect.Simple.INHERIT) {
        OpenFile inherited = new OpenFile(stream);
        boolean input = stream == 0;
        if (inherited.isOpenTo(input ? Descriptors.O_RDONLY : Descriptors.O_WRONLY)) {
          allowStream(inherited.link(), input);
        }
      }
    }
  }

  private void allowStream(byte[] path, boolean input) throws ErrnoException {
    try (OpenFile file = OpenFile.pin(path)) {
      // A rule on a directory would grant all that is under it.
      if ((file.mode() & OpenFile.S_IFMT) != OpenFile.S_IFDIR) {
        for (Ruleset rules : rulesets) {
          rules.allow(file, input ? Ruleset.READ_FILE : Ruleset.WRITE_FILE | Ruleset.TRUNCATE);
        }
      }
    } catch (ErrnoException e) {
      // Pipes and sockets take no rule and need none. Without one, the stream itself still works.
      if (e.isShortage()) {
        throw e;
      }
    }
  }

  private static void allow(Ruleset rules, Path path, long rights) throws ErrnoException {
    try (OpenFile file = OpenFile.pin(OsString.of(path).bytes())) {
      rules.allow(file, rights);
    }
  }

  private ProcessSpec inside(OsString directory) {
    Map<String, @Nullable OsString> variables = new LinkedHashMap<>();
    variables.put("HOME", directory);
    variables.put("TMPDIR", directory);
    variables.putAll(spec.variables());
    List<OsString> argv = new ArrayList<>();
    for (OsString word : spec.argv()) {
      argv.add(word.text().endsWith(SandboxSpec.HOME) ? endingIn(word, directory) : word);
    }
    return new ProcessSpec(
        spec.program(),
        argv,
        Objects.requireNonNullElse(spec.keptVariables(), INHERITED),
        variables,
        spec.directory(),
        spec.streams(),
        spec.ownSession(),
        spec.diesWithJvm(),
        spec.terminal(),
        spec.sandbox(),
        spec.limits(),
        spec.allowsLossyArguments());
  }

  private static OsString endingIn(OsString word, OsString directory) {
    int kept = word.bytes().length - SandboxSpec.HOME.length();
    byte[] joined = Arrays.copyOf(word.bytes(), kept + directory.bytes().length);
    System.arraycopy(directory.bytes(), 0, joined, kept, directory.bytes().length);
    return OsString.of(joined);
  }

  /** As {@link HeldLaunch#start}. */
  int start(SpawnCall call, HeldChild held) throws LaunchException, ErrnoException {
    try (SeccompGate gate =
        new SeccompGate(rulesets, Filter.of(network, abi)) {
          @Override
          void completeRules() throws ErrnoException {
            if (spec.terminal() == null) {
              allowStreams();
            }
            for (Ruleset rules : rulesets) {
              SystemFiles.allow(rules, network != Network.NONE);
            }
          }
        }) {
      int pid = HeldLaunch.start(call, gate, held);
      if (pid == -Errno.EACCES) {
        throw LaunchException.notExecutable(
            "permission was denied in its sandbox. Grant read to an interpreter or loader outside the system's directories, and check the modes of the program and the working directory, which bind root too.");
      }
      if (pid > 0) {
        listener = gate.takeListener();
      }
      return pid;
    }
  }

  /** A dump may be piped to a privileged helper, which writes outside every grant. */
  static void forbidCoreDumps(int pid) throws LaunchException {
    try {
      Rlimit.CORE_SIZE.lower(pid, 0, 0);
    } catch (ErrnoException e) {
      throw e.failedStart("its limits cannot be set", "");
    }
  }

  void supervise(ConfinedTree tree) throws LaunchException {
    supervisor = new CallSupervisor(Objects.requireNonNull(listener), writeGrants, tree);
    listener = null;
    try {
      supervisor.watch();
    } catch (IOException e) {
      throw LaunchException.outOfResources(
          "its sandbox cannot be watched: " + e.getMessage() + ".");
    }
  }

  boolean isSurelyEmpty() {
    return supervisor != null && supervisor.hasNoCallers();
  }

  /** Frees what only the launch needed. */
  void closeRulesets() {
    while (!rulesets.isEmpty()) {
      rulesets.removeLast().close();
    }
  }

  void release() {
    closeRulesets();
    if (listener != null) {
      listener.close();
      listener = null;
    }
    if (supervisor != null) {
      supervisor.close();
    } else {
      writeGrants.close();
    }
    if (home != null) {
      home.remove();
      home = null;
    }
  }
}
