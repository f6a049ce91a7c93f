package dev.safeexec.testing;

import dev.safeexec.command.Signal;
import dev.safeexec.internal.os.Exit;
import dev.safeexec.internal.os.OsProcess;
import dev.safeexec.internal.os.PassedLimit;
import dev.safeexec.internal.os.ProcessTree;
import dev.safeexec.internal.os.ReadEnd;
import dev.safeexec.internal.os.Readiness;
import dev.safeexec.internal.os.ResourceUse;
import dev.safeexec.internal.os.TerminalSize;
import dev.safeexec.internal.os.WriteEnd;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Plays a {@link Script}. It has a thread only if it must wait for input or runs an answer. */
final class FakeProcess extends Readiness implements OsProcess {
  /** Above any real pid, so that code which signals one by itself reaches nobody. */
  private static final AtomicLong PIDS = new AtomicLong(2_000_000_000);

  /** Those that do not end a process which has no handler for them. */
  private static final Set<Signal> HARMLESS =
      EnumSet.of(
          Signal.CHLD,
          Signal.CONT,
          Signal.STOP,
          Signal.TSTP,
          Signal.TTIN,
          Signal.TTOU,
          Signal.URG,
          Signal.WINCH);

  private static final int FIRST_REALTIME = 34;

  private final long pid = PIDS.incrementAndGet();
  private final FakePrograms programs;
  private final FakeCall call;
  private final Script script;
  private final FakeStreams streams;
  private final @Nullable PassedLimit limitToPass;

  private final AtomicBoolean ending = new AtomicBoolean();
  private volatile @Nullable Exit exit;
  private volatile @Nullable PassedLimit passedLimit;
  private volatile @Nullable Thread thread;
  private volatile boolean readerLeft;

  FakeProcess(
      FakePrograms programs,
      FakeCall call,
      Script script,
      FakeStreams streams,
      @Nullable PassedLimit limitToPass) {
    this.programs = programs;
    this.call = call;
    this.script = script;
    this.streams = streams;
    this.limitToPass = limitToPass;
  }

  void begin() {
    if (!programs.started(this)) {
      die(Signal.KILL);
      return;
    }
    perform(this::writeGivenOutput);
    if (script.ending() instanceof Ending.Answers answers) {
      onOwnThread(() -> answer(answers.answer()));
    } else if (streams.readsStage
        || (streams.stdinEnd != null && call.command().stdin().isPresent())) {
      onOwnThread(() -> {
        streams.stdin.asInput().transferTo(OutputStream.nullOutputStream());
        finish();
      });
    } else {
      finish();
    }
  }

  private interface Step {
    void run() throws Exception;
  }

  private void onOwnThread(Step step) {
    Thread own = new Thread(() -> perform(step), "fake " + call.argv().get(0));
    own.setDaemon(true);
    thread = own;
    own.start();
    if (ending.get()) {
      own.interrupt();
    }
  }

  private void perform(Step step) {
    try {
      step.run();
    } catch (Throwable thrown) {
      // What a fake throws once it was stopped is only its way of unwinding.
      if (!ending.get()) {
        programs.answerFailed(call, thrown);
        try {
          printer(streams.stderr).println(thrown);
        } catch (Stopped meanwhile) {
          // It has ended in another way.
        }
        end(Exit.withCode(1));
      }
    }
  }

  private void writeGivenOutput() throws IOException {
    for (Script.Write write : script.writes()) {
      byte[] bytes = write.encoded().apply(call.command().charset());
      (write.toStderr() ? streams.stderr : streams.stdout).write(bytes, 0, bytes.length);
    }
  }

  private void answer(FakeProgram.CallAnswer answer) throws Exception {
    PrintStream stdout = printer(streams.stdout);
    PrintStream stderr = printer(streams.stderr);
    end(Exit.withCode(answer.run(call, streams.stdin.asInput(), stdout, stderr)));
  }

  private void finish() {
    if (script.ending() instanceof Ending.Exits exits) {
      end(Exit.withCode(exits.code()));
    } else if (script.ending() instanceof Ending.Dies dies) {
      die(dies.signal());
    } else if (limitToPass != null) {
      passedLimit = limitToPass;
      die(Signal.KILL);
    }
  }

  /** The constants of {@link Signal} are in the order of Linux's numbers. */
  @SuppressWarnings("EnumOrdinal")
  private void die(Signal signal) {
    int number = signal == Signal.REALTIME ? FIRST_REALTIME : signal.ordinal() + 1;
    end(Exit.bySignal(number, signal.name()));
  }

  private void end(Exit how) {
    if (ending.compareAndSet(false, true)) {
      try {
        streams.close();
      } finally {
        exit = how;
        programs.ended(this);
        announceLater();
        Thread own = thread;
        if (own != null && own != Thread.currentThread()) {
          own.interrupt();
        }
      }
    }
  }

  private PrintStream printer(FakeStreams.Output output) {
    Charset charset = call.command().charset();
    return new PrintStream(new AnswerOutput(output), true, charset);
  }

  @Override
  protected boolean isReady() {
    return exit != null;
  }

  @Override
  public long pid() {
    return pid;
  }

  @Override
  public @Nullable WriteEnd stdin() {
    return streams.stdinEnd;
  }

  @Override
  public @Nullable ReadEnd stdout() {
    return streams.stdoutEnd;
  }

  @Override
  public @Nullable ReadEnd stderr() {
    return streams.stderrEnd;
  }

  @Override
  public @Nullable Exit exit() {
    return exit;
  }

  @Override
  public boolean readerHadLeft() {
    return readerLeft;
  }

  @Override
  public void signal(String name) {
    Signal signal = Signal.valueOf(name);
    if (!ending.get()) {
      call.addSignal(signal);
      if (!HARMLESS.contains(signal) && !script.ignored().contains(signal)) {
        die(signal);
      }
    }
  }

  @Override
  public void resize(TerminalSize size) {}

  @Override
  public ResourceUse resourceUse() {
    return new ResourceUse(0, 0);
  }

  @Override
  public @Nullable PassedLimit passedLimit() {
    return passedLimit;
  }

  @Override
  public ProcessTree tree(boolean sparingDaemons) {
    return new ProcessTree() {
      @Override
      public List<Long> scan(long notBefore) {
        return exit == null ? List.of(pid) : List.of();
      }

      @Override
      public boolean terminate() {
        signal("TERM");
        return true;
      }

      @Override
      public void kill() {
        signal("KILL");
      }
    };
  }

  @Override
  public void release() {
    stopWatching();
  }

  /** Unwinds an answer whose process has ended. {@link PrintStream} would swallow a checked one. */
  private static final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Stopped() {
      super("The fake program was stopped.");
    }
  }

  private final class AnswerOutput extends OutputStream {
    private final FakeStreams.Output output;

    AnswerOutput(FakeStreams.Output output) {
      this.output = output;
    }

    @Override
    public void write(int oneByte) throws IOException {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (!ending.get()) {
        output.awaitRoom();
      }
      if (!ending.get() && !output.write(bytes, offset, length)) {
        readerLeft = true;
        signal("PIPE");
      }
      if (ending.get()) {
        throw new Stopped();
      }
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The very object is meant.
    public void close() {
      if (streams.stdout != streams.stderr) {
        output.close();
      }
    }
  }
}
