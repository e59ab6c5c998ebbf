/* Preloaded, it sends the process the signal $SIGNAL just before the $STEP-th time that it renames
 * or removes a file in the folder `out`. With $PARENT set, the signal goes to its parent. */
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

static void count_step(const char *path) {
    static long steps;
    bool is_inside = strncmp(path, "out/", 4) == 0 || strstr(path, "/out/");
    if (is_inside && ++steps == number_in("STEP"))
        kill(number_in("PARENT") ? getppid() : getpid(), (int)number_in("SIGNAL"));
}

int rename(const char *old, const char *new) {
    __typeof__(rename) *real = dlsym(RTLD_NEXT, "rename");
    count_step(new);
    return real(old, new);
}

int unlink(const char *name) {
    __typeof__(unlink) *real = dlsym(RTLD_NEXT, "unlink");
    count_step(name);
    return real(name);
}
