/* Prints each argument as the C runtime split it, and then the variable ECHO_VALUE if it is set: one
   to a line, as hexadecimal UTF-16. The contract suite checks Windows command lines against it.

   x86_64-w64-mingw32-gcc -municode -o echo-wide.exe echo-wide.c */
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

/* Toolchains differ in whether they expand wildcards by default. */
int _dowildcard = 0;

static void print(const wchar_t *text) {
  for (; *text; text++) {
    printf("%04x", (unsigned)*text);
  }
  printf("\n");
}

int wmain(int count, wchar_t **arguments) {
  for (int i = 1; i < count; i++) {
    print(arguments[i]);
  }
  const wchar_t *value = _wgetenv(L"ECHO_VALUE");
  if (value) {
    print(value);
  }
  return 0;
}
