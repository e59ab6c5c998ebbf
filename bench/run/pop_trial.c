#include "pop_trial.h"

#include "guards.h"
#include "quality/pop.h"
#include "scene/driver_triangles.h"
#include "scene/sheet.h"
#include "topology.h"

#include <math.h>

typedef struct pop_trial {
    run_config config;
    bench_material *material;
    size_t frames;
    char *refusal;
} pop_trial;

static bench_trial *start_on(pop_trial *self, lone_frame *frame, uv_buffer *uvs, image *canvas) {
    region whole = {.width = uvs->width, .height = uvs->height, .count = uv_buffer_pixels(uvs)};
    return refusable_trial_new(
        &self->config, lone_workload(frame, self->material, uvs, whole, canvas), &self->refusal);
}

static void render_whole(pop_trial *self, uv_buffer *uvs, image *picture) {
    if (self->config.contender->entry.draw)
        triangulate_pixels(uvs);
    lone_frame frame;
    bench_trial *trial = start_on(self, &frame, uvs, picture);
    if (!self->refusal)
        trial_produce(trial);
    trial_free(trial);
}

static void copy_as_plane(const uv_buffer *uvs, size_t pixel, uv_buffer *one) {
    for (int k = AT_U; k <= AT_DVDY; k++)
        *one->at[k] = uvs->at[k][pixel];
    for (ptrdiff_t axis = 0; axis < 2; axis++) {
        float *row = one->plane + 3 * axis;
        row[0] = *one->at[AT_DUDX + axis];
        row[1] = *one->at[AT_DUDY + axis];
        row[2] = *one->at[AT_U + axis] - (row[0] + row[1]) / 2;
    }
    one->plane[8] = 1;
}

/* A plane holds only one point still as it grows, so each pixel is a frame. */
static void render_planes(pop_trial *self, const uv_buffer *uvs, image *picture) {
    size_t bytes = pixel_bytes(picture->format);
    g_autoptr(uv_buffer) one = uv_buffer_new(1, 1);
    one->objects[0] = 0;
    /* Only the first call is checked; these margins keep a later overrun out of the heap. */
    g_auto(guarded) pixel = guarded_new(bytes);
    image canvas = {1, 1, picture->format, pixel.bytes};
    lone_frame frame;
    g_autoptr(bench_trial) trial = start_on(self, &frame, one, &canvas);
    for (size_t i = 0; i < pixel_count(picture) && !self->refusal; i++) {
        copy_as_plane(uvs, i, one);
        (i ? trial->run : trial_produce)(trial);
        memcpy(picture->pixels + i * bytes, pixel.bytes, bytes);
    }
}

static bool is_one_colour(const image *picture) {
    size_t bytes = pixel_bytes(picture->format);
    return memcmp(picture->pixels, picture->pixels + bytes, image_bytes(picture) - bytes) == 0;
}

static image *render(uv_buffer *uvs, void *data) {
    pop_trial *self = data;
    const bench_contender *contender = self->config.contender;
    g_autoptr(image) picture = image_new(uvs->width, uvs->height, self->material->desc.format);
    if (self->config.uv == UV_PLANE)
        render_planes(self, uvs, picture);
    else
        render_whole(self, uvs, picture);
    /* A rasterizer that culls tiny triangles must not score a perfect 0. */
    if (!self->refusal && self->frames++ == 0 && contender->entry.draw && is_one_colour(picture) &&
        !is_one_colour(self->material->picture))
        self->refusal = g_strdup("it drew no texture");
    return self->refusal ? NULL : g_steal_pointer(&picture);
}

static void note_refusal(const run_config *config, const char *refusal) {
    const bench_contender *contender = config->contender;
    if (is_first_refusal(contender, "pop"))
        warn("pop is left empty for %s '%s', which cannot take %s: %s", contender->origin,
             contender->entry.name,
             contender->entry.draw    ? "a triangle for each pixel"
             : config->uv == UV_PLANE ? "frames of one pixel"
                                      : "a footprint for each pixel",
             refusal);
}

/* A plug-in may rely on being called as its case is, and on one count of threads at a time. */
static run_config config_for_pop(run_config config) {
    config.backend = GRAZE_BACKEND_AUTO;
    if (!has_trait(config.contender, ONE_THREAD_COUNT))
        config.threads = 1;
    if (!config.contender->plugin)
        config.batch = 0;
    if (!config.contender->plugin || config.uv != UV_PLANE)
        config.uv = UV_ARRAYS;
    return config;
}

static double measure(const run_config *config, bench_material *material) {
    pop_trial self = {.config = *config, .material = material};
    place_threads(self.config.threads);
    double pop = measure_pop(material->desc.width, material->desc.height, render, &self);
    if (self.refusal)
        note_refusal(config, self.refusal);
    g_free(self.refusal);
    return pop;
}

/* Contenders and sources live as long as the run, so their addresses name them. */
static double remembered(const run_config *config, bench_material *material) {
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *key = g_strdup_printf(
        "%p %u %u %d %a %p %d %" G_GUINT64_FORMAT, (const void *)config->contender, config->n,
        config->batch, config->uv, config->lod_bias, (const void *)material->source,
        material->has_file_levels, hash_bytes(0, &material->desc, sizeof material->desc));
    double *pop = g_hash_table_lookup(known, key);
    if (!pop) {
        pop = g_new(double, 1);
        *pop = measure(config, material);
        g_hash_table_insert(known, g_steal_pointer(&key), pop);
    }
    return *pop;
}

double find_pop(const run_config *config, const input_cache *cache) {
    const run_config plain = config_for_pop(*config);
    double worst = 0;
    for (size_t i = 0; i < cache->textured->material_count; i++) {
        if (cache->workload->regions[i].count == 0)
            continue;
        double pop = remembered(&plain, &cache->textured->materials[i]);
        if (isnan(pop))
            return NAN;
        worst = fmax(worst, pop);
    }
    return worst;
}
