/* Preloaded into `bench`. With -DRENDERER, the driver has that name. Otherwise each draw prints the
 * CPUs that each of llvmpipe's workers may use, and is left for the read-back to finish. With
 * -DSWIFTSHADER, those of SwiftShader's workers are printed at the exit. */
#include <glob.h>
#include <stdio.h>
#include <string.h>

#ifdef RENDERER
const char *glGetString(unsigned name) {
    (void)name;
    return RENDERER;
}
#else
#ifdef SWIFTSHADER
#define WORKER "Thread<"
#define PRINT_WORKERS __attribute__((destructor)) static void print_workers
#else
#define WORKER "llvmpipe-"
#define PRINT_WORKERS void glFinish
#endif

static void print_if_worker(FILE *status) {
    char line[4096];
    if (!fgets(line, sizeof line, status) || !strstr(line, WORKER))
        return;
    while (fgets(line, sizeof line, status))
        if (strstr(line, "Cpus_allowed:"))
            fputs(line, stdout);
}

PRINT_WORKERS(void) {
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
