/* Times the best back end against golden, where `bench` cannot run. It needs only libgraze. Each
 * figure is the median of interleaved pairs, and a geometric mean over the views. */
#include <graze/graze.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE = 1024, WIDTH = 640, HEIGHT = 360, PAIRS = 9, VIEWS = 3 };

typedef struct job {
    const char *name;
    graze_color color;
    graze_method method;
    uint32_t n;
    bool builds; /* a mip chain, in place of a frame */
} job;

static const job JOBS[] = {
    {"graze, N = 16", .n = 16},
    {"graze, N = 16, sRGB", GRAZE_COLOR_SRGB, .n = 16},
    {"graze, N = 4", .n = 4},
    {"trilinear", .method = GRAZE_METHOD_TRILINEAR},
    {"bilinear", .method = GRAZE_METHOD_BILINEAR},
    {"mip chain", .builds = true},
    {"mip chain, sRGB", GRAZE_COLOR_SRGB, .builds = true},
};

static uint8_t texels[SIDE * SIDE * 4], outputs[2][SIDE * SIDE * 2];

static void require(bool holds, const char *failure) {
    if (!holds) {
        fprintf(stderr, "backend_speed: %s\n", failure);
        exit(1);
    }
}

static void check(graze_status status) {
    require(status == GRAZE_OK, graze_status_text(status));
}

/* A floor that runs to just under the horizon, with its texture turned further in each view. */
static void fit_floor(int view, float plane[9]) {
    float c = cosf(0.55f * (float)view), s = sinf(0.55f * (float)view);
    float across[] = {1.5f / WIDTH, 0, -0.75f}, down[] = {0, 4.5f / WIDTH, -2.25f * HEIGHT / WIDTH};
    float horizon = HEIGHT / 2.0f + 0.045f * WIDTH;
    float depth[] = {0, 1 / horizon, 1 - HEIGHT / 2.0f / horizon};
    for (int i = 0; i < 3; i++) {
        plane[i] = c * across[i] + s * down[i];
        plane[3 + i] = c * down[i] - s * across[i];
        plane[6 + i] = depth[i];
    }
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* For a pixel, or for a texel of level 0. */
static double time_once(const job *work, const graze_texture_desc *desc,
                        const graze_texture *texture, int view, bool is_golden) {
    graze_execution execution = {.backend = is_golden ? GRAZE_BACKEND_GOLDEN : GRAZE_BACKEND_AUTO};
    graze_pixels levels[GRAZE_MAX_MIP_LEVELS] = {{0}};
    uint8_t *next = outputs[is_golden];
    for (int level = 1; SIDE >> level; next += (SIDE >> level) * (SIDE >> level) * 4, level++)
        levels[level].data = next;
    float plane[9];
    fit_floor(view, plane);
    double start = nanoseconds();
    check(work->builds ? graze_build(desc, (graze_const_pixels){texels, 0}, levels, &execution)
                       : graze_sample_frame(
                             texture, &(graze_sampler){.method = work->method, .n = work->n},
                             &(graze_frame){WIDTH, HEIGHT, .plane = plane}, levels[1], &execution));
    return (nanoseconds() - start) / (work->builds ? SIDE * SIDE : WIDTH * HEIGHT);
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double values[PAIRS]) {
    qsort(values, PAIRS, sizeof *values, by_size);
    return values[PAIRS / 2];
}

static void measure(const job *work) {
    graze_texture_desc desc = {.width = SIDE, .height = SIDE, .color = work->color};
    graze_texture *texture;
    check(graze_texture_create(&desc, (graze_const_pixels){texels, 0}, NULL, &texture));
    double best = 1, ratio = 1;
    for (int view = 0; view < VIEWS; view++) {
        double times[PAIRS], ratios[PAIRS];
        /* The first pair is checked, and lets a JIT finish. */
        time_once(work, &desc, texture, view, false);
        time_once(work, &desc, texture, view, true);
        require(!memcmp(outputs[0], outputs[1], sizeof outputs[0]), "it differs from golden");
        for (int pair = 0; pair < PAIRS; pair++) {
            times[pair] = time_once(work, &desc, texture, view, false);
            ratios[pair] = time_once(work, &desc, texture, view, true) / times[pair];
        }
        best *= median(times);
        ratio *= median(ratios);
    }
    printf("%-20s %8.2f ns %6.2fx golden's speed\n", work->name, pow(best, 1.0 / VIEWS),
           pow(ratio, 1.0 / VIEWS));
    graze_texture_destroy(texture);
}

int main(void) {
    require(graze_backend_best() != GRAZE_BACKEND_GOLDEN, "there is no back end but golden");
    /* No filter's time depends on the texels. */
    for (uint32_t i = 0; i < sizeof texels; i++)
        texels[i] = (uint8_t)(i * 2654435761U >> 24);
    printf("%s, one thread, RGBA8\n", graze_backend_name(graze_backend_best()));
    for (size_t i = 0; i < sizeof JOBS / sizeof *JOBS; i++)
        measure(&JOBS[i]);
    return 0;
}
