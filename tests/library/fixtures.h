/* Small textures and one-pixel samples, which are held to the same result on every back end. */
#ifndef GRAZE_TESTS_FIXTURES_H
#define GRAZE_TESTS_FIXTURES_H

#include "random.h"

#include <graze/graze.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TEST(name) static void name(__attribute__((unused)) void **state)
#define assert_ok(call) assert_int_equal(call, GRAZE_OK)
#define assert_near(found, expected, slack) check_near(found, expected, slack, __FILE__, __LINE__)

#define FOR_AVAILABLE_BACKENDS(backend)                                                            \
    for (graze_backend backend = GRAZE_BACKEND_GOLDEN; graze_backend_name(backend); (backend)++)   \
        if (graze_backend_available(backend))

static inline bool can_read(graze_method method, graze_pyramid kind) {
    const graze_method_info *info = graze_get_method_info(method);
    return info->pyramid == GRAZE_PYRAMID_NONE || info->pyramid == kind ||
           (info->reads_dense && kind == GRAZE_PYRAMID_DENSE);
}

void check_near(double found, double expected, double slack, const char *file, int line);

/* `values` has four codes a texel; the grey form has one, and is opaque. */
graze_texture *make_texture(graze_texture_desc desc, const int *values);
graze_texture *make_grey(graze_texture_desc desc, const int *values);
graze_texture *make_constant(graze_texture_desc desc, int value);
graze_texture *make_noise(graze_texture_desc desc, rng *random);
/* The same levels, under another descriptor's wrap modes and border. */
graze_texture *make_copy(const graze_texture *texture, graze_texture_desc desc);
int top_code(const graze_texture_desc *desc);
int code_at(const graze_texture *texture, const graze_texture_desc *desc, uint32_t level, int x,
            int y, int channel);

/* Derivatives are in level-0 texels. */
typedef struct pixel {
    float u, v, dx[2], dy[2], lod;
} pixel;

typedef struct rgba {
    int code[4];
} rgba;

rgba sample_at(const graze_texture *texture, const graze_texture_desc *desc, graze_sampler sampler,
               pixel at);

typedef struct linear_rgba {
    float value[4];
} linear_rgba;

linear_rgba floats_at(const graze_texture *texture, const graze_texture_desc *desc,
                      graze_sampler sampler, pixel at);
/* A pixel within `reach` of the texture's centre, with sides from a fraction of a texel to many. */
pixel random_pixel(rng *random, float reach);
graze_work work_at(const graze_texture *texture, const graze_texture_desc *desc,
                   graze_sampler sampler, pixel at);
uint64_t probes_at(const graze_texture *texture, const graze_texture_desc *desc,
                   graze_sampler sampler, pixel at);

/* sRGB's curves, and the wrap modes, in double precision. A border texel's index is -1. */
double to_linear(const graze_texture_desc *desc, int channel, double code);
double to_code(const graze_texture_desc *desc, int channel, double linear);
int wrapped(int index, int side, graze_wrap wrap);

#endif
