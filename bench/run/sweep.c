/* Error against the rotation and the anisotropy of a uniform footprint. */
#include "judge.h"
#include "results/csv.h"
#include "topology.h"

#include <math.h>

/* A small frame for each angle, at ratios of 2, 4, 8 and 16. */
enum { SIDE = 24, PIXELS = SIDE * SIDE, ANGLES = 24, FRAMES = 4 * ANGLES };
enum { LARGEST_TEXTURE = 2048 * 2048 };

typedef struct sweep {
    GPtrArray *cases;
    bool references[REFERENCE_KINDS];
    truth *exact[REFERENCE_KINDS]; /* of all frames, one below the other */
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

static uint32_t ratio_of(size_t frame) {
    return 2U << frame / ANGLES;
}

static double turns_of(size_t frame) {
    return 0.5 * (double)(frame % ANGLES) / ANGLES;
}

static bench_workload *uniform_frame(sweep *self, size_t frame) {
    const double minor_axis = 1.5;
    double ratio = ratio_of(frame), turns = turns_of(frame);
    double sine = minor_axis * sine_of_turns(turns);
    double cosine = minor_axis * cosine_of_turns(turns);
    double width = self->texture->width, height = self->texture->height;
    const double plane[3][3] = {{cosine / width, -sine * ratio / width, 0.37},
                                {sine / height, cosine * ratio / height, 0.41},
                                {0, 0, 1}};
    memcpy(self->scene.plane, plane, sizeof plane);
    return workload_new(self->textured, (bench_viewport){.width = SIDE, .height = SIDE}, NULL);
}

/* As one frame, so that truth prepares the texture once, and its cache holds one file. */
static void find_truths(sweep *self) {
    uv_buffer *stacked = uv_buffer_new(SIDE, FRAMES * SIDE);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        g_autoptr(bench_workload) part = uniform_frame(self, frame);
        memcpy(stacked->objects + frame * PIXELS, part->uvs->objects, PIXELS * sizeof(int32_t));
        for (int k = 0; k < AT_COUNT; k++)
            memcpy(stacked->at[k] + frame * PIXELS, part->uvs->at[k], PIXELS * sizeof(float));
    }
    g_autoptr(bench_workload) whole = workload_of_uvs(self->textured, stacked);
    place_threads(get_topology()->threads);
    for (int kind = 0; kind < REFERENCE_KINDS; kind++)
        if (self->references[kind])
            self->exact[kind] = truth_cached(whole, (reference)kind);
}

static void judge_frame(sweep *self, size_t frame) {
    g_autoptr(bench_workload) workload = uniform_frame(self, frame);
    for (size_t i = 0; i < self->cases->len; i++) {
        const run_config *config = &((bench_case *)self->cases->pdata[i])->config;
        run_config alone = *config;
        alone.backend = GRAZE_BACKEND_AUTO;
        alone.threads = 1;
        render_once(&alone, workload);
        for (int kind = 0; kind < REFERENCE_KINDS; kind++) {
            if (!self->exact[kind])
                continue;
            const truth part = {.rgba = self->exact[kind]->rgba + frame * PIXELS};
            csv_row(self->csv, "sfsssfufs", config->contender->entry.name,
                    config->n ? (double)config->n : NAN,
                    has_trait(config->contender, HAS_GOLDEN) ? NULL : backend_name(config),
                    self->texture->label, REFERENCE_NAMES[kind], 360 * turns_of(frame),
                    ratio_of(frame), measure_error(workload->canvas, &part).mae,
                    PYRAMIDS[config->contender->entry.pyramid].name);
        }
    }
}

void run_sweep(const case_list *list, details *extras) {
    const bench_input *input = extras->pictured;
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    sweep self = {.cases = cases, .scene = {.label = "sweep"}, .csv = extras->sweep};
    choose_cases(&self, list, input);
    if (cases->len == 0 || input->desc.is_cube)
        return;
    /* A driver uploads the texture for each of the sweep's many frames. */
    bool suits =
        input->texture && (size_t)input->texture->width * input->texture->height <= LARGEST_TEXTURE;
    self.texture = suits
                       ? input->texture
                       : texture_open(input->desc.color == GRAZE_COLOR_NORMAL ? "bumps" : "brick");
    self.textured = textured_scene_new(&self.scene, self.texture, &input->settled);
    if (suits && input->has_file_levels)
        use_file_levels(self.textured);
    find_truths(&self);
    for (size_t frame = 0; frame < FRAMES; frame++)
        judge_frame(&self, frame);
    for (int kind = 0; kind < REFERENCE_KINDS; kind++)
        g_clear_pointer(&self.exact[kind], truth_free);
    textured_scene_free(self.textured);
    if (!suits)
        texture_free(self.texture);
}
