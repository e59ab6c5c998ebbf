/* What some samplers need before a back end's route, or after it: a cube map's choice of faces,
 * unwrapping, and a swizzle. Other samplers never come here. */
#include "seams.h"

#include "golden/cube.h"

static void unwrap(const float *steps, int count, float *restrict out) {
    /* Past 2^23 a float has no fraction to keep, so the sum is rounded. */
    for (int i = 0; i < count; i++)
        out[i] = steps[i] - ((steps[i] + 0x1.8p23f) - 0x1.8p23f);
}

/* Whatever a call left out counts as 0. */
static const span *as_directions(const span *given, span *completed) {
    if (given->w)
        return given;
    *completed = *given;
    completed->w = completed->dwdx = completed->dwdy = graze_zeros;
    completed->lod = values_at(given->lod, 0);
    return completed;
}

ALWAYS_INLINE uint64_t project_span(const sampling *settings, const span *directions,
                                    face_span *storage, span *ready) {
    uint64_t straddlers = settings->routes.choose_faces(settings, directions, storage);
    *ready = span_of_faces(storage, directions->count, directions->lod, directions->plane_bytes);
    if (settings->reader > READ_PROBE)
        return straddlers;
    if (straddlers)
        graze_blend_seam_sides(settings, directions, straddlers, storage);
    return 0;
}

span graze_in_texture_space(const sampling *settings, const span *given, face_span *storage) {
    span ready = *given;
    if (settings->is_cube) {
        span completed;
        project_span(settings, as_directions(given, &completed), storage, &ready);
    }
    if (settings->unwraps_u && !given->plane) {
        unwrap(given->dudx, given->count, storage->dudx);
        unwrap(given->dudy, given->count, storage->dudy);
        ready.dudx = storage->dudx;
        ready.dudy = storage->dudy;
    }
    if (settings->unwraps_v && !given->plane) {
        unwrap(given->dvdx, given->count, storage->dvdx);
        unwrap(given->dvdy, given->count, storage->dvdy);
        ready.dvdx = storage->dvdx;
        ready.dvdy = storage->dvdy;
    }
    return ready;
}

/* `size` is a constant: the bytes of a channel. */
ALWAYS_INLINE void swizzle_as(size_t size, const uint8_t from[CHANNELS], int channels, uint32_t one,
                              ptrdiff_t step, ptrdiff_t between, int count, uint8_t *out) {
    uint32_t values[GRAZE_SWIZZLE_A + 1] = {[GRAZE_SWIZZLE_ONE] = one, [GRAZE_SWIZZLE_A] = one};
    for (; count > 0; count--, out += step) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            if (c < channels)
                memcpy(&values[GRAZE_SWIZZLE_R + c], out + c * between, size);
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            if (c < channels)
                memcpy(out + c * between, &values[from[c]], size);
    }
}

static int shift_of_byte(int channel) {
    return 8 * (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ALPHA - channel : channel);
}

/* In shifts and masks, which compilers vectorise. */
static void swizzle_rgba8(const uint8_t from[CHANNELS], int count, uint8_t *out) {
    int shifts[CHANNELS];
    uint32_t kept = 0, ones = 0;
    for (int c = 0; c < CHANNELS; c++) {
        shifts[c] = shift_of_byte(max_int(from[c] - GRAZE_SWIZZLE_R, 0));
        kept |= (from[c] >= GRAZE_SWIZZLE_R ? 0xffU : 0) << shift_of_byte(c);
        ones |= (from[c] == GRAZE_SWIZZLE_ONE ? 0xffU : 0) << shift_of_byte(c);
    }
    for (ptrdiff_t i = 0; i < count; i++) {
        uint32_t texel, moved = 0;
        memcpy(&texel, out + CHANNELS * i, sizeof texel);
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            moved |= (texel >> shifts[c] & 0xff) << shift_of_byte(c);
        moved = (moved & kept) | ones;
        memcpy(out + CHANNELS * i, &moved, sizeof moved);
    }
}

static void swizzle(const sampling *settings, const span *pixels, uint8_t *out) {
    const bool has_texels = settings->output == GRAZE_OUTPUT_TEXELS;
    const texel_kind kind = has_texels ? settings->texture->kind : RGBA32F;
    const int count = pixels->count * (pixels->of_quads ? QUAD_PIXELS : 1);
    const ptrdiff_t step = output_step(settings);
    uint8_t from[CHANNELS];
    memcpy(from, settings->swizzle, sizeof from);
    uint32_t one = UINT32_MAX;
    if (is_float(kind))
        write_float(kind, (uint8_t *)&one, 0, 0, 1);
    if (is_rgba8(kind))
        swizzle_rgba8(from, count, out);
    else if (TEXEL_KINDS[kind].channel_bytes == 1)
        swizzle_as(1, from, channel_count(kind), one, step, 1, count, out);
    else if (is_16bit(kind))
        swizzle_as(2, from, CHANNELS, one, step, 2, count, out);
    else
        swizzle_as(sizeof(float), from, channel_count(kind), one, step,
                   channel_step(settings, pixels->plane_bytes), count, out);
}

static void sample_ready(const sampling *settings, const span *pixels, uint8_t *out) {
    const routes *chosen = &settings->routes;
    if (pixels->plane || pixels->of_quads)
        chosen->any(settings, pixels, out);
    else if (pixels->count == 1 && channel_step(settings, pixels->plane_bytes) == sizeof(float))
        chosen->pixel(settings, *pixels->u, *pixels->v, *pixels->dudx, *pixels->dvdx, *pixels->dudy,
                      *pixels->dvdy, *pixels->lod, out,
                      pixels->w ? start_of_layer(settings, layer_of(settings, *pixels->w)) : 0);
    else
        route_for(chosen, pixels->count)(settings, pixels, out);
}

/* Not inlined, so that a swizzle alone takes no storage on the stack. */
__attribute__((noinline)) static void sample_cube(const sampling *settings, const span *given,
                                                  uint8_t *out) {
    face_span storage;
    span ready, completed;
    const span *directions = as_directions(given, &completed);
    const uint64_t straddlers = project_span(settings, directions, &storage, &ready);
    if (straddlers != UINT64_MAX >> (SPAN_PIXELS - given->count))
        sample_ready(settings, &ready, out);
    if (straddlers)
        graze_blend_seam_pixels(settings, directions, straddlers, &storage, out);
}

__attribute__((noinline)) static void sample_unwrapped(const sampling *settings, const span *given,
                                                       uint8_t *out) {
    face_span storage;
    const span ready = graze_in_texture_space(settings, given, &storage);
    sample_ready(settings, &ready, out);
}

static void sample_in_stages(const sampling *settings, const span *given, uint8_t *out) {
    if (settings->is_cube)
        sample_cube(settings, given, out);
    else if (settings->unwraps_u || settings->unwraps_v)
        sample_unwrapped(settings, given, out);
    else
        sample_ready(settings, given, out);
    if (settings->swizzle[0])
        swizzle(settings, given, out);
}

__attribute__((noinline)) static void
sample_direction_in_stages(const sampling *settings, const float at[AXES], const float ddx[AXES],
                           const float ddy[AXES], float lod, uint8_t *out) {
    sample_in_stages(settings,
                     &(span){1, false, at, at + 1, ddx, ddx + 1, ddy, ddy + 1, &lod, at + 2,
                             ddx + 2, ddy + 2, .plane_bytes = sizeof(float)},
                     out);
}

void graze_sample_direction(const sampling *settings, const float at[3], const float ddx[3],
                            const float ddy[3], float lod, uint8_t *out) {
    const direction ray = bounded_direction(
        (direction){{at[0], at[1], at[2]}, {ddx[0], ddx[1], ddx[2]}, {ddy[0], ddy[1], ddy[2]}});
    int face;
    const footprint pixel = own_footprint(&ray, &face);
    if (straddles_seam(settings, &pixel) || settings->swizzle[0])
        sample_direction_in_stages(settings, at, ddx, ddy, lod, out);
    else
        settings->routes.pixel(settings, pixel.centre.u, pixel.centre.v, pixel.dx.u, pixel.dx.v,
                               pixel.dy.u, pixel.dy.v, lod, out, start_of_layer(settings, face));
}

static void sample_pixel_in_stages(const sampling *settings, float u, float v, float dudx,
                                   float dvdx, float dudy, float dvdy, float lod, uint8_t *out,
                                   size_t layer_start) {
    const float w = (float)layer_from_start(settings, layer_start);
    sample_in_stages(settings,
                     &(span){1, false, &u, &v, &dudx, &dvdx, &dudy, &dvdy, &lod, &w, graze_zeros,
                             graze_zeros, .plane_bytes = sizeof(float)},
                     out);
}

/* Only a swizzle leaves quads their shared footprint. */
static void sample_quad_in_stages(const sampling *settings, const float u[QUAD_PIXELS],
                                  const float v[QUAD_PIXELS], const float *w, uint8_t *out) {
    settings->routes.quad(settings, u, v, w, out);
    swizzle(settings, &(span){QUAD_PIXELS, .plane_bytes = QUAD_PIXELS * sizeof(float)}, out);
}

const entries graze_staged_entries = {sample_in_stages, sample_in_stages, sample_quad_in_stages,
                                      sample_pixel_in_stages};
