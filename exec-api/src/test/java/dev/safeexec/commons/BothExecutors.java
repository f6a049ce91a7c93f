package dev.safeexec.commons;

import dev.safeexec.testing.LeakChecked;
import org.apache.commons.exec.DefaultExecutor;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a subclass's tests of commons-exec's documented behaviour on each executor. */
@LeakChecked
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"DefaultExecutor", "SafeExecutor"})
abstract class BothExecutors {
  @Parameter String kind;

  DefaultExecutor.Builder<?> builder() {
    return kind.equals("SafeExecutor") ? SafeExecutor.builder() : DefaultExecutor.builder();
  }

  DefaultExecutor executor() {
    return builder().get();
  }
}
