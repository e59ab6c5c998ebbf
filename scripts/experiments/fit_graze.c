/* Fits the constants of the `graze` filters on some textures, and checks them on others.
 *
 *   cmake --build build --target fit_graze
 *   build/bin/fit_graze graze|graze-smooth N GENERATIONS FIT,FIT,... CHECK,CHECK,...
 *   build/bin/fit_graze kernel TAPS GENERATIONS FIT,FIT,... CHECK,CHECK,...
 *
 * It starts from the constants as they stand, so 0 generations only scores those. `pop` is limited
 * on the first two of FIT, which should be noise and checker. */
#include "fit_search.h"
#include "fit_views.h"

#define TUNING_CONST
#include "sample/tuning.c" // NOLINT(bugprone-suspicious-include): a copy that can vary.

#include <math.h>
#include <stdlib.h>

typedef struct fit {
    view_set *views;
    graze_sampler sampler;
    float weights[GRAZE_MAX_WEIGHTS];
    uint32_t taps;
    frame_figures limits;
} fit;

static reference aim_of(graze_method method) {
    return method == GRAZE_METHOD_GRAZE ? REFERENCE_BOX : REFERENCE_GAUSSIAN;
}

static double excess(double value, double limit) {
    double over = value > limit ? log(value / limit) : 0;
    return 0.6 * over + 2 * over * over;
}

/* What a row of constants may take, for N = 1, 2, 4, 8 and 16. Probes are a mean over the views. */
static const struct {
    double probes[TUNED_FILTERS], dropout;
} LIMITS[TUNED_BUDGETS] = {{{1.5, 1.5}, 0.28},
                           {{2.8, 2.35}, 0.45},
                           {{4.6, 4.4}, 0.28},
                           {{7.6, 7.0}, 0.28},
                           {{11.8, 9.7}, 0.28}};
/* The limit on noise leaves room for textures of more contrast; the checker is already as bad as a
 * texture gets. */
static const double MOST_POP[] = {0.35, 0.43};

static double jumps_and_gaps(const view_set *views, const graze_sampler *sampler) {
    double cost =
        excess(fine_dropout(views, sampler), LIMITS[tuned_budget((int)sampler->n)].dropout);
    for (size_t i = 0; i < G_N_ELEMENTS(MOST_POP); i++)
        cost += excess(worst_pop(views, i, sampler), MOST_POP[i]);
    return cost;
}

/* Error, with a price on probes, of which set-up costs about six, and a limit on every other
 * figure. `copy_error` is 0 whatever the constants. */
static double filter_cost(void *data) {
    const fit *self = data;
    const graze_sampler *sampler = &self->sampler;
    reference aim = aim_of(sampler->method);
    int row = tuned_budget((int)sampler->n);
    double probes = mean_probes(self->views, sampler);
    frame_figures found = mean_frame_figures(self->views, sampler, aim);
    double cost = log(mean_error(self->views, sampler, aim)) + 0.2 * log(6 + probes) +
                  2 * excess(probes, LIMITS[row].probes[aim == REFERENCE_GAUSSIAN]) +
                  excess(found.flicker, self->limits.flicker) +
                  excess(found.shimmer, self->limits.shimmer) +
                  excess(found.dissimilarity, self->limits.dissimilarity) +
                  jumps_and_gaps(self->views, sampler);
    /* The row also serves every N below the next row's, whose grids have other shapes. */
    graze_sampler larger = {.method = sampler->method, .n = 3U << row >> 1};
    bool serves_it = larger.n > sampler->n && larger.n <= GRAZE_MAX_N;
    return serves_it ? cost + jumps_and_gaps(self->views, &larger) : cost;
}

static void fit_filter(fit *self, int generations) {
    bool is_smooth = self->sampler.method == GRAZE_METHOD_GRAZE_SMOOTH;
    grid_tuning *tuning = &graze_tunings[0][is_smooth][tuned_budget((int)self->sampler.n)];
    /* A tenth more than the filter that these stand in for. */
    graze_sampler rival = {.method = GRAZE_METHOD_VULKAN, .n = self->sampler.n};
    frame_figures theirs = mean_frame_figures(self->views, &rival, aim_of(self->sampler.method));
    self->limits =
        (frame_figures){1.1 * theirs.flicker, 1.1 * theirs.shimmer, 1.1 * theirs.dissimilarity};
#define UNKNOWN(name, low, high)                                                                   \
    { &tuning->name, low, high, #name }
    /* The bounds cover what the views seldom show: the turn's sine stays below 1, and probes on
     * sides that lean together stay within two texels of each other. The last five are for a
     * Gaussian. */
    const unknown unknowns[] = {UNKNOWN(onset, 0.5f, 8),
                                UNKNOWN(overlap, 0, 4),
                                UNKNOWN(coarseness, 0.3f, 20),
                                UNKNOWN(interleaving, 0, 0.45f),
                                UNKNOWN(fade_rate, 1, 8),
                                UNKNOWN(level_blur, 0, 2),
                                UNKNOWN(cells_per_texel, 0.5f, 5),
                                UNKNOWN(extra_cells, -1, 1),
                                UNKNOWN(ramp, 1, 20),
                                UNKNOWN(ramp_loss, 0, 5),
                                UNKNOWN(few_cells_stretch, -1, 2),
                                UNKNOWN(turn, 0, 1.25f),
                                UNKNOWN(turn_shear_damping, 0.4f, 10),
                                UNKNOWN(turn_circle_damping, 0.02f, 1),
                                UNKNOWN(reach, 1, 3),
                                UNKNOWN(taper, 0, 0.48f)};
    minimise(unknowns, G_N_ELEMENTS(unknowns) - (is_smooth ? 0 : 5), generations, filter_cost,
             self);
    for (size_t i = 0; i < G_N_ELEMENTS(unknowns); i++)
        if (*unknowns[i].value != 0)
            printf("%s.%s = %.3ff", i ? ", " : "{", unknowns[i].name, *unknowns[i].value);
    printf(", .most_rows = %d}\n", tuning->most_rows);
}

static void use_weights(fit *self, view_set *views) {
    for (uint32_t i = 0; i < self->taps / 2; i++)
        self->weights[self->taps - 1 - i] = self->weights[i];
    view_set_rebuild(views, &(graze_texture_desc){.kernel = GRAZE_KERNEL_CUSTOM,
                                                  .weights = self->weights,
                                                  .weight_count = self->taps});
}

/* One chain serves both filters, at any N. */
static double kernel_cost(void *data) {
    fit *self = data;
    use_weights(self, self->views);
    double cost = 0;
    for (uint32_t n = 4; n <= GRAZE_MAX_N; n *= 4)
        for (int smooth = 0; smooth < 2; smooth++) {
            graze_sampler sampler = {
                .method = smooth ? GRAZE_METHOD_GRAZE_SMOOTH : GRAZE_METHOD_GRAZE, .n = n};
            cost += log(mean_error(self->views, &sampler, aim_of(sampler.method)));
        }
    return cost;
}

static void fit_kernel(fit *self, int generations) {
    unknown unknowns[MAX_UNKNOWNS];
    uint32_t outer = self->taps / 2 - 1;
    self->weights[outer] = 1;
    for (uint32_t i = 0; i < outer; i++)
        unknowns[i] = (unknown){.value = &self->weights[i], .low = -0.3f, .high = 0.5f};
    minimise(unknowns, outer, generations, kernel_cost, self);
    use_weights(self, self->views);
    for (uint32_t i = 0; i < self->taps; i++)
        printf("%s%g", i ? "," : "--kernel=weights:", self->weights[i]);
    puts("");
}

static void print_scores(const char *title, const view_set *views, const graze_sampler *sampler) {
    frame_figures found = mean_frame_figures(views, sampler, aim_of(sampler->method));
    printf("%s, %s at N = %u: MAE %.3f (box) and %.3f (Gaussian), %.1f probes, pop %.2f and %.2f, "
           "dropout %.2f, flicker %.2f, shimmer %.2f, SSIM %.3f\n",
           title, graze_get_method_info(sampler->method)->name, sampler->n,
           mean_error(views, sampler, REFERENCE_BOX),
           mean_error(views, sampler, REFERENCE_GAUSSIAN), mean_probes(views, sampler),
           worst_pop(views, 0, sampler), worst_pop(views, 1, sampler), fine_dropout(views, sampler),
           found.flicker, found.shimmer, 1 - found.dissimilarity);
}

int main(int argc, char **argv) {
    static const char *const SUBJECTS[] = {"graze", "graze-smooth", "kernel", NULL};
    guint64 count, generations;
    if (argc != 6 || !g_strv_contains(SUBJECTS, argv[1]) ||
        !g_ascii_string_to_unsigned(argv[2], 10, 1, GRAZE_MAX_N, &count, NULL) ||
        !g_ascii_string_to_unsigned(argv[3], 10, 0, 1000, &generations, NULL) ||
        !strchr(argv[4], ',') || !strchr(argv[5], ',')) {
        fputs("usage: fit_graze graze|graze-smooth|kernel N|TAPS GENERATIONS FIT,FIT,... "
              "CHECK,CHECK,...\n",
              stderr);
        return 2;
    }
    fit self = {.views = view_set_new(g_strsplit(argv[4], ",", -1), 1), .sampler.n = GRAZE_MAX_N};
    view_set *check = view_set_new(g_strsplit(argv[5], ",", -1), 2);
    if (g_str_equal(argv[1], "kernel")) {
        self.taps = MAX((uint32_t)count / 2 * 2, 2);
        fit_kernel(&self, (int)generations);
        use_weights(&self, check);
    } else {
        self.sampler =
            (graze_sampler){.method = argv[1][5] ? GRAZE_METHOD_GRAZE_SMOOTH : GRAZE_METHOD_GRAZE,
                            .n = (uint32_t)count};
        fit_filter(&self, (int)generations);
    }
    print_scores("Fitted", self.views, &self.sampler);
    print_scores("Checked", check, &self.sampler);
    return 0;
}
