package dev.safeexec.errorprone.models;

import dev.safeexec.errorprone.analysis.Call;
import dev.safeexec.errorprone.analysis.CallModel;
import dev.safeexec.errorprone.analysis.Interpreter;
import dev.safeexec.errorprone.values.Value;
import org.jspecify.annotations.Nullable;

/** The models of the JDK, Guava and Commons Lang. */
public final class LibraryModels implements CallModel {
  private final StringCalls strings;
  private final CollectionCalls collections;

  public LibraryModels(Interpreter in) {
    this.strings = new StringCalls(in);
    this.collections = new CollectionCalls(in);
  }

  @Override
  public @Nullable Value invoke(Call call) {
    Value result = strings.invoke(call);
    return result != null ? result : collections.invoke(call);
  }
}
