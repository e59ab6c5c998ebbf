/* Error against the rotation and the anisotropy of a uniform footprint. */
#include "session.h"

#include "support/output.h"
#include "topology.h"

#include <math.h>

/* Of the pictured input's filters, each at its largest N. */
static GPtrArray *cases_to_sweep(const session *run) {
    GPtrArray *chosen = g_ptr_array_new();
    for (size_t i = 0; i < run->list->cases->len; i++) {
        bench_case *item = run->list->cases->pdata[i];
        const contender *who = item->how.who;
        if (item->on != run->extras.pictured || who->task != TASK_SAMPLE ||
            (who->pyramid == GRAZE_PYRAMID_NONE && !who->plugin))
            continue;
        size_t at = 0;
        while (at < chosen->len && ((bench_case *)chosen->pdata[at])->how.who != who)
            at++;
        if (at == chosen->len)
            g_ptr_array_add(chosen, item);
        else if (item->how.n > ((bench_case *)chosen->pdata[at])->how.n)
            chosen->pdata[at] = item;
    }
    return chosen;
}

void run_sweep(session *run) {
    enum { SIDE = 24, ANGLES = 24, LARGEST_TEXTURE = 2048 * 2048 };
    const double minor_axis = 1.5;
    const input *on = run->extras.pictured;
    g_autoptr(GPtrArray) chosen = cases_to_sweep(run);
    if (chosen->len == 0)
        return;
    /* A driver uploads the texture for each of the sweep's many frames. */
    bool suits = on->texture && (size_t)on->texture->width * on->texture->height <= LARGEST_TEXTURE;
    texture_source *texture = suits ? on->texture : texture_open("brick");
    scene world = {.label = "sweep"};
    subject *shown = subject_new(&world, texture, &on->desc);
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
            memcpy(world.plane, plane, sizeof plane);
            place_threads(get_topology()->threads);
            g_autoptr(workload) load =
                workload_new(shown, (viewport){.width = SIDE, .height = SIDE}, NULL);
            g_autoptr(truth) exact = truth_new(load, run->weighting, 1);
            for (size_t i = 0; i < chosen->len; i++) {
                const approach *how = &((bench_case *)chosen->pdata[i])->how;
                paint(&(approach){.who = how->who, .n = how->n, .threads = 1}, load);
                csv_row(run->extras.sweep, "sfsssfuf", how->who->name,
                        how->n ? (double)how->n : NAN, how->who->plugin ? "plugin" : NULL,
                        texture->label, REFERENCE_NAMES[run->weighting], 360 * turns, ratio,
                        measure_error(load->canvas, exact).mae);
            }
        }
    subject_free(shown);
    if (!suits)
        texture_free(texture);
}
