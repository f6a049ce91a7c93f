/*
 * Lets conda-forge's JDK 25, which was built for glibc, run on musl. It supplies the names that the
 * JDK and zlib want and musl lacks. None of them has to do with starting processes.
 * JDK_HOME must be defined as the JDK's real path.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAMED(symbol) __asm__(symbol)

/*
 * A java that was built for musl starts itself anew, unless LD_LIBRARY_PATH begins with its libraries.
 * This one does so only if it sees another JVM there, so show it its own under a second name.
 */
__attribute__((constructor)) static void restart_as_on_alpine(void) {
  const char *own = JDK_HOME "/lib/server:" JDK_HOME "/lib", *other = JDK_HOME "/./lib/server";
  const char *given = getenv("LD_LIBRARY_PATH");
  char *both;
  if (!given) {
    setenv("LD_LIBRARY_PATH", other, 1);
  } else if (strncmp(given, own, strlen(own)) != 0 && asprintf(&both, "%s:%s", given, other) > 0) {
    setenv("LD_LIBRARY_PATH", both, 1);
  }
}

/* glibc's private names for standard functions. */

char *copy_string(const char *text) NAMED("__strdup");
char *copy_string(const char *text) { return strdup(text); }

char *next_token(char *text, const char *separators, char **rest) NAMED("__strtok_r");
char *next_token(char *text, const char *separators, char **rest) {
  return strtok_r(text, separators, rest);
}

void *find_byte(const void *start, int wanted) NAMED("__rawmemchr");
void *find_byte(const void *start, int wanted) { return memchr(start, wanted, SSIZE_MAX); }

cpu_set_t *new_cpu_set(size_t cpus) NAMED("__sched_cpualloc");
cpu_set_t *new_cpu_set(size_t cpus) { return CPU_ALLOC(cpus); }

int checked_vsnprintf(char *into, size_t room, int, size_t, const char *format, va_list values)
    NAMED("__vsnprintf_chk");
int checked_vsnprintf(char *into, size_t room, int level, size_t size, const char *format,
                      va_list values) {
  return vsnprintf(into, room, format, values);
}

int checked_snprintf(char *into, size_t room, int, size_t, const char *format, ...)
    NAMED("__snprintf_chk");
int checked_snprintf(char *into, size_t room, int level, size_t size, const char *format, ...) {
  va_list values;
  va_start(values, format);
  int length = vsnprintf(into, room, format, values);
  va_end(values);
  return length;
}

void *dlvsym(void *library, const char *name, const char *version) { return dlsym(library, name); }

/* HotSpot insists on an answer when it asks for glibc's version. */
size_t confstr(int which, char *into, size_t room) {
  return 1 + snprintf(into, room, "%s", which == _CS_PATH ? "/bin:/usr/bin" : "musl");
}

/* The little of the C++ runtime that HotSpot uses. It throws no exceptions. */

#define SAME_AS(function, symbol) \
  __asm__(".globl " symbol "\n.type " symbol ", @function\n.set " symbol ", " #function)

__attribute__((used)) static void *allocate(size_t size) { return malloc(size); }
SAME_AS(allocate, "_Znwm");
SAME_AS(allocate, "_Znam");

__attribute__((used)) static void release(void *memory) { free(memory); }
SAME_AS(release, "_ZdlPvm");
SAME_AS(release, "_ZdaPv");
SAME_AS(release, "__sched_cpufree");

__attribute__((used)) static long nothing(void) { return 0; }
SAME_AS(nothing, "__cxa_demangle");
SAME_AS(nothing, "__cxa_thread_atexit");
SAME_AS(nothing, "malloc_trim");

__attribute__((used)) static void unreachable(void) { abort(); }
SAME_AS(unreachable, "_Unwind_Resume");
SAME_AS(unreachable, "__gxx_personality_v0");

char no_throw NAMED("_ZSt7nothrow");
void *class_type[16] NAMED("_ZTVN10__cxxabiv117__class_type_infoE");
void *subclass_type[16] NAMED("_ZTVN10__cxxabiv120__si_class_type_infoE");

/* A static variable's guard: its first byte says done, and its second that a thread is at it. */

int __cxa_guard_acquire(char *guard) {
  while (!__atomic_load_n(guard, __ATOMIC_ACQUIRE)) {
    if (!__atomic_test_and_set(guard + 1, __ATOMIC_ACQUIRE)) return 1;
    sched_yield();
  }
  return 0;
}

void __cxa_guard_release(char *guard) { __atomic_store_n(guard, 1, __ATOMIC_RELEASE); }
