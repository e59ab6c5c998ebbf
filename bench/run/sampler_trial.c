/* Trials that sample a workload. */
#include "states.h"
#include "trial.h"

/* Neighbours in a row. */
typedef struct pixel_run {
    uint32_t first, count;
} pixel_run;

/* One material's share of the frame. */
typedef struct material_draw {
    const region *area;
    graze_frame frame;
    graze_pixels target;
    GArray *runs; /* where `sample` is the call */
    graze_plugin_triangles triangles;
    contender_job job;
    void *state;
} material_draw;

typedef struct sampler_trial {
    bench_trial base;
    material_draw *draws;
    size_t draw_count;
} sampler_trial;

static GArray *list_runs(const uv_buffer *uvs, const region *area) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(pixel_run));
    for (uint32_t y = 0; y < area->height; y++)
        for (uint32_t x = 0; x < area->width; x++) {
            pixel_run next = {(uint32_t)pixel_of(uvs, area, x, y), 0};
            for (; x < area->width && region_has(area, x, y); x++)
                next.count++;
            if (next.count)
                g_array_append_val(runs, next);
        }
    return runs;
}

static const char *sample_run(const bench_trial *trial, void *state, pixel_run pixels) {
    uint32_t batch = trial->config.batch ? trial->config.batch : pixels.count;
    const char *failure = NULL;
    for (uint32_t done = 0; done < pixels.count && !failure; done += batch) {
        size_t first = pixels.first + done;
        graze_coordinates at = coordinates_at(trial->workload->uvs, first);
        failure = trial->config.contender->entry.sample(state, &at, MIN(batch, pixels.count - done),
                                                        trial->output + first * trial->item_bytes);
    }
    return failure;
}

/* The first failure waits for the loop to end, as other threads are still inside the entry. It is
 * copied, since an entry may keep a message for each thread. */
static void sample_runs(const bench_trial *trial, const material_draw *draw) {
    uint32_t threads = trial->config.threads;
    char *first_failure = NULL;
#pragma omp parallel for schedule(dynamic, 4) num_threads(threads) if (threads > 1)
    for (size_t i = 0; i < draw->runs->len; i++) {
        const char *failure =
            g_atomic_pointer_get(&first_failure)
                ? NULL
                : sample_run(trial, draw->state, g_array_index(draw->runs, pixel_run, i));
        if (failure) {
#pragma omp critical
            if (!first_failure)
                g_atomic_pointer_set(&first_failure, g_strdup(failure));
        }
    }
    require_call(trial->config.contender, "sample", first_failure);
}

static void run_draw(const bench_trial *trial, const material_draw *draw) {
    const bench_contender *contender = trial->config.contender;
    if (draw->runs)
        sample_runs(trial, draw);
    else if (contender->entry.draw)
        require_call(contender, "draw", contender->entry.draw(draw->state));
    else
        require_call(contender, "sample_frame",
                     contender->entry.sample_frame(draw->state, &draw->frame, draw->target));
}

static void run_draws(bench_trial *base) {
    const sampler_trial *self = (const sampler_trial *)base;
    for (size_t i = 0; i < self->draw_count; i++)
        run_draw(base, &self->draws[i]);
}

/* A driver gives whole frames, of which each material keeps its own pixels. */
static void draw_and_read(bench_trial *base) {
    const sampler_trial *self = (const sampler_trial *)base;
    const bench_contender *contender = base->config.contender;
    const image *canvas = base->workload->canvas;
    g_autoptr(image) frame = image_new(canvas->width, canvas->height, canvas->format);
    graze_pixels target = pixels_at(frame, 0, 0);
    for (const material_draw *draw = self->draws; draw < self->draws + self->draw_count; draw++) {
        memcpy(frame->pixels, canvas->pixels, image_bytes(canvas));
        run_draw(base, draw);
        require_call(contender, "read", contender->entry.read(draw->state, &target));
        g_autoptr(GArray) runs = list_runs(base->workload->uvs, draw->area);
        for (size_t i = 0; i < runs->len; i++) {
            pixel_run pixels = g_array_index(runs, pixel_run, i);
            size_t offset = pixels.first * base->item_bytes;
            memcpy(canvas->pixels + offset, frame->pixels + offset,
                   pixels.count * base->item_bytes);
        }
    }
}

static void clear_draws(bench_trial *base) {
    sampler_trial *self = (sampler_trial *)base;
    for (material_draw *draw = self->draws; draw < self->draws + self->draw_count; draw++) {
        destroy_state(base->config.contender, draw->state);
        g_clear_pointer(&draw->runs, g_array_unref);
    }
    g_free(self->draws);
}

static graze_plugin_triangles triangles_of_material(const bench_workload *workload, int32_t index) {
    const textured_scene *textured = workload->textured;
    size_t first = 0;
    size_t last = textured->object_count - 1;
    while (textured->object_materials[first] != index)
        first++;
    while (textured->object_materials[last] != index)
        last--;
    return triangles_of(workload, first, last);
}

static void start_draw(const run_config *config, bench_workload *workload, int32_t index,
                       material_draw *draw) {
    const graze_plugin_entry *entry = &config->contender->entry;
    const region *area = &workload->regions[index];
    *draw = (material_draw){
        .area = area,
        .frame = frame_of(workload->uvs, area),
        .target = pixels_at(workload->canvas, area->x, area->y),
        .job =
            job_for(config, material_chain(&workload->textured->materials[index], entry->pyramid),
                    workload->uvs)};
    graze_coordinates *at = &draw->frame.coordinates;
    if (config->uv == UV_DIFFERENCES)
        at->dudx = at->dvdx = at->dudy = at->dvdy = NULL;
    if (config->uv == UV_PLANE)
        draw->frame.plane = workload->uvs->plane;
    if (entry->sample && (config->batch || !entry->sample_frame))
        draw->runs = list_runs(workload->uvs, area);
    if (entry->draw) {
        draw->triangles = triangles_of_material(workload, index);
        draw->job.plugin.triangles = &draw->triangles;
    }
    draw->job.frame = &draw->frame;
    draw->state = create_state(&draw->job);
}

bench_trial *sampler_trial_new(const run_config *config, bench_workload *workload) {
    sampler_trial *self = trial_new(config, sizeof *self);
    self->base.run = run_draws;
    self->base.produce = config->contender->entry.draw ? draw_and_read : NULL;
    self->base.clear = clear_draws;
    self->base.output = workload->canvas->pixels;
    self->base.output_bytes = image_bytes(workload->canvas);
    self->base.item_bytes = pixel_bytes(workload->canvas->format);
    self->base.workload = workload;
    self->draws = g_new(material_draw, workload->textured->material_count);
    for (int32_t i = 0; i < (int32_t)workload->textured->material_count; i++)
        if (workload->regions[i].count)
            start_draw(config, workload, i, &self->draws[self->draw_count++]);
    return &self->base;
}

graze_work sampler_trial_work(const bench_trial *base) {
    const sampler_trial *self = (const sampler_trial *)base;
    const bench_contender *contender = base->config.contender;
    graze_work total = {0};
    for (const material_draw *draw = self->draws; draw < self->draws + self->draw_count; draw++) {
        graze_work work = {0};
        require_call(contender, "counting",
                     contender->count_work(draw->state, &draw->frame, &work));
        total.pixels += work.pixels;
        total.probes += work.probes;
        total.texels += work.texels;
    }
    return total;
}
