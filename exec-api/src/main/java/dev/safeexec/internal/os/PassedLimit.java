package dev.safeexec.internal.os;

import dev.safeexec.internal.base.MessageText;

/**
 * A limit that a process tree passed.
 *
 * @param name the method of the public {@code Limits} that sets it, such as {@code memory}
 * @param what the rest of a message that begins with the program: what happened, and the remedy
 */
public record PassedLimit(String name, String what) {
  public static PassedLimit memory(LimitsSpec limits) {
    return of("memory", "used more than " + MessageText.size(limits.memoryBytes()) + " of memory");
  }

  public static PassedLimit cpuTime(LimitsSpec limits) {
    return of("cpuTime", "used more than " + MessageText.time(limits.cpuNanos()) + " of CPU time");
  }

  public static PassedLimit fileSize(LimitsSpec limits) {
    return of("fileSize", "tried to write a file past " + MessageText.size(limits.fileBytes()));
  }

  public static PassedLimit processes(LimitsSpec limits) {
    long most = limits.processes();
    return of("processes", "ran more than " + most + (most == 1 ? " process" : " processes"));
  }

  private static PassedLimit of(String name, String act) {
    return new PassedLimit(name, act + ". If it needs that, raise Limits." + name + ".");
  }
}
