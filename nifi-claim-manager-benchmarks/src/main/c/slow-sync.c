/* Preloaded into every contender, this makes each sync take SYNC_DELAY_MICROS longer, as on a network disk. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <time.h>

static int (*real_fsync)(int);
static int (*real_fdatasync)(int);
static struct timespec delay;

__attribute__((constructor)) static void load(void) {
  const char *text = getenv("SYNC_DELAY_MICROS");
  long micros = text ? strtol(text, NULL, 10) : 0;
  delay.tv_sec = micros / 1000000;
  delay.tv_nsec = micros % 1000000 * 1000;
  real_fsync = dlsym(RTLD_NEXT, "fsync");
  real_fdatasync = dlsym(RTLD_NEXT, "fdatasync");
}

static void wait_for_delay(void) {
  struct timespec left = delay;
  while (nanosleep(&left, &left) != 0 && errno == EINTR) {
  }
}

int fsync(int descriptor) {
  wait_for_delay();
  return real_fsync(descriptor);
}

int fdatasync(int descriptor) {
  wait_for_delay();
  return real_fdatasync(descriptor);
}
