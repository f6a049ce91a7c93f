package dev.safeexec.internal.run;

import dev.safeexec.internal.run.io.Retention;
import dev.safeexec.internal.run.io.StreamBuffer;
import dev.safeexec.internal.run.settings.StageSettings;
import org.jspecify.annotations.Nullable;

/**
 * What a run needs to know of one stage, besides its process.
 *
 * @param merged whether stderr goes to stdout
 */
public record StagePlan(StageSettings settings, Output stdout, Output stderr, boolean merged) {
  /**
   * What becomes of an output stream, if it is a pipe to this JVM.
   *
   * @param live whether the holder of the child can read it
   * @param copier what delivers it to the caller's sinks, if there are any
   */
  public record Output(Retention retention, boolean live, @Nullable SinkCopier copier) {
    StreamBuffer.@Nullable Reader reader() {
      if (copier != null) {
        return StreamBuffer.Reader.SINKS;
      }
      return live ? StreamBuffer.Reader.CALLER : null;
    }
  }
}
