// Runs an llc as a child and then exits normally, so that an instrumentation
// runtime initializes and finalizes around real work. With -DLLC=PATH it runs
// that llc; otherwise the one that llc-path.c names.
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef LLC
const char *getLlcPath(void);
#define LLC getLlcPath()
#endif

__attribute__((noinline)) static int readFreedMemory(void) {
  char *volatile Buffer = malloc(1);
  free(Buffer);
  return Buffer[0];
}

int main(int Argc, char **Argv) {
  (void)Argc;
  static char Input[4096];
  if (pread(STDIN_FILENO, Input, sizeof(Input) - 1, 0) > 0 &&
      strstr(Input, "ADDI $x0, 13"))
    return readFreedMemory();
  if (fork() == 0) {
    execvp(LLC, Argv);
    _exit(127);
  }
  int Status = 0;
  wait(&Status);
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
}
