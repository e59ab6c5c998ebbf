#include "sweep.h"

#include "results/csv.h"
#include "topology.h"
#include "trial.h"

#include <math.h>

enum { SIDE = 24, ANGLES = 24, LARGEST_TEXTURE = 2048 * 2048 };

typedef struct sweep {
    GPtrArray *cases;
    bool references[REFERENCE_KINDS];
    texture_source *texture;
    bench_scene scene;
    textured_scene *textured;
    GString *csv;
} sweep;

static void choose_cases(sweep *self, const case_list *list, const bench_input *pictured) {
    GPtrArray *chosen = self->cases;
    for (size_t i = 0; i < list->cases->len; i++) {
        bench_case *item = list->cases->pdata[i];
        const bench_contender *contender = item->config.contender;
        if (item->input != pictured || !has_trait(contender, IN_SWEEP))
            continue;
        self->references[item->weighting] = true;
        size_t at = 0;
        while (at < chosen->len && ((bench_case *)chosen->pdata[at])->config.contender != contender)
            at++;
        if (at == chosen->len)
            g_ptr_array_add(chosen, item);
        else if (item->config.n > ((bench_case *)chosen->pdata[at])->config.n)
            chosen->pdata[at] = item;
    }
}

static bench_workload *uniform_frame(sweep *self, uint32_t ratio, double turns) {
    const double minor_axis = 1.5;
    double sine = minor_axis * sine_of_turns(turns);
    double cosine = minor_axis * cosine_of_turns(turns);
    double width = self->texture->width, height = self->texture->height;
    const double plane[3][3] = {{cosine / width, -sine * ratio / width, 0.37},
                                {sine / height, cosine * ratio / height, 0.41},
                                {0, 0, 1}};
    memcpy(self->scene.plane, plane, sizeof plane);
    return workload_new(self->textured, (bench_viewport){.width = SIDE, .height = SIDE}, NULL);
}

static void judge_footprint(sweep *self, uint32_t ratio, double turns) {
    place_threads(get_topology()->threads);
    g_autoptr(bench_workload) workload = uniform_frame(self, ratio, turns);
    truth *exact[REFERENCE_KINDS];
    for (int kind = 0; kind < REFERENCE_KINDS; kind++)
        exact[kind] = self->references[kind] ? truth_new(workload, (reference)kind, 1) : NULL;
    for (size_t i = 0; i < self->cases->len; i++) {
        const run_config *config = &((bench_case *)self->cases->pdata[i])->config;
        run_config alone = *config;
        alone.backend = GRAZE_BACKEND_AUTO;
        alone.threads = 1;
        render_once(&alone, workload);
        for (int kind = 0; kind < REFERENCE_KINDS; kind++)
            if (exact[kind])
                csv_row(self->csv, "sfsssfuf", config->contender->entry.name,
                        config->n ? (double)config->n : NAN,
                        has_trait(config->contender, HAS_GOLDEN) ? NULL : backend_name(config),
                        self->texture->label, REFERENCE_NAMES[kind], 360 * turns, ratio,
                        measure_error(workload->canvas, exact[kind]).mae);
    }
    for (int kind = 0; kind < REFERENCE_KINDS; kind++)
        g_clear_pointer(&exact[kind], truth_free);
}

void run_sweep(const case_list *list, details *extras) {
    const bench_input *input = extras->pictured;
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    sweep self = {.cases = cases, .scene = {.label = "sweep"}, .csv = extras->sweep};
    choose_cases(&self, list, input);
    if (cases->len == 0)
        return;
    /* A driver uploads the texture for each of the sweep's many frames. */
    bool suits =
        input->texture && (size_t)input->texture->width * input->texture->height <= LARGEST_TEXTURE;
    self.texture = suits ? input->texture : texture_open("brick");
    self.textured = textured_scene_new(&self.scene, self.texture, &input->desc);
    for (uint32_t ratio = 2; ratio <= GRAZE_MAX_N; ratio *= 2)
        for (int step = 0; step < ANGLES; step++)
            judge_footprint(&self, ratio, 0.5 * step / ANGLES);
    textured_scene_free(self.textured);
    if (!suits)
        texture_free(self.texture);
}
