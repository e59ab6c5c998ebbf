/* A plug-in written against 0.1, with an entry for each kind of call. Each gives the nearest texel
 * of level 0 or the floor of the mean, so that the library's rows say what its checksums must be.
 */
#include <graze/plugin.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void copy_nearest(const graze_plugin_job *job, float u, float v, void *pixel) {
    size_t x = (size_t)((u - floorf(u)) * (float)job->texture->width);
    size_t y = (size_t)((v - floorf(v)) * (float)job->texture->height);
    memcpy(pixel, (const char *)job->levels[0].data + y * job->levels[0].stride + 4 * x, 4);
}

static const char *sample(void *state, const graze_coordinates *at, size_t count, void *pixels) {
    for (size_t i = 0; i < count; i++)
        copy_nearest(state, at->u[i], at->v[i], (char *)pixels + 4 * i);
    return NULL;
}

static const char *sample_frame(void *state, const graze_frame *frame, graze_pixels target) {
    for (size_t y = 0; y < frame->height; y++) {
        size_t first = y * frame->stride / sizeof(float);
        graze_coordinates row = {.u = frame->coordinates.u + first,
                                 .v = frame->coordinates.v + first};
        sample(state, &row, frame->width, (char *)target.data + y * target.stride);
    }
    return NULL;
}

typedef struct drawing {
    const graze_plugin_job *job;
    uint32_t pixels[];
} drawing;

static const char *create(const graze_plugin_job *job, void **state) {
    if (job->n != GRAZE_MAX_N || job->threads != 1 || strcmp(job->data, "its own") != 0)
        return "the job is not the entry's";
    drawing *self = *state = malloc(sizeof *self + 4UL * job->frame_width * job->frame_height);
    self->job = job;
    return NULL;
}

/* For a plane that faces the camera, whose first triangle spans the frame from corner to corner. */
static const char *draw(void *state) {
    drawing *self = state;
    const graze_plugin_job *job = self->job;
    const graze_plugin_vertex *corners = job->triangles->vertices;
    if (job->triangles->textured_count != 6 || job->triangles->needs_depth_test)
        return "the triangles are not a plane's";
    for (uint32_t y = 0; y < job->frame_height; y++)
        for (uint32_t x = 0; x < job->frame_width; x++)
            copy_nearest(job, corners[2].u * ((float)x + 0.5f) / (float)job->frame_width,
                         corners[2].v * ((float)y + 0.5f) / (float)job->frame_height,
                         &self->pixels[y * job->frame_width + x]);
    return NULL;
}

static const char *read_frame(void *state, const graze_pixels *targets) {
    const drawing *self = state;
    memcpy(targets[0].data, self->pixels, 4UL * self->job->frame_width * self->job->frame_height);
    return NULL;
}

static const char *describe(void *state) {
    return ((const drawing *)state)->job->data;
}

/* For a square whose side is a power of two. */
static const char *build(void *state, const graze_pixels *levels) {
    const graze_plugin_job *job = state;
    graze_const_pixels source = job->levels[0];
    for (uint32_t level = 1; level < job->level_count; level++) {
        size_t side = job->texture->width >> level;
        for (size_t y = 0; y < side; y++)
            for (size_t i = 0; i < 4 * side; i++) {
                const uint8_t *top =
                    (const uint8_t *)source.data + 2 * y * source.stride + 2 * i - i % 4;
                const uint8_t *bottom = top + source.stride;
                ((uint8_t *)levels[level].data)[y * levels[level].stride + i] =
                    (uint8_t)((top[0] + top[4] + bottom[0] + bottom[4]) / 4);
            }
        source = (graze_const_pixels){levels[level].data, levels[level].stride};
    }
    return NULL;
}

const graze_plugin *graze_get_plugin(void) {
    static const graze_plugin_entry entries[] = {
        {.name = "runs", .flags = GRAZE_PLUGIN_N | GRAZE_PLUGIN_THREADS, .sample = sample},
        {.name = "frames",
         .flags = GRAZE_PLUGIN_ISOTROPIC,
         .pyramid = GRAZE_PYRAMID_NONE,
         .sample_frame = sample_frame},
        {.name = "triangles",
         .data = "its own",
         .create = create,
         .destroy = free,
         .draw = draw,
         .read = read_frame,
         .describe = describe},
        {.name = "levels", .flags = GRAZE_PLUGIN_BUILD_OPTIONS, .build = build}};
    static const graze_plugin plugin = {GRAZE_PLUGIN_VERSION, 4, entries};
    return &plugin;
}
