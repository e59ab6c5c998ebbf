/* Preloaded into `bench`. With -DRENDERER, the driver has that name. Otherwise each draw prints the
 * CPUs that each of llvmpipe's workers may use, and is left for the read-back to finish. */
#include <glob.h>
#include <stdio.h>
#include <string.h>

#ifdef RENDERER
const char *glGetString(unsigned name) {
    (void)name;
    return RENDERER;
}
#else
static void print_if_worker(FILE *status) {
    char line[4096];
    if (!fgets(line, sizeof line, status) || !strstr(line, "llvmpipe-"))
        return;
    while (fgets(line, sizeof line, status))
        if (strstr(line, "Cpus_allowed:"))
            fputs(line, stdout);
}

void glFinish(void) {
    glob_t threads;
    glob("/proc/self/task/*/status", 0, NULL, &threads);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        FILE *status = fopen(threads.gl_pathv[i], "r");
        if (status) {
            print_if_worker(status);
            fclose(status);
        }
    }
    globfree(&threads);
}
#endif
