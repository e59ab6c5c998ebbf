/* Fits the constants of the `graze` filters on some textures, and checks them on others.
 *
 *   cmake --build build --target fit_graze
 *   build/bin/fit_graze mip|dense graze|graze-smooth N GENERATIONS FIT,FIT,... CHECK,CHECK,...
 *   build/bin/fit_graze mip|dense kernel TAPS GENERATIONS FIT,FIT,... CHECK,CHECK,...
 *
 * It starts from the constants as they stand, so 0 generations only scores those. `pop` is limited
 * on the first two of FIT, which should be noise and checker.
 *
 * A mip kernel is fitted to the constants as they stand. A dense pyramid's kernel, for the levels
 * after 1, has no negative weight, and is fitted together with both filters' constants at N = 16.
 */
#include "fit_search.h"
#include "fit_views.h"

#define TUNING_CONST
#include "sample/tuning.c" // NOLINT(bugprone-suspicious-include): a copy that can vary.

#include <math.h>
#include <stdlib.h>

typedef struct fit {
    view_set *views;
    graze_pyramid pyramid;
    graze_sampler sampler;
    float weights[GRAZE_MAX_WEIGHTS];
    uint32_t taps;
    frame_figures limits[TUNED_FILTERS];
} fit;

static reference aim_of(graze_method method) {
    return method == GRAZE_METHOD_GRAZE ? REFERENCE_BOX : REFERENCE_GAUSSIAN;
}

static bool is_dense(const fit *self) {
    return self->pyramid == GRAZE_PYRAMID_DENSE;
}

static double excess(double value, double limit) {
    double over = value > limit ? log(value / limit) : 0;
    return 0.6 * over + 2 * over * over;
}

/* What a row of constants may take, for N = 1, 2, 4, 8 and 16. Probes are a mean over the views. */
static const struct {
    double probes[TUNED_PYRAMIDS][TUNED_FILTERS], dropout;
} LIMITS[TUNED_BUDGETS] = {{{{1.5, 1.5}, {1.5, 1.5}}, 0.28},
                           {{{2.8, 2.35}, {2.5, 2.35}}, 0.45},
                           {{{4.6, 4.4}, {4.0, 3.6}}, 0.28},
                           {{{7.6, 7.0}, {6.3, 5.7}}, 0.28},
                           {{{11.8, 9.7}, {10.8, 5.7}}, 0.28}};
/* The limit on noise leaves room for textures of more contrast; the checker is already as bad as a
 * texture gets. */
static const double MOST_POP[] = {0.35, 0.43};

static double jumps_and_gaps(const view_set *views, const graze_sampler *sampler) {
    const double most = LIMITS[tuned_budget((int)sampler->n)].dropout;
    double cost = excess(fine_dropout(views, sampler), most) +
                  excess(coarse_dropout(views, sampler), most + 0.04);
    for (size_t i = 0; i < G_N_ELEMENTS(MOST_POP); i++)
        cost += excess(worst_pop(views, i, sampler), MOST_POP[i]);
    return cost;
}

/* Error, with a price on probes, of which set-up costs about six, and a limit on every other
 * figure. `copy_error` is 0 whatever the constants. */
static double cost_of(const fit *self, const graze_sampler *sampler) {
    reference aim = aim_of(sampler->method);
    int row = tuned_budget((int)sampler->n);
    double probes = mean_probes(self->views, sampler);
    frame_figures found = mean_frame_figures(self->views, sampler, aim), most = self->limits[aim];
    double cost = log(mean_error(self->views, sampler, aim)) + 0.2 * log(6 + probes) +
                  2 * excess(probes, LIMITS[row].probes[is_dense(self)][aim]) +
                  excess(found.flicker, most.flicker) + excess(found.shimmer, most.shimmer) +
                  excess(found.dissimilarity, most.dissimilarity) +
                  jumps_and_gaps(self->views, sampler);
    /* The row also serves every N below the next row's, whose grids have other shapes. */
    graze_sampler larger = {.method = sampler->method, .n = 3U << row >> 1};
    bool serves_it = larger.n > sampler->n && larger.n <= GRAZE_MAX_N;
    return serves_it ? cost + jumps_and_gaps(self->views, &larger) : cost;
}

static double filter_cost(void *data) {
    const fit *self = data;
    return cost_of(self, &self->sampler);
}

/* A tenth more than the filter that these stand in for, while the views have mip chains. */
static void find_limits(fit *self) {
    graze_sampler rival = {.method = GRAZE_METHOD_VULKAN, .n = self->sampler.n};
    for (reference aim = 0; REFERENCE_NAMES[aim]; aim++) {
        frame_figures theirs = mean_frame_figures(self->views, &rival, aim);
        self->limits[aim] =
            (frame_figures){1.1 * theirs.flicker, 1.1 * theirs.shimmer, 1.1 * theirs.dissimilarity};
    }
}

static grid_tuning *tuning_of(const fit *self, reference aim) {
    return &graze_tunings[is_dense(self)][aim][tuned_budget((int)self->sampler.n)];
}

/* Returns how many. */
static size_t list_constants(const fit *self, reference aim, unknown *list) {
    grid_tuning *tuning = tuning_of(self, aim);
#define UNKNOWN(name, low, high)                                                                   \
    { &tuning->name, low, high, #name }
    /* The bounds cover what the views seldom show: the turn's sine stays below 1, and probes on
     * sides that lean together stay within two texels of each other. The last five are for a
     * Gaussian. */
    const unknown unknowns[] = {UNKNOWN(onset, 0.5f, 8),
                                UNKNOWN(overlap, 0, 4),
                                UNKNOWN(coarseness, 0.3f, 24),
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
    size_t count = G_N_ELEMENTS(unknowns) - (aim == REFERENCE_GAUSSIAN ? 0 : 5);
    memcpy(list, unknowns, count * sizeof *list);
    if (is_dense(self) && aim == REFERENCE_BOX)
        list[count++] = (unknown)UNKNOWN(late_coarseness, 0, 8);
    return count;
}

static void print_constants(const fit *self, reference aim) {
    unknown unknowns[MAX_UNKNOWNS];
    size_t count = list_constants(self, aim, unknowns);
    for (size_t i = 0; i < count; i++)
        printf("%s.%s = %.3ff", i ? ", " : "{", unknowns[i].name, *unknowns[i].value);
    printf("%s, .most_rows = %d},\n", aim == REFERENCE_BOX ? ", .reach = 1.000f" : "",
           tuning_of(self, aim)->most_rows);
}

static void fit_filter(fit *self, int generations) {
    reference aim = aim_of(self->sampler.method);
    unknown unknowns[MAX_UNKNOWNS];
    minimise(unknowns, list_constants(self, aim, unknowns), generations, filter_cost, self);
    print_constants(self, aim);
}

static void build_levels(fit *self, view_set *views) {
    for (uint32_t i = 0; i < self->taps / 2; i++)
        self->weights[self->taps - 1 - i] = self->weights[i];
    view_set_rebuild(views, &(graze_texture_desc){.pyramid = self->pyramid,
                                                  .kernel = self->taps ? GRAZE_KERNEL_CUSTOM : 0,
                                                  .weights = self->weights,
                                                  .weight_count = self->taps});
}

/* One pyramid serves both filters, and a mip chain's constants serve any kernel. */
static double kernel_cost(void *data) {
    fit *self = data;
    build_levels(self, self->views);
    double cost = 0;
    for (int smooth = 0; smooth < 2; smooth++) {
        graze_sampler sampler = {.method = smooth ? GRAZE_METHOD_GRAZE_SMOOTH : GRAZE_METHOD_GRAZE,
                                 .n = GRAZE_MAX_N};
        if (is_dense(self))
            cost += cost_of(self, &sampler);
        for (sampler.n = 4; !is_dense(self) && sampler.n <= GRAZE_MAX_N; sampler.n *= 4)
            cost += log(mean_error(self->views, &sampler, aim_of(sampler.method)));
    }
    return cost;
}

static void fit_kernel(fit *self, int generations) {
    unknown unknowns[MAX_UNKNOWNS];
    const size_t outer = self->taps / 2 - 1;
    self->weights[outer] = 1;
    if (is_dense(self) && outer > 0)
        self->weights[outer - 1] = 1;
    size_t count = 0;
    for (; count < outer; count++)
        unknowns[count] = (unknown){.value = &self->weights[count],
                                    .low = is_dense(self) ? 0 : -0.3f,
                                    .high = is_dense(self) ? 2 : 0.5f};
    for (reference aim = 0; is_dense(self) && REFERENCE_NAMES[aim]; aim++)
        count += list_constants(self, aim, unknowns + count);
    minimise(unknowns, count, generations, kernel_cost, self);
    build_levels(self, self->views);
    for (uint32_t i = 0; i < self->taps; i++)
        printf("%s%g", i ? "," : "weights:", self->weights[i]);
    puts("");
    for (reference aim = 0; is_dense(self) && REFERENCE_NAMES[aim]; aim++)
        print_constants(self, aim);
}

static void print_scores(const char *title, const view_set *views, const graze_sampler *sampler) {
    frame_figures found = mean_frame_figures(views, sampler, aim_of(sampler->method));
    printf("%s, %s at N = %u: MAE %.3f (box) and %.3f (Gaussian), %.1f probes, pop %.2f and %.2f, "
           "dropout %.2f and %.2f, flicker %.2f, shimmer %.2f, SSIM %.3f\n",
           title, graze_get_method_info(sampler->method)->name, sampler->n,
           mean_error(views, sampler, REFERENCE_BOX),
           mean_error(views, sampler, REFERENCE_GAUSSIAN), mean_probes(views, sampler),
           worst_pop(views, 0, sampler), worst_pop(views, 1, sampler), fine_dropout(views, sampler),
           coarse_dropout(views, sampler), found.flicker, found.shimmer, 1 - found.dissimilarity);
}

int main(int argc, char **argv) {
    static const char *const KINDS[] = {"mip", "dense", NULL};
    static const char *const SUBJECTS[] = {"graze", "graze-smooth", "kernel", NULL};
    guint64 count, generations;
    if (argc != 7 || !g_strv_contains(KINDS, argv[1]) || !g_strv_contains(SUBJECTS, argv[2]) ||
        !g_ascii_string_to_unsigned(argv[3], 10, 1, GRAZE_MAX_N, &count, NULL) ||
        !g_ascii_string_to_unsigned(argv[4], 10, 0, 1000, &generations, NULL) ||
        !strchr(argv[5], ',') || !strchr(argv[6], ',')) {
        fputs("usage: fit_graze mip|dense graze|graze-smooth|kernel N|TAPS GENERATIONS FIT,FIT,... "
              "CHECK,CHECK,...\n",
              stderr);
        return 2;
    }
    const bool is_kernel = g_str_equal(argv[2], "kernel");
    fit self = {.views = view_set_new(g_strsplit(argv[5], ",", -1), 1),
                .pyramid = g_str_equal(argv[1], "dense") ? GRAZE_PYRAMID_DENSE : GRAZE_PYRAMID_MIP,
                .sampler = {.method = g_str_equal(argv[2], "graze-smooth")
                                          ? GRAZE_METHOD_GRAZE_SMOOTH
                                          : GRAZE_METHOD_GRAZE,
                            .n = is_kernel ? GRAZE_MAX_N : (uint32_t)count}};
    find_limits(&self);
    build_levels(&self, self.views);
    if (is_kernel) {
        self.taps = MAX((uint32_t)count / 2 * 2, 2);
        fit_kernel(&self, (int)generations);
    } else {
        fit_filter(&self, (int)generations);
    }
    view_set *check = view_set_new(g_strsplit(argv[6], ",", -1), 2);
    build_levels(&self, check);
    print_scores("Fitted", self.views, &self.sampler);
    print_scores("Checked", check, &self.sampler);
    return 0;
}
