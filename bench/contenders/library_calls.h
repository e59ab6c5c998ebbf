/* The library's filters as plug-in entries. `bench` builds them in, and peers/self.c exports them.
 */
#ifndef BENCH_CONTENDERS_LIBRARY_CALLS_H
#define BENCH_CONTENDERS_LIBRARY_CALLS_H

#include "shader_calls.h"

#include <string.h>

enum {
    LIBRARY_FLAGS = GRAZE_PLUGIN_THREADS | GRAZE_PLUGIN_RGBA16 | GRAZE_PLUGIN_SRGB |
                    GRAZE_PLUGIN_WRAP | GRAZE_PLUGIN_BUILD_OPTIONS | GRAZE_PLUGIN_LOD_BIAS |
                    GRAZE_PLUGIN_R8 | GRAZE_PLUGIN_RG8 | GRAZE_PLUGIN_BGRA8 | GRAZE_PLUGIN_RGBA16F |
                    GRAZE_PLUGIN_RGBA32F | GRAZE_PLUGIN_R32F | GRAZE_PLUGIN_NORMALS |
                    GRAZE_PLUGIN_EXTRA_ALPHA
};

/* What an entry's state begins with. */
typedef struct library_sampler {
    const graze_texture *texture;
    graze_sampler sampler;
    graze_execution execution;
    graze_prepared prepared;
    size_t pixel_bytes;
} library_sampler;

static inline const char *failure_of(graze_status status) {
    return status == GRAZE_OK ? NULL : graze_status_text(status);
}

/* Fills in the rest, from the first three members. */
static inline graze_status library_prepare(library_sampler *self, const graze_texture_desc *desc) {
    graze_layout layout = {0};
    graze_get_layout(desc, &layout);
    self->pixel_bytes = layout.texel_bytes;
    return graze_prepare(self->texture, &self->sampler, GRAZE_OUTPUT_TEXELS, &self->execution,
                         &self->prepared);
}

static inline const char *library_sample(void *state, const graze_coordinates *at, size_t count,
                                         void *pixels) {
    const library_sampler *self = state;
    return failure_of(
        graze_sample(self->texture, &self->sampler, at, count, pixels, &self->execution));
}

static inline const char *library_sample_frame(void *state, const graze_frame *frame,
                                               graze_pixels target) {
    const library_sampler *self = state;
    return failure_of(
        graze_sample_frame(self->texture, &self->sampler, frame, target, &self->execution));
}

/* Apart, so that the loop has every register to itself. */
__attribute__((noinline, unused)) static void library_sample_pixels(const library_sampler *self,
                                                                    const graze_coordinates *at,
                                                                    size_t count, uint8_t *pixels) {
    const float *u = at->u, *v = at->v;
    const float *dudx = at->dudx, *dvdx = at->dvdx, *dudy = at->dudy, *dvdy = at->dvdy;
    for (size_t i = 0; i < count; i++, pixels += self->pixel_bytes)
        graze_sample_pixel(&self->prepared, u[i], v[i], dudx[i], dvdx[i], dudy[i], dvdy[i], 0,
                           pixels);
}

__attribute__((noinline, unused)) static void library_sample_directions(const library_sampler *self,
                                                                        const graze_coordinates *at,
                                                                        size_t count,
                                                                        uint8_t *pixels) {
    for (size_t i = 0; i < count; i++, pixels += self->pixel_bytes) {
        const float direction[] = {at->u[i], at->v[i], at->w[i]};
        const float ddx[] = {at->dudx[i], at->dvdx[i], at->dwdx[i]};
        const float ddy[] = {at->dudy[i], at->dvdy[i], at->dwdy[i]};
        graze_sample_pixel_uvw(&self->prepared, direction, ddx, ddy, 0, pixels);
    }
}

/* Inlined for each kind of texture, so that a flat one's loop has no test for the other. */
__attribute__((always_inline)) static inline void sample_runs_of(const library_sampler *self,
                                                                 graze_coordinates part,
                                                                 size_t count, size_t batch,
                                                                 uint8_t *pixels, bool has_w) {
    for (; count > batch; count -= batch, pixels += batch * self->pixel_bytes) {
        graze_sample_run(&self->prepared, &part, batch, pixels);
        part.u += batch;
        part.v += batch;
        part.dudx += batch;
        part.dvdx += batch;
        part.dudy += batch;
        part.dvdy += batch;
        if (has_w) {
            part.w += batch;
            part.dwdx += batch;
            part.dwdy += batch;
        }
    }
    graze_sample_run(&self->prepared, &part, count, pixels);
}

static inline void library_sample_batches(const void *state, const graze_coordinates *at,
                                          size_t count, size_t batch, uint8_t *pixels) {
    if (batch == 1)
        (at->w ? library_sample_directions : library_sample_pixels)(state, at, count, pixels);
    else if (at->w)
        sample_runs_of(state, *at, count, batch, pixels, true);
    else
        sample_runs_of(state, *at, count, batch, pixels, false);
}

/* Inlined for each size of pixel, so that its copies are plain moves. */
__attribute__((always_inline)) static inline void
store_quad(const pixel_quad *quad, const uint8_t *texels, graze_pixels frame, size_t bytes) {
    uint8_t *top = (uint8_t *)frame.data + quad->first * bytes;
    if (quad->covered == WHOLE_QUAD) {
        memcpy(top, texels, 2 * bytes);
        memcpy(top + frame.stride, texels + 2 * bytes, 2 * bytes);
        return;
    }
    for (int i = 0; i < QUAD_PIXELS; i++)
        if (quad->covered >> i & 1)
            memcpy(top + i / 2 * frame.stride + i % 2 * bytes, texels + i * bytes, bytes);
}

/* A `batch` of 0 stands for graze_sample_quad. Only a cube map has `w`. */
__attribute__((always_inline)) static inline void
sample_quads_of_size(const library_sampler *self, quad_list list, const float *w, size_t batch,
                     graze_pixels frame, size_t bytes) {
    _Alignas(64) uint8_t texels[sizeof(float[MOST_QUADS_A_CALL][QUAD_PIXELS][4])];
    for (const pixel_quad *quad = list.quads; !batch && quad < list.quads + list.count; quad++) {
        graze_sample_quad(&self->prepared, quad->u, quad->v, NULL, texels);
        store_quad(quad, texels, frame, bytes);
    }
    for (size_t done = 0; batch && done < list.count; done += batch) {
        size_t count = list.count - done < batch ? list.count - done : batch;
        size_t first = QUAD_PIXELS * done;
        if (w)
            graze_sample_quads_uvw(&self->prepared, list.u + first, list.v + first, w + first, NULL,
                                   count, texels);
        else
            graze_sample_quads(&self->prepared, list.u + first, list.v + first, NULL, count,
                               texels);
        for (size_t i = 0; i < count; i++)
            store_quad(&list.quads[done + i], texels + i * QUAD_PIXELS * bytes, frame, bytes);
    }
}

__attribute__((always_inline)) static inline void
sample_quads_of_any_size(const library_sampler *self, quad_list list, const float *w, size_t batch,
                         graze_pixels frame) {
    if (self->pixel_bytes == 4)
        sample_quads_of_size(self, list, w, batch, frame, 4);
    else if (self->pixel_bytes == 1)
        sample_quads_of_size(self, list, w, batch, frame, 1);
    else if (self->pixel_bytes == 2)
        sample_quads_of_size(self, list, w, batch, frame, 2);
    else if (self->pixel_bytes == 8)
        sample_quads_of_size(self, list, w, batch, frame, 8);
    else
        sample_quads_of_size(self, list, w, batch, frame, 16);
}

static inline void library_sample_quad_batches(const void *state, quad_list list, size_t batch,
                                               graze_pixels frame) {
    sample_quads_of_any_size(state, list, NULL, batch, frame);
}

static inline void library_sample_cube_quads(const void *state, quad_list list, const float *w,
                                             size_t batch, graze_pixels frame) {
    sample_quads_of_any_size(state, list, w, batch, frame);
}

static inline void library_sample_quads(const void *state, const pixel_quad *quads, size_t count,
                                        graze_pixels frame) {
    library_sample_quad_batches(state, (quad_list){.quads = quads, .count = count}, 0, frame);
}

static inline const shader_calls *library_shader_calls(void) {
    static const shader_calls calls = {library_sample_batches, library_sample_quads};
    return &calls;
}

static inline uint32_t cube_flag_of(graze_pyramid kind) {
    return kind == GRAZE_PYRAMID_RIP ? 0 : GRAZE_PLUGIN_CUBE;
}

/* The pyramids on which a method has an entry: its own, and then the dense one if it reads that. */
static inline size_t pyramids_of(graze_method method, graze_pyramid kinds[2]) {
    const graze_method_info *info = graze_get_method_info(method);
    kinds[0] = info->pyramid;
    kinds[1] = GRAZE_PYRAMID_DENSE;
    return info->reads_dense ? 2 : 1;
}

/* The caller adds `create` and `destroy`. */
static inline graze_plugin_entry library_entry(graze_method method) {
    const graze_method_info *info = graze_get_method_info(method);
    return (graze_plugin_entry){.name = info->name,
                                .flags = LIBRARY_FLAGS | GRAZE_PLUGIN_LAYOUT |
                                         cube_flag_of(info->pyramid) |
                                         (info->takes_n ? GRAZE_PLUGIN_N : 0) |
                                         (info->anisotropic ? 0 : GRAZE_PLUGIN_ISOTROPIC),
                                .pyramid = info->pyramid,
                                .sample_frame = library_sample_frame};
}

#endif
