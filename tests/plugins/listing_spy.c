/* Preloaded, it prints the name of each folder that is listed. */
#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>

DIR *opendir(const char *name) {
    __typeof__(opendir) *real = dlsym(RTLD_NEXT, "opendir");
    fprintf(stderr, "listed %s\n", name);
    return real(name);
}
