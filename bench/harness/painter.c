/* Trials that sample a workload: through the library, or through a plug-in. */
#include "quality/quality.h"
#include "trial.h"

/* Neighbouring pixels that one call samples. */
typedef struct run {
    uint32_t first, count;
} run;

/* One material's share of the frame. */
typedef struct layer {
    const region *area;
    graze_frame frame;
    graze_pixels target;
    GArray *runs;
    const graze_texture *texture;
    float *bent_derivatives;
    graze_plugin_job job;
    graze_plugin_triangles triangles;
    void *state;
} layer;

typedef struct painter {
    trial base;
    graze_sampler sampler;
    layer *layers;
    size_t layer_count;
    double *light;
} painter;

static GArray *list_runs(const view *seen, const region *area) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(run));
    for (uint32_t y = 0; y < area->height; y++)
        for (uint32_t x = 0; x < area->width; x++) {
            run next = {(uint32_t)pixel_of(seen, area, x, y), 0};
            for (; x < area->width && region_has(area, x, y); x++)
                next.count++;
            if (next.count)
                g_array_append_val(runs, next);
        }
    return runs;
}

static void sample_run(const painter *self, const layer *part, run pixels) {
    const trial *base = &self->base;
    const contender *who = base->how.who;
    if (who->task == TASK_SUPERSAMPLE) {
        supersample(part->texture, &base->execution, self->light, base->load, pixels.first,
                    pixels.count);
        return;
    }
    uint32_t batch = base->how.batch ? base->how.batch : pixels.count;
    for (uint32_t done = 0; done < pixels.count; done += batch) {
        size_t first = pixels.first + done;
        size_t count = MIN(batch, pixels.count - done);
        graze_coordinates at = coordinates_at(base->load->seen, first);
        uint8_t *out = base->output + first * base->item_bytes;
        if (who->plugin)
            plugin_check(who, "sample", who->plugin->sample(part->state, &at, count, out));
        else
            require_ok(
                graze_sample(part->texture, &self->sampler, &at, count, out, &base->execution),
                who->name);
    }
}

static void sample_layer(const painter *self, const layer *part) {
    const contender *who = self->base.how.who;
    uint32_t threads = self->base.how.threads;
    if (part->runs) {
#pragma omp parallel for schedule(dynamic, 4) num_threads(threads) if (threads > 1)
        for (size_t i = 0; i < part->runs->len; i++)
            sample_run(self, part, g_array_index(part->runs, run, i));
    } else if (!who->plugin) {
        require_ok(graze_sample_frame(part->texture, &self->sampler, &part->frame, part->target,
                                      &self->base.execution),
                   who->name);
    } else if (who->plugin->draw) {
        plugin_check(who, "draw", who->plugin->draw(part->state));
    } else {
        plugin_check(who, "sample_frame",
                     who->plugin->sample_frame(part->state, &part->frame, part->target));
    }
}

static void run_painter(trial *base) {
    const painter *self = (const painter *)base;
    for (size_t i = 0; i < self->layer_count; i++)
        sample_layer(self, &self->layers[i]);
}

/* A driver gives whole frames, of which each layer keeps its own pixels. */
static void draw_and_read(trial *base) {
    const painter *self = (const painter *)base;
    const image *canvas = base->load->canvas;
    g_autoptr(image) frame = image_new(canvas->width, canvas->height, canvas->format);
    graze_pixels target = pixels_at(frame, 0, 0);
    for (const layer *part = self->layers; part < self->layers + self->layer_count; part++) {
        memcpy(frame->pixels, canvas->pixels, image_bytes(canvas));
        sample_layer(self, part);
        plugin_check(base->how.who, "read", base->how.who->plugin->read(part->state, &target));
        g_autoptr(GArray) runs = list_runs(base->load->seen, part->area);
        for (size_t i = 0; i < runs->len; i++) {
            run pixels = g_array_index(runs, run, i);
            size_t offset = pixels.first * base->item_bytes;
            memcpy(canvas->pixels + offset, frame->pixels + offset,
                   pixels.count * base->item_bytes);
        }
    }
}

static void clear_painter(trial *base) {
    painter *self = (painter *)base;
    for (layer *part = self->layers; part < self->layers + self->layer_count; part++) {
        if (base->how.who->plugin)
            plugin_destroy(base->how.who, part->state);
        if (part->runs)
            g_array_unref(part->runs);
        release(part->bent_derivatives);
    }
    g_free(self->layers);
    g_free(self->light);
}

graze_plugin_job sampling_job(const approach *how, const view *seen, const pyramid *chain,
                              const graze_plugin_triangles *triangles) {
    return (graze_plugin_job){.texture = &chain->desc,
                              .levels = chain->sources,
                              .level_count = chain->layout.level_count,
                              .n = how->who->takes_n ? how->n : GRAZE_MAX_N,
                              .threads = how->threads,
                              .frame_width = seen->width,
                              .frame_height = seen->height,
                              .triangles = how->who->plugin->draw ? triangles : NULL};
}

static void start_plugin(const approach *how, const workload *load, int32_t index, layer *part) {
    const subject *shown = load->shown;
    const pyramid *chain = material_chain(&shown->materials[index], how->who->pyramid);
    size_t first = 0;
    size_t last = shown->object_count - 1;
    while (shown->object_materials[first] != index)
        first++;
    while (shown->object_materials[last] != index)
        last--;
    part->triangles = triangles_of(load, first, last);
    part->job = sampling_job(how, load->seen, chain, &part->triangles);
    part->state = plugin_create(how->who, &part->job);
}

static void choose_uv_source(uv_source uv, const view *seen, layer *part) {
    graze_coordinates *at = &part->frame.coordinates;
    if (uv == UV_DIFFERENCES)
        at->dudx = at->dvdx = at->dudy = at->dvdy = NULL;
    if (uv == UV_PLANE)
        part->frame.plane = seen->plane;
}

trial *painter_new(const approach *how, workload *load) {
    const contender *who = how->who;
    painter *self = trial_new(how, sizeof *self);
    self->base.run = run_painter;
    self->base.produce = who->plugin && who->plugin->draw ? draw_and_read : NULL;
    self->base.clear = clear_painter;
    self->base.output = load->canvas->pixels;
    self->base.output_bytes = image_bytes(load->canvas);
    self->base.item_bytes = pixel_bytes(load->canvas->format);
    self->base.load = load;
    self->sampler = (graze_sampler){.method = who->method, .n = how->n};
    self->layers = g_new0(layer, load->shown->material_count);
    if (who->task == TASK_SUPERSAMPLE)
        self->light = light_table(load->shown->format, load->shown->materials[0].desc.color);
    for (int32_t i = 0; i < (int32_t)load->shown->material_count; i++) {
        material *surface = &load->shown->materials[i];
        const region *area = &load->regions[i];
        if (area->count == 0)
            continue;
        layer *part = &self->layers[self->layer_count++];
        *part = (layer){.area = area,
                        .frame = frame_of(load->seen, area),
                        .target = pixels_at(load->canvas, area->x, area->y)};
        choose_uv_source(how->uv, load->seen, part);
        if (how->batch || who->task == TASK_SUPERSAMPLE || (who->plugin && who->plugin->sample))
            part->runs = list_runs(load->seen, area);
        if (who->task >= TASK_LOD_PLUS_ONE)
            part->bent_derivatives =
                bend_derivatives(who->task, load->seen, &surface->desc, &part->frame);
        if (who->plugin)
            start_plugin(how, load, i, part);
        else
            part->texture = material_texture(surface, who->pyramid);
    }
    return &self->base;
}

graze_work painter_work(const trial *base) {
    const painter *self = (const painter *)base;
    uint64_t repeats = base->how.who->task == TASK_SUPERSAMPLE ? 64 : 1;
    graze_work total = {0};
    for (const layer *part = self->layers; part < self->layers + self->layer_count; part++) {
        graze_work work;
        require_ok(graze_count_work(part->texture, &self->sampler, &part->frame, &work),
                   base->how.who->name);
        total.pixels += work.pixels;
        total.probes += repeats * work.probes;
        total.texels += repeats * work.texels;
    }
    return total;
}

static void run_counter(trial *base) {
    const workload *load = base->load;
    graze_sampler sampler = {.method = base->how.who->method, .n = base->how.n};
    for (size_t i = 0; i < load->shown->material_count; i++) {
        graze_frame frame = frame_of(load->seen, &load->regions[i]);
        graze_level_counts counts = {0};
        if (load->regions[i].count)
            require_ok(graze_count_levels(&load->shown->materials[i].desc, &sampler, &frame,
                                          &base->execution, &counts),
                       "counting");
        memcpy(base->output + i * base->item_bytes, &counts, base->item_bytes);
    }
}

trial *counter_new(const approach *how, workload *load) {
    size_t item_bytes = offsetof(graze_level_counts, level_count);
    size_t bytes = load->shown->material_count * item_bytes;
    trial *self = trial_new(how, sizeof *self + bytes);
    self->run = run_counter;
    self->output = (uint8_t *)(self + 1);
    self->output_bytes = bytes;
    self->item_bytes = item_bytes;
    self->load = load;
    return self;
}
