package dev.safeexec.errorprone.analysis;

import dev.safeexec.errorprone.values.Value;
import org.jspecify.annotations.Nullable;

/** What is known about methods whose code the analysis does not read. */
public interface CallModel {
  /** The result of a call, or null if the model does not know the method. */
  @Nullable Value invoke(Call call);
}
