// A bundle's bin/NAME, which becomes its libexec/NAME. That program finds its libraries through
// $ORIGIN, which the dynamic linker can work out only where /proc is mounted or when it is started
// by hand; a bare root has no /proc.
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static char dynamicLinker[] = "/lib64/ld-linux-x86-64.so.2";

static _Noreturn void giveUp(const char *program) {
  fprintf(stderr, "opencuda: error: cannot start '%s': %s\n", program, strerror(errno));
  exit(127);
}

static char *programBeside(char *launcher) {
  char *name = strrchr(launcher, '/');
  *name++ = '\0';
  char *program = NULL;
  if (asprintf(&program, "%s/../libexec/%s", launcher, name) < 0)
    giveUp(name);
  return program;
}

int main(int argc, char **argv) {
  char *self = realpath("/proc/self/exe", NULL);
  if (self) {
    char *program = programBeside(self);
    execv(program, argv);
    giveUp(program);
  }

  const char *called = (const char *)getauxval(AT_EXECFN);
  self = realpath(called, NULL);
  char **arguments = (char **)calloc(argc + 2, sizeof(char *));
  if (!self || !arguments)
    giveUp(called);
  for (int i = 1; i < argc; ++i)
    arguments[i + 1] = argv[i];
  arguments[0] = dynamicLinker;
  arguments[1] = programBeside(self);
  execv(dynamicLinker, arguments);
  giveUp(dynamicLinker);
}
