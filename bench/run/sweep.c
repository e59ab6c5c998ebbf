#include "sweep.h"

#include "results/csv.h"
#include "topology.h"
#include "trial.h"

#include <math.h>

static GPtrArray *cases_to_sweep(const case_list *list, const bench_input *pictured) {
    GPtrArray *chosen = g_ptr_array_new();
    for (size_t i = 0; i < list->cases->len; i++) {
        bench_case *item = list->cases->pdata[i];
        const bench_contender *contender = item->config.contender;
        if (item->input != pictured || !has_trait(contender, IN_SWEEP))
            continue;
        size_t at = 0;
        while (at < chosen->len && ((bench_case *)chosen->pdata[at])->config.contender != contender)
            at++;
        if (at == chosen->len)
            g_ptr_array_add(chosen, item);
        else if (item->config.n > ((bench_case *)chosen->pdata[at])->config.n)
            chosen->pdata[at] = item;
    }
    return chosen;
}

void run_sweep(const case_list *list, reference weighting, details *extras) {
    enum { SIDE = 24, ANGLES = 24, LARGEST_TEXTURE = 2048 * 2048 };
    const double minor_axis = 1.5;
    const bench_input *input = extras->pictured;
    g_autoptr(GPtrArray) chosen = cases_to_sweep(list, input);
    if (chosen->len == 0)
        return;
    /* A driver uploads the texture for each of the sweep's many frames. */
    bool suits =
        input->texture && (size_t)input->texture->width * input->texture->height <= LARGEST_TEXTURE;
    texture_source *texture = suits ? input->texture : texture_open("brick");
    bench_scene scene = {.label = "sweep"};
    textured_scene *textured = textured_scene_new(&scene, texture, &input->desc);
    for (uint32_t ratio = 2; ratio <= GRAZE_MAX_N; ratio *= 2)
        for (int step = 0; step < ANGLES; step++) {
            double turns = 0.5 * step / ANGLES;
            double sine = minor_axis * sine_of_turns(turns);
            double cosine = minor_axis * cosine_of_turns(turns);
            const double plane[] = {cosine / texture->width,
                                    -sine * ratio / texture->width,
                                    0.37,
                                    sine / texture->height,
                                    cosine * ratio / texture->height,
                                    0.41,
                                    0,
                                    0,
                                    1};
            memcpy(scene.plane, plane, sizeof plane);
            place_threads(get_topology()->threads);
            g_autoptr(bench_workload) workload =
                workload_new(textured, (bench_viewport){.width = SIDE, .height = SIDE}, NULL);
            g_autoptr(truth) exact = truth_new(workload, weighting, 1);
            for (size_t i = 0; i < chosen->len; i++) {
                const run_config *config = &((bench_case *)chosen->pdata[i])->config;
                run_config alone = *config;
                alone.backend = GRAZE_BACKEND_AUTO;
                alone.threads = 1;
                render_once(&alone, workload);
                csv_row(extras->sweep, "sfsssfuf", config->contender->entry.name,
                        config->n ? (double)config->n : NAN,
                        has_trait(config->contender, HAS_GOLDEN) ? NULL : backend_name(config),
                        texture->label, REFERENCE_NAMES[weighting], 360 * turns, ratio,
                        measure_error(workload->canvas, exact).mae);
            }
        }
    textured_scene_free(textured);
    if (!suits)
        texture_free(texture);
}
