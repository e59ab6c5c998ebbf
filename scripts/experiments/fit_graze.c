/* Fits the `graze` filter's constants on some textures, and checks them on others.
 *
 *   cmake --build build --target fit_graze
 *   build/bin/fit_graze ROUNDS FIT,FIT,... CHECK,CHECK,...
 *
 * With 0 rounds it only scores the constants as they stand. */
#include "fit_views.h"

#define CONSTANT(name, value) static float name = value;
#include "sample/golden/graze.c" // NOLINT(bugprone-suspicious-include): with constants that can vary.

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    float *value;
} CONSTANTS[] = {
#define CONSTANT(name, value) {#name, &name},
#include "sample/graze_constants.h"
};

/* Mostly error against the box. The Gaussian's term keeps the filter from being sharper than is
 * stable, and the last from taking probes that buy little: set-up costs about three. */
static double cost_of(const view_set *views) {
    /* A pixel whose sides are both under a quarter of a texel must take one probe. */
    if (min_float(GRAZE_SECOND_COLUMN, GRAZE_SECOND_ROW) < 0.355f)
        return INFINITY;
    double cost = 0;
    for (uint32_t n = 2; n <= GRAZE_MAX_N; n *= 2) {
        score found = score_filter(views, GRAZE_METHOD_GRAZE, n);
        double own = log(found.box) + 0.8 * log(3 + found.probes);
        cost += n == GRAZE_MAX_N ? 3 * (own + 2.5 * log(found.gaussian)) : own;
    }
    return cost;
}

static void descend(const view_set *views, int rounds) {
    double best = cost_of(views);
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++) {
            float *value = CONSTANTS[i].value;
            float step = max_float(fabsf(*value), 0.3f) * 0.25f / (float)(1 << round);
            for (int turns = 0; turns < 2;) {
                float before = *value;
                *value = roundf(1000 * (before + step)) / 1000;
                double cost = cost_of(views);
                if (cost < best - 1e-4) {
                    best = cost;
                    turns = 1;
                } else {
                    *value = before;
                    step = -step;
                    turns++;
                }
            }
        }
}

static void print_scores(const char *title, const view_set *views) {
    score vulkan = score_filter(views, GRAZE_METHOD_VULKAN, GRAZE_MAX_N);
    printf("%s, as shares of vulkan's at N = 16:\n   N  box MAE  Gaussian  flicker  probes\n",
           title);
    for (uint32_t n = 1; n <= GRAZE_MAX_N; n *= 2) {
        score found = score_filter(views, GRAZE_METHOD_GRAZE, n);
        printf("%4u %8.3f %9.3f %8.3f %7.3f\n", n, found.box / vulkan.box,
               found.gaussian / vulkan.gaussian, found.flicker / vulkan.flicker,
               found.probes / vulkan.probes);
    }
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: fit_graze ROUNDS FIT,FIT,... CHECK,CHECK,...\n", stderr);
        return 2;
    }
    const view_set *fit = view_set_new(g_strsplit(argv[2], ",", -1), 1);
    descend(fit, (int)CLAMP(strtol(argv[1], NULL, 10), 0, 8));
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++)
        printf("CONSTANT(%s, %.3ff)\n", CONSTANTS[i].name, *CONSTANTS[i].value);
    print_scores("Fitted on", fit);
    print_scores("Checked on", view_set_new(g_strsplit(argv[3], ",", -1), 2));
    return 0;
}
