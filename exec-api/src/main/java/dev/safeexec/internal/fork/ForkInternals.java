package dev.safeexec.internal.fork;

import dev.safeexec.fork.Fork;
import dev.safeexec.fork.ForkException;
import dev.safeexec.fork.ForkSettings;
import dev.safeexec.fork.RemoteFailure;
import dev.safeexec.internal.ipc.codec.WireFormat;
import dev.safeexec.internal.ipc.jvm.ForkApi;
import dev.safeexec.internal.ipc.jvm.JvmSettings;
import dev.safeexec.internal.ipc.jvm.UserClass;
import dev.safeexec.internal.ipc.link.ExceptionReport;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** What pools and clusters need of forks, and users do not. */
public final class ForkInternals {
  /** The class is package-private, since {@code fork} is exported. */
  private static final ForkApi API = ForkApi.load(Fork.class.getPackageName() + ".ForkTypes");

  private ForkInternals() {}

  /** Returns a copy of a builder's settings as they stand. */
  public static JvmSettings settings(ForkSettings<?> builder) {
    return API.settingsOf(builder);
  }

  /** As {@link UserClass#of}. */
  public static UserClass userClass(Class<?> type, Class<?> role) {
    return UserClass.of(type, role, API);
  }

  /** As {@link WireFormat#of}. */
  public static <T extends @Nullable Object> WireFormat<T> wireFormat(Type type, Class<?> owner) {
    return WireFormat.of(type, owner, API);
  }

  /** Restores the thread's interrupt flag, and returns the exception for the wait that ended. */
  public static ForkException interrupted(String awaited, InterruptedException cause) {
    return (ForkException) API.interrupted(awaited, cause);
  }

  /** Turns the report of another JVM's exception into one that can be thrown here. */
  public static RemoteFailure remote(ExceptionReport report) {
    return (RemoteFailure) API.remote(report);
  }
}
