/* A plug-in whose calls each end with a statement that the compiler's -D flags give. CALL chooses
 * its kind. The samplers take the nearest texel of the level that suits the footprint's height. */
#include <graze/plugin.h>

#include <dlfcn.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef CALL
#define CALL .sample = sample
#endif
#ifndef FLAGS
#define FLAGS GRAZE_PLUGIN_THREADS
#endif
#ifndef COARSER
#define COARSER 0
#endif
#ifndef WORK
#define WORK 0
#endif
#ifndef NAME
#define NAME "mine"
#endif
#ifndef HEIGHT
#define HEIGHT height
#endif
#ifndef AT_LOAD
#define AT_LOAD
#endif
#ifndef AT_CREATE
#define AT_CREATE
#endif
#ifndef AT_CALL
#define AT_CALL
#endif
#ifndef AT_DESTROY
#define AT_DESTROY
#endif

static uint32_t side_at(uint32_t side, uint32_t level) {
    return side >> level ? side >> level : 1;
}

static uint32_t texel(const graze_plugin_job *job, float u, float v, float height) {
    for (volatile int i = 0; i != WORK; i++)
        continue;
    uint32_t level = COARSER;
    while (level + 1 < job->level_count &&
           (float)(2U << level >> COARSER) < height * (float)job->texture->height)
        level++;
    uint32_t width = side_at(job->texture->width, level),
             rows = side_at(job->texture->HEIGHT, level);
    size_t x = (size_t)((u - floorf(u)) * (float)width) % width;
    size_t y = (size_t)((v - floorf(v)) * (float)rows) % rows;
    return ((const uint32_t *)job->levels[level].data)[y * width + x];
}

const char *sample(void *state, const graze_coordinates *at, size_t count, void *out) {
    const graze_plugin_job *job = state;
    uint32_t *pixels = out;
    for (size_t i = 0; i < count; i++)
        pixels[i] = texel(job, at->u[i], at->v[i], fabsf(at->dvdy[i]));
    AT_CALL;
    return NULL;
}

const char *sample_plane(void *state, const graze_frame *frame, graze_pixels target) {
    const graze_plugin_job *job = state;
    const float *p = frame->plane;
    if (!p)
        return "it needs a plane";
    for (size_t row = 0; row < frame->height; row++) {
        uint32_t *pixels = (uint32_t *)((char *)target.data + row * target.stride);
        size_t count = frame->width;
        for (size_t i = 0; i < count; i++) {
            float x = (float)i + 0.5f, y = (float)row + 0.5f;
            float per_w = 1 / (p[6] * x + (p[7] * y + p[8]));
            float v = (p[3] * x + (p[4] * y + p[5])) * per_w;
            if (per_w > 0)
                pixels[i] = texel(job, (p[0] * x + (p[1] * y + p[2])) * per_w, v,
                                  fabsf((p[4] - v * p[7]) * per_w));
        }
        AT_CALL;
    }
    return NULL;
}

const char *build(void *state, const graze_pixels *levels) {
    const graze_plugin_job *job = state;
    for (uint32_t level = 1; level < job->level_count; level++) {
        uint32_t *pixels = levels[level].data;
        uint32_t halvings = level - (job->texture->pyramid == GRAZE_PYRAMID_DENSE);
        size_t count = (size_t)side_at(job->texture->width, halvings) *
                       side_at(job->texture->height, halvings);
        memset(pixels, 128, 4 * count);
        AT_CALL;
    }
    return NULL;
}

const char *draw(void *state) {
    (void)state;
    return NULL;
}

const char *read_frame(void *state, const graze_pixels *targets) {
    const graze_plugin_job *job = state;
    uint32_t *pixels = targets[0].data;
    size_t count = (size_t)job->frame_width * job->frame_height;
    memset(pixels, 128, 4 * count);
    AT_CALL;
    return NULL;
}

static const char *create(const graze_plugin_job *job, void **state) {
    *state = (void *)job;
    AT_CREATE;
    return NULL;
}

static void destroy(void *state) {
    (void)state;
    AT_DESTROY;
}

#ifdef BYTES
size_t graze_get_plugin_bytes(const graze_plugin_entry *entry, void *state) {
    const graze_plugin_job *job = state;
    return entry == graze_get_plugin()->entries ? BYTES : 1;
}
#endif

const graze_plugin *graze_get_plugin(void) {
    static const graze_plugin_entry entry = {
        .name = NAME, .flags = FLAGS, .create = create, .destroy = destroy, CALL};
    static const graze_plugin plugin = {GRAZE_PLUGIN_VERSION, 1, &entry};
    AT_LOAD;
    return &plugin;
}
