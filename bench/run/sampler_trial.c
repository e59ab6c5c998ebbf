/* Trials that sample a workload: through the library, or through a plug-in. */
#include "measure/schedule.h"
#include "quality/transfer.h"
#include "trial.h"

/* Neighbouring pixels that one call samples. */
typedef struct run {
    uint32_t first, count;
} run;

/* One material's share of the frame. */
typedef struct material_draw {
    const region *area;
    graze_frame frame;
    graze_pixels target;
    GArray *runs;
    const graze_texture *texture;
    float *distorted_derivatives;
    graze_plugin_job job;
    graze_plugin_triangles triangles;
    void *state;
} material_draw;

typedef struct sampler_trial {
    bench_trial base;
    graze_sampler sampler;
    material_draw *draws;
    size_t draw_count;
    double *linear;
} sampler_trial;

static GArray *list_runs(const uv_buffer *uvs, const region *area) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(run));
    for (uint32_t y = 0; y < area->height; y++)
        for (uint32_t x = 0; x < area->width; x++) {
            run next = {(uint32_t)pixel_of(uvs, area, x, y), 0};
            for (; x < area->width && region_has(area, x, y); x++)
                next.count++;
            if (next.count)
                g_array_append_val(runs, next);
        }
    return runs;
}

static void sample_run(const sampler_trial *self, const material_draw *part, run pixels) {
    const bench_trial *base = &self->base;
    const bench_contender *contender = base->config.contender;
    if (contender->task == TASK_SUPERSAMPLE) {
        supersample(part->texture, &base->execution, self->linear, base->workload, pixels.first,
                    pixels.count);
        return;
    }
    uint32_t batch = base->config.batch ? base->config.batch : pixels.count;
    for (uint32_t done = 0; done < pixels.count; done += batch) {
        size_t first = pixels.first + done;
        size_t count = MIN(batch, pixels.count - done);
        graze_coordinates at = coordinates_at(base->workload->uvs, first);
        uint8_t *out = base->output + first * base->item_bytes;
        if (contender->plugin)
            plugin_check(contender, "sample",
                         contender->plugin->sample(part->state, &at, count, out));
        else
            require_ok(
                graze_sample(part->texture, &self->sampler, &at, count, out, &base->execution),
                contender->name);
    }
}

static void run_draw(const sampler_trial *self, const material_draw *part) {
    const bench_contender *contender = self->base.config.contender;
    uint32_t threads = self->base.config.threads;
    if (part->runs) {
#pragma omp parallel for schedule(dynamic, 4) num_threads(threads) if (threads > 1)
        for (size_t i = 0; i < part->runs->len; i++)
            sample_run(self, part, g_array_index(part->runs, run, i));
    } else if (!contender->plugin) {
        require_ok(graze_sample_frame(part->texture, &self->sampler, &part->frame, part->target,
                                      &self->base.execution),
                   contender->name);
    } else if (contender->plugin->draw) {
        plugin_check(contender, "draw", contender->plugin->draw(part->state));
    } else {
        plugin_check(contender, "sample_frame",
                     contender->plugin->sample_frame(part->state, &part->frame, part->target));
    }
}

static void run_draws(bench_trial *base) {
    const sampler_trial *self = (const sampler_trial *)base;
    for (size_t i = 0; i < self->draw_count; i++)
        run_draw(self, &self->draws[i]);
}

/* A driver gives whole frames, of which each layer keeps its own pixels. */
static void draw_and_read(bench_trial *base) {
    const sampler_trial *self = (const sampler_trial *)base;
    const image *canvas = base->workload->canvas;
    g_autoptr(image) frame = image_new(canvas->width, canvas->height, canvas->format);
    graze_pixels target = pixels_at(frame, 0, 0);
    for (const material_draw *part = self->draws; part < self->draws + self->draw_count; part++) {
        memcpy(frame->pixels, canvas->pixels, image_bytes(canvas));
        run_draw(self, part);
        plugin_check(base->config.contender, "read",
                     base->config.contender->plugin->read(part->state, &target));
        g_autoptr(GArray) runs = list_runs(base->workload->uvs, part->area);
        for (size_t i = 0; i < runs->len; i++) {
            run pixels = g_array_index(runs, run, i);
            size_t offset = pixels.first * base->item_bytes;
            memcpy(canvas->pixels + offset, frame->pixels + offset,
                   pixels.count * base->item_bytes);
        }
    }
}

static void clear_draws(bench_trial *base) {
    sampler_trial *self = (sampler_trial *)base;
    for (material_draw *part = self->draws; part < self->draws + self->draw_count; part++) {
        if (base->config.contender->plugin)
            plugin_destroy(base->config.contender, part->state);
        if (part->runs)
            g_array_unref(part->runs);
        release(part->distorted_derivatives);
    }
    g_free(self->draws);
    g_free(self->linear);
}

graze_plugin_job sampling_job(const run_config *config, const uv_buffer *uvs, const pyramid *chain,
                              const graze_plugin_triangles *triangles) {
    return (graze_plugin_job){.texture = &chain->desc,
                              .levels = chain->sources,
                              .level_count = chain->layout.level_count,
                              .n = config->contender->takes_n ? config->n : GRAZE_MAX_N,
                              .threads = config->threads,
                              .frame_width = uvs->width,
                              .frame_height = uvs->height,
                              .triangles = config->contender->plugin->draw ? triangles : NULL};
}

static void start_plugin(const run_config *config, const bench_workload *workload, int32_t index,
                         material_draw *part) {
    const textured_scene *textured = workload->textured;
    const pyramid *chain = material_chain(&textured->materials[index], config->contender->pyramid);
    size_t first = 0;
    size_t last = textured->object_count - 1;
    while (textured->object_materials[first] != index)
        first++;
    while (textured->object_materials[last] != index)
        last--;
    part->triangles = triangles_of(workload, first, last);
    part->job = sampling_job(config, workload->uvs, chain, &part->triangles);
    part->state = plugin_create(config->contender, &part->job);
}

static void choose_uv_source(uv_source uv, const uv_buffer *uvs, material_draw *part) {
    graze_coordinates *at = &part->frame.coordinates;
    if (uv == UV_DIFFERENCES)
        at->dudx = at->dvdx = at->dudy = at->dvdy = NULL;
    if (uv == UV_PLANE)
        part->frame.plane = uvs->plane;
}

bench_trial *sampler_trial_new(const run_config *config, bench_workload *workload) {
    const bench_contender *contender = config->contender;
    sampler_trial *self = trial_new(config, sizeof *self);
    self->base.run = run_draws;
    self->base.produce = contender->plugin && contender->plugin->draw ? draw_and_read : NULL;
    self->base.clear = clear_draws;
    self->base.output = workload->canvas->pixels;
    self->base.output_bytes = image_bytes(workload->canvas);
    self->base.item_bytes = pixel_bytes(workload->canvas->format);
    self->base.workload = workload;
    self->sampler = (graze_sampler){.method = contender->method, .n = config->n};
    self->draws = g_new0(material_draw, workload->textured->material_count);
    if (contender->task == TASK_SUPERSAMPLE)
        self->linear =
            linear_table(workload->textured->format, workload->textured->materials[0].desc.color);
    for (int32_t i = 0; i < (int32_t)workload->textured->material_count; i++) {
        bench_material *material = &workload->textured->materials[i];
        const region *area = &workload->regions[i];
        if (area->count == 0)
            continue;
        material_draw *part = &self->draws[self->draw_count++];
        *part = (material_draw){.area = area,
                                .frame = frame_of(workload->uvs, area),
                                .target = pixels_at(workload->canvas, area->x, area->y)};
        choose_uv_source(config->uv, workload->uvs, part);
        if (config->batch || contender->task == TASK_SUPERSAMPLE ||
            (contender->plugin && contender->plugin->sample))
            part->runs = list_runs(workload->uvs, area);
        if (contender->task >= TASK_LOD_PLUS_ONE)
            part->distorted_derivatives =
                distort_derivatives(contender->task, workload->uvs, &material->desc, &part->frame);
        if (contender->plugin)
            start_plugin(config, workload, i, part);
        else
            part->texture = material_texture(material, contender->pyramid);
    }
    return &self->base;
}

graze_work sampler_trial_work(const bench_trial *base) {
    const sampler_trial *self = (const sampler_trial *)base;
    uint64_t repeats = base->config.contender->task == TASK_SUPERSAMPLE ? 64 : 1;
    graze_work total = {0};
    for (const material_draw *part = self->draws; part < self->draws + self->draw_count; part++) {
        graze_work work;
        require_ok(graze_count_work(part->texture, &self->sampler, &part->frame, &work),
                   base->config.contender->name);
        total.pixels += work.pixels;
        total.probes += repeats * work.probes;
        total.texels += repeats * work.texels;
    }
    return total;
}

static void run_counter(bench_trial *base) {
    const bench_workload *workload = base->workload;
    graze_sampler sampler = {.method = base->config.contender->method, .n = base->config.n};
    for (size_t i = 0; i < workload->textured->material_count; i++) {
        graze_frame frame = frame_of(workload->uvs, &workload->regions[i]);
        graze_level_counts counts = {0};
        if (workload->regions[i].count)
            require_ok(graze_count_levels(&workload->textured->materials[i].desc, &sampler, &frame,
                                          &base->execution, &counts),
                       "counting");
        memcpy(base->output + i * base->item_bytes, &counts, base->item_bytes);
    }
}

bench_trial *level_count_trial_new(const run_config *config, bench_workload *workload) {
    size_t item_bytes = offsetof(graze_level_counts, level_count);
    size_t bytes = workload->textured->material_count * item_bytes;
    bench_trial *self = trial_new(config, sizeof *self + bytes);
    self->run = run_counter;
    self->output = (uint8_t *)(self + 1);
    self->output_bytes = bytes;
    self->item_bytes = item_bytes;
    self->workload = workload;
    return self;
}
