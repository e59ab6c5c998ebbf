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
} fit;

static reference aim_of(graze_method method) {
    return method == GRAZE_METHOD_GRAZE ? REFERENCE_BOX : REFERENCE_GAUSSIAN;
}

static double excess(double value, double limit) {
    double over = fmax(log(value / limit), 0);
    return over + 4 * over * over;
}

/* Error, with a price on probes, of which set-up costs about four. The limit on noise's pop leaves
 * room for textures of more contrast; the checker is already as bad as a texture gets. */
static double filter_cost(void *data) {
    const fit *self = data;
    reference aim = aim_of(self->sampler.method);
    double probes = mean_probes(self->views, &self->sampler);
    return log(mean_error(self->views, &self->sampler, aim)) + 0.4 * log(4 + probes) +
           excess(probes, aim == REFERENCE_BOX ? 12 : 7.8) +
           excess(worst_pop(self->views, 0, &self->sampler), 0.38) +
           0.3 * excess(worst_pop(self->views, 1, &self->sampler), 0.48);
}

static void fit_filter(fit *self, int generations) {
    uint32_t n = self->sampler.n;
    bool is_smooth = self->sampler.method == GRAZE_METHOD_GRAZE_SMOOTH;
    grid_tuning *tuning = &graze_tunings[is_smooth][(n >= 4) + (n >= 8) + (n >= 16)];
    /* A fade leaves a square grid of four with one cell, which aliases on a finer level. */
    float least_area = n >= 4 && n < 8 ? 1.8f : 0.1f;
    /* In the order of the fields. The bounds cover what the views seldom show: probes on a bare
     * line stand under four texels apart, a fade is too slow to show as an edge, and a pixel that
     * is magnified four times takes one probe. */
    const unknown unknowns[] = {{&tuning->area, least_area, 50},
                                {&tuning->length, 0.3f, 50},
                                {&tuning->shear, 0, 50},
                                {&tuning->fade, 1, 1.7f},
                                {&tuning->yield, 0.1f, 20},
                                {&tuning->recover, 0.1f, 20},
                                {&tuning->blur, 0, 10},
                                {&tuning->lone, 0.26f, 1},
                                {&tuning->density, 0.2f, 5},
                                {&tuning->overlap, 0, 4},
                                {&tuning->ramp, 1, 10},
                                {&tuning->ramp_loss, 0, 5},
                                {&tuning->reach, is_smooth ? 0.5f : 1, is_smooth ? 3 : 1},
                                {&tuning->stretch, -1, 2},
                                {&tuning->taper, 0, is_smooth ? 0.45f : 0}};
    minimise(unknowns, G_N_ELEMENTS(unknowns), generations, filter_cost, self);
    for (size_t i = 0; i < G_N_ELEMENTS(unknowns); i++)
        printf("%s%.3ff", i ? ", " : "{", *unknowns[i].value);
    puts("}");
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
        unknowns[i] = (unknown){&self->weights[i], -0.3f, 0.5f};
    minimise(unknowns, outer, generations, kernel_cost, self);
    use_weights(self, self->views);
    for (uint32_t i = 0; i < self->taps; i++)
        printf("%s%g", i ? "," : "--kernel=weights:", self->weights[i]);
    puts("");
}

static void print_scores(const char *title, const view_set *views, const graze_sampler *sampler) {
    printf("%s, %s at N = %u: MAE %.3f (box) and %.3f (Gaussian), %.1f probes, pop %.2f and %.2f\n",
           title, graze_get_method_info(sampler->method)->name, sampler->n,
           mean_error(views, sampler, REFERENCE_BOX),
           mean_error(views, sampler, REFERENCE_GAUSSIAN), mean_probes(views, sampler),
           worst_pop(views, 0, sampler), worst_pop(views, 1, sampler));
}

int main(int argc, char **argv) {
    static const char *const SUBJECTS[] = {"graze", "graze-smooth", "kernel", NULL};
    guint64 count, generations;
    if (argc != 6 || !g_strv_contains(SUBJECTS, argv[1]) ||
        !g_ascii_string_to_unsigned(argv[2], 10, 2, GRAZE_MAX_N, &count, NULL) ||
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
        self.taps = (uint32_t)count / 2 * 2;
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
