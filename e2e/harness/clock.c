// Preloaded into a sandbox's programs, this moves their wall clock and leaves the machine's alone.
//
// libfaketime is not enough: Claude's hooks are timed by their files, and it neither reaches the
// statx by which Node reads those times, nor keeps the time of a file from before a jump.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

// No machine has been up for this many seconds, so a later deadline is a time of day.
#define EARLIEST_WALL 1000000000

// The file TABLE, of TABLE_BYTES: from each real millisecond on, the clock is off by so many seconds.
struct table {
  int64_t count;
  struct { int64_t from_ms, seconds; } jumps[];
};
static const volatile struct table *table;
static int (*real_clock_gettime)(clockid_t, struct timespec *);
static long (*real_syscall)(long, ...);

// Mapped once, because a sandboxed renderer can open nothing later.
__attribute__((constructor)) static void begin(void) {
  if (real_syscall) return;
  real_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
  real_syscall = dlsym(RTLD_NEXT, "syscall");
  int file = open(TABLE, O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  void *mapped = mmap(NULL, TABLE_BYTES, PROT_READ, MAP_SHARED, file, 0);
  if (mapped != MAP_FAILED) table = mapped;
  close(file);
}

static int64_t offset_at(int64_t seconds, int64_t nanoseconds) {
  int64_t ms = seconds * 1000 + nanoseconds / 1000000;
  for (int64_t index = table ? table->count : 0; index-- > 0;)
    if (table->jumps[index].from_ms <= ms) return table->jumps[index].seconds;
  return 0;
}

// The kernel waits by the real clock.
static struct timespec real_deadline(const struct timespec *deadline) {
  int64_t count = table ? table->count : 0;
  int64_t offset = count > 0 ? table->jumps[count - 1].seconds : 0;
  return (struct timespec){deadline->tv_sec - offset, deadline->tv_nsec};
}

int clock_gettime(clockid_t clock, struct timespec *now) {
  begin();
  int result = real_clock_gettime(clock, now);
  if (result == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE))
    now->tv_sec += offset_at(now->tv_sec, now->tv_nsec);
  return result;
}

int gettimeofday(struct timeval *result, void *zone) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  if (zone) *(struct timezone *)zone = (struct timezone){0};
  *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
  return 0;
}

time_t time(time_t *result) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  if (result) *result = now.tv_sec;
  return now.tv_sec;
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *deadline) {
  if (deadline->tv_sec < EARLIEST_WALL)
    return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, deadline);
  struct timespec real = real_deadline(deadline);
  return pthread_cond_clockwait(condition, mutex, CLOCK_REALTIME, &real);
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
  struct timespec real = real_deadline(deadline);
  return sem_clockwait(semaphore, CLOCK_REALTIME, &real);
}

long syscall(long number, ...) {
  long args[6];
  va_list given;
  va_start(given, number);
  for (int index = 0; index < 6; index++) args[index] = va_arg(given, long);
  va_end(given);
  begin();

  struct timespec real;
  if (number == SYS_futex && (args[1] & FUTEX_CLOCK_REALTIME) && args[3]) {
    real = real_deadline((struct timespec *)args[3]);
    args[3] = (long)&real;
  }
  long result = real_syscall(number, args[0], args[1], args[2], args[3], args[4], args[5]);
  if (number == SYS_statx && result == 0) {
    struct statx *file = (struct statx *)args[4];
    struct statx_timestamp *times[] = {&file->stx_mtime, &file->stx_ctime, &file->stx_btime};
    for (int index = 0; index < 3; index++)
      times[index]->tv_sec += offset_at(times[index]->tv_sec, times[index]->tv_nsec);
  }
  return result;
}
