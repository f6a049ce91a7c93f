/*
 * refuse CALL... -- PROGRAM ARGUMENT...
 * Runs a program for which the named system calls fail: as unknown to the kernel, or, for unshare,
 * as Docker refuses it.
 */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct {
  const char *name;
  int number, error;
} CALLS[] = {
    {"clone3", SYS_clone3, ENOSYS},
    {"close_range", SYS_close_range, ENOSYS},
    {"pidfd_open", SYS_pidfd_open, ENOSYS},
    {"unshare", SYS_unshare, EPERM},
};

static int refuse(const char *name) {
  for (size_t i = 0; i < sizeof CALLS / sizeof *CALLS; i++) {
    if (strcmp(name, CALLS[i].name) == 0) {
      struct sock_filter steps[] = {
          BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
          BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CALLS[i].number, 0, 1),
          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | CALLS[i].error),
          BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      };
      struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
      return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
             prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
    }
  }
  errno = EINVAL;
  return 1;
}

int main(int count, char **words) {
  int at = 1;
  for (; at < count && strcmp(words[at], "--") != 0; at++) {
    if (refuse(words[at])) {
      perror(words[at]);
      return 2;
    }
  }
  if (at + 1 >= count) {
    fputs("Usage: refuse CALL... -- PROGRAM ARGUMENT...\n", stderr);
    return 2;
  }
  execvp(words[at + 1], words + at + 1);
  perror(words[at + 1]);
  return 127;
}
