/*
 * The least that running a program and reading its output can cost: posix_spawn, read, waitpid.
 * It keeps no output, decodes nothing, has no pipe for stderr and gives the child no session.
 *
 * floor SLICE_NANOS RUNS THREADS DESCRIPTORS BUFFER_SIZE PIPE_SIZE PROGRAM [ARGUMENT...]
 * prints the median nanoseconds of one operation, which is RUNS runs from THREADS threads.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_OPERATIONS = 10000 };

static char **command;
static int buffer_size, pipe_size;
static atomic_int runs_left;

static void require(int holds, const char *step) {
  if (!holds) {
    fprintf(stderr, "floor: %s failed\n", step);
    exit(1);
  }
}

static void run_once(char *buffer) {
  int ends[2], status;
  pid_t pid;
  posix_spawn_file_actions_t actions;
  require(pipe2(ends, O_CLOEXEC) == 0, "pipe2");
  if (pipe_size > 0) fcntl(ends[0], F_SETPIPE_SZ, pipe_size);
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  require(posix_spawnp(&pid, command[0], &actions, NULL, command, environ) == 0, "posix_spawnp");
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  while (read(ends[0], buffer, buffer_size) > 0) continue;
  close(ends[0]);
  require(waitpid(pid, &status, 0) == pid && status == 0, "the child");
}

static void *take_runs(void *unused) {
  char *buffer = malloc(buffer_size);
  while (atomic_fetch_sub(&runs_left, 1) > 0) run_once(buffer);
  free(buffer);
  return unused;
}

static void operate(int runs, int threads) {
  pthread_t others[threads];
  runs_left = runs;
  for (int i = 1; i < threads; i++) require(!pthread_create(&others[i], NULL, take_runs, NULL), "a thread");
  take_runs(NULL);
  for (int i = 1; i < threads; i++) pthread_join(others[i], NULL);
}

static double nanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  double difference = *(const double *)a - *(const double *)b;
  return (difference > 0) - (difference < 0);
}

int main(int argc, char **argv) {
  require(argc > 7, "reading the arguments");
  double slice = atof(argv[1]);
  int runs = atoi(argv[2]), threads = atoi(argv[3]);
  for (int i = atoi(argv[4]); i > 0; i--) require(open("/dev/null", O_RDONLY | O_CLOEXEC) >= 0, "open");
  buffer_size = atoi(argv[5]);
  pipe_size = atoi(argv[6]);
  command = argv + 7;

  static double times[MOST_OPERATIONS];
  double end = nanos() + slice;
  int done = 0;
  do {
    double start = nanos();
    operate(runs, threads);
    times[done++] = nanos() - start;
  } while (nanos() < end && done < MOST_OPERATIONS);
  qsort(times, done, sizeof *times, ascending);
  printf("%f\n", times[(done - 1) / 2]);
  return 0;
}
