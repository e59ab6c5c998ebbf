#include "fixtures.h"

void check_near(double found, double expected, double slack, const char *file, int line) {
    if (fabs(found - expected) <= slack)
        return;
    print_error("%.6g is not within %g of %.6g\n", found, slack, expected);
    _fail(file, line);
}

static size_t code_count(const graze_texture_desc *desc) {
    return (size_t)4 * desc->width * desc->height;
}

int top_code(const graze_texture_desc *desc) {
    return desc->format == GRAZE_FORMAT_RGBA16 ? 65535 : 255;
}

graze_texture *make_texture(graze_texture_desc desc, const int *values) {
    uint16_t *codes = calloc(code_count(&desc), sizeof *codes);
    for (size_t i = 0; i < code_count(&desc); i++)
        if (desc.format == GRAZE_FORMAT_RGBA16)
            codes[i] = (uint16_t)values[i];
        else
            ((uint8_t *)codes)[i] = (uint8_t)values[i];
    graze_texture *texture;
    assert_ok(graze_texture_create(&desc, (graze_const_pixels){codes, 0}, NULL, &texture));
    free(codes);
    return texture;
}

static graze_texture *make_and_free(graze_texture_desc desc, int *values) {
    graze_texture *texture = make_texture(desc, values);
    free(values);
    return texture;
}

graze_texture *make_grey(graze_texture_desc desc, const int *values) {
    int *codes = calloc(code_count(&desc), sizeof *codes);
    for (size_t i = 0; i < code_count(&desc); i++)
        codes[i] = i % 4 == 3 ? top_code(&desc) : values[i / 4];
    return make_and_free(desc, codes);
}

graze_texture *make_constant(graze_texture_desc desc, int value) {
    int *codes = calloc(code_count(&desc), sizeof *codes);
    for (size_t i = 0; i < code_count(&desc); i++)
        codes[i] = value;
    return make_and_free(desc, codes);
}

graze_texture *make_noise(graze_texture_desc desc, rng *random) {
    int *codes = calloc(code_count(&desc), sizeof *codes);
    for (size_t i = 0; i < code_count(&desc); i++)
        codes[i] = (int)below(random, (uint32_t)top_code(&desc) + 1);
    return make_and_free(desc, codes);
}

graze_texture *make_copy(const graze_texture *texture, graze_texture_desc desc) {
    graze_layout layout;
    assert_ok(graze_get_layout(&desc, &layout));
    graze_const_pixels levels[GRAZE_MAX_LEVELS];
    for (uint32_t level = 0; level < layout.level_count; level++)
        assert_ok(graze_texture_get_level(texture, level, &levels[level]));
    graze_texture *copy;
    assert_ok(graze_texture_from_levels(&desc, levels, &copy));
    return copy;
}

static int read_code(const graze_texture_desc *desc, const void *codes, int index) {
    return desc->format == GRAZE_FORMAT_RGBA16 ? ((const uint16_t *)codes)[index]
                                               : ((const uint8_t *)codes)[index];
}

int code_at(const graze_texture *texture, const graze_texture_desc *desc, uint32_t level, int x,
            int y, int channel) {
    graze_const_pixels pixels;
    assert_ok(graze_texture_get_level(texture, level, &pixels));
    return read_code(desc, (const uint8_t *)pixels.data + y * pixels.stride, 4 * x + channel);
}

static graze_coordinates coordinates_of(const graze_texture_desc *desc, pixel *at) {
    for (int axis = 0; axis < 2; axis++) {
        at->dx[axis] /= (float)(axis ? desc->height : desc->width);
        at->dy[axis] /= (float)(axis ? desc->height : desc->width);
    }
    return (graze_coordinates){&at->u, &at->v,     at->dx,   at->dx + 1,
                               at->dy, at->dy + 1, &at->lod, {0}};
}

rgba sample_at(const graze_texture *texture, const graze_texture_desc *desc, graze_sampler sampler,
               pixel at) {
    /* A wide back end hands a few pixels down to a narrower one. This many fill a vector and most
     * of another on each. */
    enum { COPIES = 29 };
    graze_coordinates one = coordinates_of(desc, &at);
    const float *inputs[] = {one.u, one.v, one.dudx, one.dvdx, one.dudy, one.dvdy, one.lod};
    float copies[COUNT_OF(inputs)][COPIES];
    for (size_t i = 0; i < COUNT_OF(inputs) * COPIES; i++)
        copies[i / COPIES][i % COPIES] = *inputs[i / COPIES];
    graze_coordinates many = {copies[0], copies[1], copies[2], copies[3],
                              copies[4], copies[5], copies[6], {0}};
    graze_layout layout;
    assert_ok(graze_get_layout(desc, &layout));
    uint16_t first[4] = {0};
    assert_ok(graze_sample(texture, &sampler, &one, 1, first, NULL));
    FOR_AVAILABLE_BACKENDS (backend) {
        uint8_t again[COPIES * sizeof first] = {0};
        assert_ok(graze_sample(texture, &sampler, &many, COPIES, again,
                               &(graze_execution){.backend = backend}));
        for (size_t i = 0; i < COPIES; i++)
            assert_memory_equal(first, again + i * layout.texel_bytes, layout.texel_bytes);
    }
    rgba found;
    for (int channel = 0; channel < 4; channel++)
        found.code[channel] = read_code(desc, first, channel);
    return found;
}

linear_rgba floats_at(const graze_texture *texture, const graze_texture_desc *desc,
                      graze_sampler sampler, pixel at) {
    graze_coordinates one = coordinates_of(desc, &at);
    linear_rgba first = {0}, again;
    FOR_AVAILABLE_BACKENDS (backend) {
        graze_prepared prepared;
        assert_ok(graze_prepare(texture, &sampler, GRAZE_OUTPUT_FLOATS,
                                &(graze_execution){.backend = backend}, &prepared));
        graze_sample_run(&prepared, &one, 1, &again);
        if (backend == GRAZE_BACKEND_GOLDEN)
            first = again;
        assert_memory_equal(&first, &again, sizeof first);
    }
    return first;
}

pixel random_pixel(rng *random, float reach) {
    pixel at;
    at.u = 0.5f + between(random, -reach, reach);
    at.v = 0.5f + between(random, -reach, reach);
    at.lod = between(random, -2, 5);
    float size = exp2f(between(random, -2, 4));
    for (int axis = 0; axis < 2; axis++) {
        at.dx[axis] = between(random, -size, size);
        at.dy[axis] = between(random, -size, size);
    }
    return at;
}

graze_work work_at(const graze_texture *texture, const graze_texture_desc *desc,
                   graze_sampler sampler, pixel at) {
    graze_frame frame = {.width = 1, .height = 1, .coordinates = coordinates_of(desc, &at)};
    graze_work work;
    assert_ok(graze_count_work(texture, &sampler, &frame, &work));
    return work;
}

uint64_t probes_at(const graze_texture *texture, const graze_texture_desc *desc,
                   graze_sampler sampler, pixel at) {
    return work_at(texture, desc, sampler, at).probes;
}

double to_linear(const graze_texture_desc *desc, int channel, double code) {
    double unit = code / top_code(desc);
    if (desc->color == GRAZE_COLOR_LINEAR || channel == 3)
        return unit;
    return unit <= 0.04045 ? unit / 12.92 : pow((unit + 0.055) / 1.055, 2.4);
}

double to_code(const graze_texture_desc *desc, int channel, double linear) {
    linear = fmin(fmax(linear, 0), 1);
    if (desc->color == GRAZE_COLOR_SRGB && channel != 3)
        linear = linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
    return linear * top_code(desc);
}

int wrapped(int index, int side, graze_wrap wrap) {
    while (index < 0 || index >= side) {
        if (wrap == GRAZE_WRAP_BORDER)
            return -1;
        if (wrap == GRAZE_WRAP_CLAMP)
            index = index < 0 ? 0 : side - 1;
        else if (wrap == GRAZE_WRAP_MIRROR)
            index = index < 0 ? -1 - index : 2 * side - 1 - index;
        else
            index += index < 0 ? side : -side;
    }
    return index;
}
