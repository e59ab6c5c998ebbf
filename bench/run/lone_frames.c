#include "lone_frames.h"

#include "guards.h"

static bench_trial *start_on(lone_renderer *self, lone_frame *frame, uv_buffer *uvs,
                             image *canvas) {
    region whole = {.width = uvs->width, .height = uvs->height, .count = uv_buffer_pixels(uvs)};
    return sampler_trial_new(
        &self->config, lone_workload(frame, self->material, uvs, whole, canvas), &self->refusal);
}

static void render_whole(lone_renderer *self, uv_buffer *uvs, image *picture) {
    lone_frame frame;
    g_autoptr(bench_trial) trial = start_on(self, &frame, uvs, picture);
    trial_produce(trial);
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

/* No plane passes through unrelated samples, so each is a frame. */
static void render_pixel_by_pixel(lone_renderer *self, const uv_buffer *uvs, image *picture) {
    size_t bytes = pixel_bytes(picture->format);
    g_autoptr(uv_buffer) one = uv_buffer_new(1, 1);
    one->objects[0] = 0;
    /* Only the first call is checked; these margins keep a later overrun out of the heap. */
    g_auto(guarded) pixel = guarded_new(bytes);
    image canvas = image_view(1, 1, picture->format, pixel.bytes);
    lone_frame frame;
    g_autoptr(bench_trial) trial = start_on(self, &frame, one, &canvas);
    for (size_t i = 0; i < pixel_count(picture) && !self->refusal; i++) {
        copy_as_plane(uvs, i, one);
        (i ? trial->run : trial_produce)(trial);
        memcpy(picture->pixels + i * bytes, pixel.bytes, bytes);
    }
}

/* Each sample is the top left pixel of a quad, whose differences are its footprint. */
static void render_as_quads(lone_renderer *self, const uv_buffer *uvs, image *picture) {
    g_autoptr(uv_buffer) quads = uv_buffer_new(2 * uvs->width, 2 * uvs->height);
    for (size_t i = 0; i < uv_buffer_pixels(quads); i++) {
        size_t x = i % quads->width, y = i / quads->width, sample = y / 2 * uvs->width + x / 2;
        quads->objects[i] = 0;
        for (int axis = 0; axis < 2; axis++)
            quads->at[AT_U + axis][i] = uvs->at[AT_U + axis][sample] +
                                        (float)(x % 2) * uvs->at[AT_DUDX + axis][sample] +
                                        (float)(y % 2) * uvs->at[AT_DUDY + axis][sample];
    }
    g_autoptr(image) whole = image_new(quads->width, quads->height, picture->format);
    render_whole(self, quads, whole);
    for (uint32_t y = 0; y < uvs->height; y++)
        for (uint32_t x = 0; x < uvs->width; x++)
            memcpy(pixels_at(picture, x, y).data, pixels_at(whole, 2 * x, 2 * y).data,
                   pixel_bytes(picture->format));
}

static bool is_one_colour(const image *picture) {
    size_t bytes = pixel_bytes(picture->format);
    return memcmp(picture->pixels, picture->pixels + bytes, image_bytes(picture) - bytes) == 0;
}

image *render_plane(uv_buffer *uvs, void *data) {
    lone_renderer *self = data;
    g_autoptr(image) picture = image_new(uvs->width, uvs->height, self->material->desc.format);
    self->given = "a frame of the texture's size";
    render_whole(self, uvs, picture);
    return self->refusal ? NULL : g_steal_pointer(&picture);
}

image *render_samples(uv_buffer *uvs, void *data) {
    lone_renderer *self = data;
    g_autoptr(image) picture = image_new(uvs->width, uvs->height, self->material->desc.format);
    /* A driver is given a triangle for each pixel of a frame that has none. */
    bool draws = self->config.contender->entry.draw;
    if (self->config.uv == UV_PLANE) {
        self->given = "frames of one pixel";
        render_pixel_by_pixel(self, uvs, picture);
    } else if (takes_differences_of_uvs(&self->config)) {
        self->given = "a quad for each footprint";
        render_as_quads(self, uvs, picture);
    } else {
        self->given = draws ? "a triangle for each pixel" : "a footprint for each pixel";
        render_whole(self, uvs, picture);
    }
    /* A rasterizer that culls tiny triangles must not get a score. */
    if (draws && !self->refusal && self->frames++ == 0 && is_one_colour(picture) &&
        !is_one_colour(self->material->picture))
        self->refusal = g_strdup("it drew no texture");
    return self->refusal ? NULL : g_steal_pointer(&picture);
}
