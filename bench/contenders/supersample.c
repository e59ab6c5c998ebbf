/* An 8x8 grid of bilinear probes over each pixel: what brute force buys. */
#include "filters.h"
#include "image/transfer.h"

enum { SIDE = 8, SAMPLES = SIDE * SIDE };

/* A direction has no slopes, and moves along its derivatives. */
static void place_samples(const uv_buffer *uvs, size_t pixel, float u[SAMPLES], float v[SAMPLES],
                          float w[SAMPLES]) {
    float at[AT_COUNT];
    for (int k = 0; k < AT_COUNT; k++)
        at[k] = uvs->at[k][pixel];
    for (int i = 0; i < SAMPLES; i++) {
        int row = i / SIDE;
        float s = ((float)(i % SIDE) + 0.5f) / SIDE - 0.5f;
        float t = ((float)row + 0.5f) / SIDE - 0.5f;
        float per_w = 1 / (1 + at[AT_SLOPE_X] * s + at[AT_SLOPE_Y] * t);
        u[i] = at[AT_U] + (at[AT_DUDX] * s + at[AT_DUDY] * t) * per_w;
        v[i] = at[AT_V] + (at[AT_DVDX] * s + at[AT_DVDY] * t) * per_w;
        if (uvs->w)
            w[i] = uvs->w[pixel] + (uvs->dwdx[pixel] * s + uvs->dwdy[pixel] * t);
    }
}

static void write_float_mean(const image *samples, image *canvas, size_t pixel) {
    for (int c = 0; c < channel_count(samples->format); c++) {
        double sum = 0;
        for (size_t i = 0; i < SAMPLES; i++)
            sum += get_unit(samples, i, c);
        set_unit(canvas, pixel, c, sum / SAMPLES);
    }
}

/* Inlined for the commonest formats, so that finding a channel takes no time. */
__attribute__((always_inline)) static inline void
write_integer_mean(graze_format format, uint8_t *texels, const double *linear, graze_color color,
                   uint8_t *pixel) {
    const image samples = image_view(SAMPLES, 1, format, texels);
    image mean = image_view(1, 1, format, pixel);
    uint32_t sums[4] = {0};
    for (size_t i = 0; i < SAMPLES; i++)
        for (int c = 0; c < 4; c++)
            sums[c] += get_code(&samples, i, c);
    for (int c = 0; c < 4; c++)
        set_code(&mean, 0, c, (sums[c] + SAMPLES / 2) / SAMPLES);
    for (int c = 0; c < colour_count(format) && color == GRAZE_COLOR_SRGB; c++) {
        double sum = 0;
        for (size_t i = 0; i < SAMPLES; i++)
            sum += linear[get_code(&samples, i, c)];
        set_code(
            &mean, 0, c,
            (unsigned)(encode_linear(sum / SAMPLES, color) * largest_code(format) / 255 + 0.5));
    }
}

static void write_mean(const image *samples, const double *linear, graze_color color, image *canvas,
                       size_t pixel) {
    uint8_t *target = pixels_at(canvas, (uint32_t)pixel, 0).data;
    if (samples->format == GRAZE_FORMAT_RGBA8)
        write_integer_mean(GRAZE_FORMAT_RGBA8, samples->pixels, linear, color, target);
    else if (samples->format == GRAZE_FORMAT_RGBA16)
        write_integer_mean(GRAZE_FORMAT_RGBA16, samples->pixels, linear, color, target);
    else if (is_float(samples->format))
        write_float_mean(samples, canvas, pixel);
    else
        write_integer_mean(samples->format, samples->pixels, linear, color, target);
}

typedef struct supersampler {
    library_sampler bilinear;
    const uv_buffer *uvs;
    const graze_texture_desc *desc;
    double *linear;
} supersampler;

static const char *create(const graze_plugin_job *job, void **state) {
    supersampler *self = *state = g_new(supersampler, 1);
    *self = (supersampler){library_sampler_for(job), whole_job(job)->uvs, job->texture,
                           linear_table(job->texture->format, job->texture->color)};
    return NULL;
}

static void destroy(void *state) {
    g_free(((supersampler *)state)->linear);
    g_free(state);
}

static const char *sample(void *state, const graze_coordinates *at, size_t count, void *pixels) {
    const supersampler *self = state;
    /* `at` lacks the slopes of the projective map, which stand beside it in the buffer. */
    size_t first = (size_t)(at->u - self->uvs->at[AT_U]);
    float u[SAMPLES], v[SAMPLES], w[SAMPLES];
    const graze_coordinates probes = {.u = u, .v = v, .w = at->w ? w : NULL};
    uint32_t texels[4 * SAMPLES];
    const image samples = image_view(SAMPLES, 1, self->desc->format, (uint8_t *)texels);
    image means = image_view((uint32_t)count, 1, self->desc->format, pixels);
    for (size_t i = 0; i < count; i++) {
        place_samples(self->uvs, first + i, u, v, w);
        const char *failure = library_sample(state, &probes, SAMPLES, texels);
        if (failure)
            return failure;
        write_mean(&samples, self->linear, self->desc->color, &means, i);
    }
    return NULL;
}

static const char *count_work(void *state, const graze_frame *frame, graze_work *work) {
    const char *failure = count_library_work(state, frame, work);
    work->probes *= SAMPLES;
    work->texels *= SAMPLES;
    return failure;
}

void add_supersampling(GArray *contenders) {
    bench_contender contender = filter_contender(GRAZE_METHOD_BILINEAR);
    contender.entry = (graze_plugin_entry){.name = "supersample",
                                           .flags = LIBRARY_FLAGS | GRAZE_PLUGIN_CUBE,
                                           .pyramid = GRAZE_PYRAMID_NONE,
                                           .create = create,
                                           .destroy = destroy,
                                           .sample = sample};
    contender.family = "aniso";
    contender.traits |= IS_YARDSTICK | HAS_SLOW_GOLDEN;
    contender.count_work = count_work;
    g_array_append_val(contenders, contender);
}
