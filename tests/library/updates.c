/* Updates, held to a texture that is made afresh from the same level 0. */
#include "fixtures.h"

#include <errno.h>

/* A texture, and the level 0 that it should have. */
typedef struct canvas {
    graze_texture_desc desc;
    float weights[GRAZE_MAX_WEIGHTS];
    graze_layout layout;
    ptrdiff_t stride;
    uint8_t *level0;
    graze_texture *texture;
} canvas;

static graze_texture *made_afresh(const canvas *model, graze_texel_layout layout) {
    graze_texture_desc desc = model->desc;
    float weights[GRAZE_MAX_WEIGHTS];
    desc.weights = memcpy(weights, model->weights, sizeof weights);
    desc.layout = layout;
    graze_texture *texture;
    assert_ok(graze_texture_create(&desc, (graze_const_pixels){model->level0, 0}, NULL, &texture));
    /* The caller's weights may change, or be gone, by the time of an update. */
    for (volatile float *weight = weights; weight < weights + GRAZE_MAX_WEIGHTS; weight++)
        *weight = NAN;
    return texture;
}

/* Noise, whose alpha under coverage is often a cut-out's, as that makes ties. */
static void paint(const canvas *model, rng *random, uint8_t *texels, size_t count) {
    size_t size = model->layout.texel_bytes;
    fill_random(random, texels, count * size);
    if (model->desc.alpha == GRAZE_ALPHA_INDEPENDENT || below(random, 3) == 0)
        return;
    uint32_t opaque = below(random, 9);
    for (size_t i = 1; i <= count; i++)
        memset(texels + i * size - size / 4, below(random, 8) < opaque ? 255 : 0, size / 4);
}

static void open_canvas(canvas *model, graze_texture_desc desc, rng *random) {
    *model = (canvas){.desc = desc};
    for (size_t i = 0; i < GRAZE_MAX_WEIGHTS; i++)
        model->weights[i] = between(random, i % 3 == 2 ? -0.3f : 0.3f, 1);
    model->desc.weights = model->weights;
    assert_ok(graze_get_layout(&model->desc, &model->layout));
    model->stride = (ptrdiff_t)desc.width * model->layout.texel_bytes;
    model->level0 = malloc((size_t)model->stride * desc.height);
    paint(model, random, model->level0, (size_t)desc.width * desc.height);
    model->texture = made_afresh(model, desc.layout);
}

static void close_canvas(canvas *model) {
    graze_texture_destroy(model->texture);
    free(model->level0);
}

typedef struct level {
    const uint8_t *data;
    ptrdiff_t stride;
    uint32_t width, height;
} level;

static level level_of(const canvas *model, const graze_texture *texture, uint32_t index) {
    graze_const_pixels pixels;
    assert_ok(graze_texture_get_level(texture, index, &pixels));
    level found = {pixels.data, pixels.stride, 0, 0};
    assert_ok(graze_get_level_size(&model->desc, index, &found.width, &found.height));
    return found;
}

/* Probes every corner between the level's texels, which reads its apron and any decoded copy. */
static void *probe_level(const canvas *model, const graze_texture *texture, uint32_t index,
                         size_t *bytes) {
    enum { U, V, DUDX, DVDY, ZERO, LOD, INPUTS };
    level extent = level_of(model, texture, index);
    size_t columns = (size_t)extent.width + 1, count = columns * ((size_t)extent.height + 1);
    *bytes = count * model->layout.texel_bytes;
    void *pixels = malloc(*bytes);
    float *inputs = calloc(INPUTS * count, sizeof *inputs);
    for (size_t i = 0; i < count; i++) {
        /* Each edge is approached from within, so that a repeat does not skip the far apron. */
        size_t column = i % columns, row = i / columns;
        inputs[U * count + i] = ((float)column + (column ? -0.2f : 0.2f)) / (float)extent.width;
        inputs[V * count + i] = ((float)row + (row ? -0.2f : 0.2f)) / (float)extent.height;
        inputs[LOD * count + i] = (float)index;
        uint32_t halvings_v = index / model->layout.levels_u;
        inputs[DUDX * count + i] =
            ldexpf(1.1f, (int)(index % model->layout.levels_u)) / (float)model->desc.width;
        inputs[DVDY * count + i] = ldexpf(1.1f, (int)halvings_v) / (float)model->desc.height;
    }
    const float *zero = inputs + ZERO * count;
    graze_coordinates at = {inputs + U * count,
                            inputs + V * count,
                            inputs + DUDX * count,
                            zero,
                            zero,
                            inputs + DVDY * count,
                            inputs + LOD * count,
                            {0}};
    const graze_sampler samplers[] = {
        [GRAZE_PYRAMID_MIP] = {.method = GRAZE_METHOD_TRILINEAR,
                               .level_rule = GRAZE_LEVEL_EXPLICIT},
        [GRAZE_PYRAMID_RIP] = {.method = GRAZE_METHOD_RIPMAP},
        [GRAZE_PYRAMID_NONE] = {.method = GRAZE_METHOD_BILINEAR},
        [GRAZE_PYRAMID_DENSE] = {.n = 1, .level_rule = GRAZE_LEVEL_EXPLICIT}};
    assert_ok(graze_sample(texture, &samplers[model->desc.pyramid], &at, count, pixels, NULL));
    free(inputs);
    return pixels;
}

/* Returns what differs from a compact texture that is made afresh, or NULL. */
static const char *difference(const canvas *model) {
    graze_texture *fresh = made_afresh(model, GRAZE_LAYOUT_COMPACT);
    const char *found = NULL;
    for (uint32_t index = 0; index < model->layout.level_count && !found; index++) {
        level ours = level_of(model, model->texture, index), theirs = level_of(model, fresh, index);
        for (ptrdiff_t y = 0; y < ours.height; y++)
            if (memcmp(ours.data + y * ours.stride, theirs.data + y * theirs.stride,
                       (size_t)ours.width * model->layout.texel_bytes) != 0)
                found = "texels";
        size_t bytes;
        void *probes = probe_level(model, model->texture, index, &bytes);
        void *expected = probe_level(model, fresh, index, &bytes);
        if (!found && memcmp(probes, expected, bytes) != 0)
            found = "samples";
        free(probes);
        free(expected);
    }
    graze_texture_destroy(fresh);
    return found;
}

static uint8_t *texel_in(const canvas *model, uint32_t x, uint32_t y) {
    return model->level0 + y * model->stride + (size_t)x * model->layout.texel_bytes;
}

static graze_rect whole_of(const canvas *model) {
    return (graze_rect){0, 0, model->desc.width, model->desc.height};
}

/* From a buffer with no spare byte, so that a sanitizer sees any read outside it. */
static void repaint(canvas *model, const graze_rect *rect, const graze_execution *execution,
                    rng *random) {
    graze_rect area = rect ? *rect : whole_of(model);
    size_t row_bytes = (size_t)area.width * model->layout.texel_bytes;
    size_t padding = below(random, 2) * below(random, 9);
    size_t span = (area.height - 1) * (row_bytes + padding);
    uint8_t *buffer = malloc(span + row_bytes);
    bool is_upside_down = below(random, 2);
    uint8_t *top = is_upside_down ? buffer + span : buffer;
    ptrdiff_t stride = (ptrdiff_t)(row_bytes + padding) * (is_upside_down ? -1 : 1);
    for (uint32_t y = 0; y < area.height; y++) {
        paint(model, random, top + y * stride, area.width);
        memcpy(texel_in(model, area.x, area.y + y), top + y * stride, row_bytes);
    }
    graze_const_pixels pixels = {top, stride == (ptrdiff_t)row_bytes ? 0 : stride};
    assert_ok(graze_texture_update(model->texture, rect, pixels, execution));
    free(buffer);
}

static uint32_t random_side(rng *random, uint32_t longest) {
    uint32_t side = 1 + below(random, below(random, 4) ? longest : 4);
    return below(random, 3) ? side : 1U << (31 - __builtin_clz(side));
}

static graze_texture_desc random_desc(rng *random) {
    const uint32_t longest[][2] = {{40, 40}, {90, 90}, {300, 12}, {12, 300}, {2300, 4}};
    const uint32_t *limits = longest[below(random, COUNT_OF(longest))];
    graze_texture_desc desc = {.width = random_side(random, limits[0])};
    desc.height = random_side(random, limits[1]);
    desc.pyramid = below(random, 2) ? GRAZE_PYRAMID_MIP : below(random, 3);
    if (below(random, 4) == 0)
        desc.pyramid = GRAZE_PYRAMID_DENSE;
    desc.wrap_u = below(random, 3) ? below(random, 4) : GRAZE_WRAP_REPEAT;
    desc.wrap_v = below(random, 3) ? below(random, 4) : GRAZE_WRAP_REPEAT;
    for (int channel = 0; channel < 4; channel++)
        desc.border[channel] = (uint16_t)below(random, 256);
    desc.kernel = below(random, 3) ? below(random, GRAZE_KERNEL_CUSTOM + 1) : GRAZE_KERNEL_BOX;
    desc.weight_count = 1 + below(random, GRAZE_MAX_WEIGHTS);
    desc.rounding = below(random, 2);
    if (desc.pyramid == GRAZE_PYRAMID_DENSE) {
        desc.kernel = GRAZE_KERNEL_BOX;
        desc.rounding = below(random, 6) == 0;
    }
    desc.alpha_cutoff = between(random, 0, 1);
    desc.layout = below(random, 2);
    graze_texture_desc kind = {.width = 1, .height = 1};
    do {
        desc.format = kind.format = below(random, 3) ? below(random, GRAZE_FORMAT_R32F + 1) : 0;
        desc.color = kind.color = below(random, 5) ? below(random, 2) : GRAZE_COLOR_NORMAL;
        desc.alpha = kind.alpha =
            below(random, 2) ? below(random, GRAZE_ALPHA_PREMULTIPLIED_COVERAGE + 1) : 0;
    } while (graze_get_layout(&kind, &(graze_layout){0}) != GRAZE_OK);
    return desc;
}

/* Often short, and often at or near an edge. */
static void random_range(rng *random, uint32_t side, uint32_t *first, uint32_t *count) {
    *count = 1 + below(random, below(random, 2) && side > 4 ? 4 : side);
    uint32_t room = side - *count;
    uint32_t offset = below(random, 1 + (below(random, 2) && room > 3 ? 3 : room));
    *first = below(random, 2) ? offset : room - offset;
}

static graze_rect random_rect(const canvas *model, rng *random) {
    graze_rect rect;
    random_range(random, model->desc.width, &rect.x, &rect.width);
    random_range(random, model->desc.height, &rect.y, &rect.height);
    return rect;
}

/* A small cache makes a small texture take bands and threads. */
static graze_execution random_execution(rng *random) {
    graze_execution execution = {.threads = below(random, 8) ? 1 : 2 + below(random, 2)};
    execution.cache_bytes = below(random, 3) ? 64U << below(random, 9) : 0;
    do
        execution.backend = below(random, GRAZE_BACKEND_PORTABLE + 1);
    while (!graze_backend_available(execution.backend));
    return execution;
}

TEST(updates_give_the_bits_of_a_whole_build) {
    const char *asked = getenv("GRAZE_UPDATE_ROUNDS");
    for (long seed = 0, rounds = asked ? strtol(asked, NULL, 10) : 1800; seed < rounds; seed++) {
        rng random = {(uint64_t)seed};
        canvas model;
        open_canvas(&model, random_desc(&random), &random);
        for (int update = 0; update < 2; update++) {
            graze_rect rect = random_rect(&model, &random);
            graze_execution execution = random_execution(&random);
            repaint(&model, below(&random, 6) ? &rect : NULL, &execution, &random);
            const char *differing = difference(&model);
            if (differing)
                fail_msg("seed %ld, update %d: the %s differ", seed, update, differing);
        }
        close_canvas(&model);
    }
}

TEST(the_longest_sides_update) {
    rng random = {1};
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t side = GRAZE_MAX_SIDE - i % 2;
        graze_texture_desc desc = {.width = i < 2 ? side : 1, .height = i < 2 ? 1 : side};
        canvas model;
        open_canvas(&model, desc, &random);
        repaint(&model, &(graze_rect){desc.width - 1, desc.height - 1, 1, 1}, NULL, &random);
        assert_null(difference(&model));
        repaint(&model, NULL, NULL, &random);
        assert_null(difference(&model));
        close_canvas(&model);
    }
}

TEST(a_texture_scrolls_within_itself) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        rng random = {seed};
        canvas model;
        open_canvas(&model, random_desc(&random), &random);
        graze_rect to = random_rect(&model, &random);
        /* One in four is where it was, as after drawing into the level. */
        bool moves = below(&random, 4);
        uint32_t x = moves ? below(&random, model.desc.width - to.width + 1) : to.x;
        uint32_t y = moves ? below(&random, model.desc.height - to.height + 1) : to.y;
        size_t size = model.layout.texel_bytes, row_bytes = to.width * size;
        level own = level_of(&model, model.texture, 0);
        uint8_t *from = (uint8_t *)own.data + y * own.stride + x * size;
        for (uint32_t row = 0; row < to.height; row++) {
            if (!moves)
                paint(&model, &random, from + row * own.stride, to.width);
            memcpy(texel_in(&model, to.x, to.y + row), from + row * own.stride, row_bytes);
        }
        graze_execution execution = random_execution(&random);
        assert_ok(graze_texture_update(model.texture, &to, (graze_const_pixels){from, own.stride},
                                       &execution));
        assert_null(difference(&model));
        close_canvas(&model);
    }
}

TEST(a_smaller_level_can_be_the_source) {
    rng random = {2};
    canvas model;
    open_canvas(&model, (graze_texture_desc){.width = 64, .height = 64}, &random);
    level half = level_of(&model, model.texture, 1);
    for (uint32_t y = 0; y < 32; y++)
        memcpy(texel_in(&model, 32, 32 + y), half.data + y * half.stride, (size_t)4 * 32);
    assert_ok(graze_texture_update(model.texture, &(graze_rect){32, 32, 32, 32},
                                   (graze_const_pixels){half.data, half.stride},
                                   &(graze_execution){.cache_bytes = 4096}));
    assert_null(difference(&model));
    close_canvas(&model);
}

TEST(refused_and_empty_updates_change_nothing) {
    rng random = {3};
    canvas model;
    open_canvas(&model, (graze_texture_desc){.width = 16, .height = 8}, &random);
    static const uint8_t blank[4 * 17 * 9];
    level own = level_of(&model, model.texture, 0);
    const struct {
        graze_rect rect;
        graze_const_pixels pixels;
        graze_status status;
    } cases[] = {
        {{3, 3, 0, 2}, {blank, 0}, GRAZE_OK},
        {{16, 8, 0, 0}, {NULL, 0}, GRAZE_OK},
        {{17, 0, 0, 0}, {blank, 0}, GRAZE_ERROR_RECT},
        {{1, 0, 16, 8}, {blank, 0}, GRAZE_ERROR_RECT},
        {{0, 8, 1, 1}, {blank, 0}, GRAZE_ERROR_RECT},
        {{UINT32_MAX, 0, 2, 1}, {blank, 0}, GRAZE_ERROR_RECT},
        {{0, 2, 1, UINT32_MAX}, {blank, 0}, GRAZE_ERROR_RECT},
        {{0, 0, 4, 4}, {NULL, 0}, GRAZE_ERROR_NULL},
        {{0, 0, 4, 4}, {blank, 15}, GRAZE_ERROR_STRIDE},
        {{0, 0, 16, 8}, {own.data + 7 * own.stride, -own.stride}, GRAZE_ERROR_RECT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(graze_texture_update(model.texture, &cases[i].rect, cases[i].pixels, NULL),
                         cases[i].status);
    graze_const_pixels pixels = {blank, 0};
    assert_int_equal(graze_texture_update(NULL, NULL, pixels, NULL), GRAZE_ERROR_NULL);
    assert_int_equal(
        graze_texture_update(model.texture, NULL, pixels, &(graze_execution){.backend = 99}),
        GRAZE_ERROR_BACKEND);
    assert_null(difference(&model));
    assert_string_not_equal(graze_status_text(GRAZE_ERROR_RECT), graze_status_text(99));

    assert_ok(graze_texture_drop_levels(model.texture, 1));
    assert_int_equal(graze_texture_update(model.texture, NULL, pixels, NULL), GRAZE_ERROR_LEVEL);
    close_canvas(&model);
}

/* Level 0 is black and the others are white, so whatever is rebuilt in level 1 turns black. */
TEST(your_own_levels_keep_the_texels_that_are_not_above) {
    static uint8_t black[4 * 64 * 64], white[sizeof black];
    memset(white, 255, sizeof white);
    graze_const_pixels levels[7];
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        levels[i] = (graze_const_pixels){i ? white : black, 0};
    /* Texels 20 to 22 lie under 10 and 11, and under 9 too where a side is odd. */
    const struct {
        uint32_t side;
        graze_kernel kernel;
        int first, last;
    } cases[] = {{64, GRAZE_KERNEL_BOX, 10, 11},
                 {63, GRAZE_KERNEL_BOX, 9, 11},
                 {64, GRAZE_KERNEL_LANCZOS, 7, 13}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (graze_backend backend = GRAZE_BACKEND_GOLDEN; graze_backend_name(backend); backend++) {
            if (!graze_backend_available(backend))
                continue;
            graze_texture_desc desc = {
                .width = cases[i].side, .height = cases[i].side, .kernel = cases[i].kernel};
            graze_texture *texture;
            assert_ok(graze_texture_from_levels(&desc, levels, &texture));
            assert_ok(graze_texture_update(texture, &(graze_rect){20, 20, 3, 3}, levels[0],
                                           &(graze_execution){.backend = backend}));
            for (int y = 0; y < 31; y++)
                for (int x = 0; x < 31; x++) {
                    bool is_above = x >= cases[i].first && x <= cases[i].last &&
                                    y >= cases[i].first && y <= cases[i].last;
                    assert_int_equal(code_at(texture, &desc, 1, x, y, 0), is_above ? 0 : 255);
                }
            assert_int_equal(code_at(texture, &desc, 2, 14, 14, 0), 255);
            graze_texture_destroy(texture);
        }
}

static long allocations;

static void count_allocation(void) {
    __atomic_fetch_add(&allocations, 1, __ATOMIC_RELAXED);
}

/* These are the names that ASan and glibc give. */
// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
#if defined(__SANITIZE_ADDRESS__)
#define COUNTS_ALLOCATIONS true
void __sanitizer_malloc_hook(const volatile void *block, size_t bytes);
void __sanitizer_malloc_hook(const volatile void *block, size_t bytes) {
    (void)block;
    (void)bytes;
    count_allocation();
}
#elif defined(__GLIBC__)
#define COUNTS_ALLOCATIONS true
#define COUNTED(name, parameters, arguments)                                                       \
    void *__libc_##name parameters;                                                                \
    void *name parameters;                                                                         \
    void *name parameters {                                                                        \
        count_allocation();                                                                        \
        return __libc_##name arguments;                                                            \
    }
COUNTED(malloc, (size_t bytes), (bytes))
COUNTED(calloc, (size_t count, size_t bytes), (count, bytes))
COUNTED(realloc, (void *block, size_t bytes), (block, bytes))
COUNTED(memalign, (size_t alignment, size_t bytes), (alignment, bytes))

void *aligned_alloc(size_t alignment, size_t bytes) {
    return memalign(alignment, bytes);
}

int posix_memalign(void **block, size_t alignment, size_t bytes) {
    *block = memalign(alignment, bytes);
    return *block ? 0 : ENOMEM;
}
#else
#define COUNTS_ALLOCATIONS false
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

static long allocations_so_far(void) {
    return __atomic_load_n(&allocations, __ATOMIC_RELAXED);
}

TEST(updates_allocate_nothing) {
    if (!COUNTS_ALLOCATIONS)
        skip();
    for (uint64_t seed = 0; seed < 200; seed++) {
        rng random = {seed};
        canvas model;
        open_canvas(&model, random_desc(&random), &random);
        /* The count does see inside the library. */
        long before = allocations_so_far();
        graze_texture_destroy(made_afresh(&model, GRAZE_LAYOUT_COMPACT));
        assert_true(allocations_so_far() > before);

        graze_rect rect = random_rect(&model, &random);
        graze_execution execution = random_execution(&random);
        graze_const_pixels pixels = {model.level0, model.stride};
        /* OpenMP's runtime starts its threads on their first use, so they get a round for that. */
        for (int round = 0; round < (execution.threads > 1 ? 2 : 1); round++) {
            before = allocations_so_far();
            assert_ok(graze_texture_update(model.texture, &rect, pixels, &execution));
            assert_ok(graze_texture_update(model.texture, NULL, pixels, &execution));
        }
        assert_int_equal(allocations_so_far(), before);
        close_canvas(&model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(updates_give_the_bits_of_a_whole_build),
        cmocka_unit_test(the_longest_sides_update),
        cmocka_unit_test(a_texture_scrolls_within_itself),
        cmocka_unit_test(a_smaller_level_can_be_the_source),
        cmocka_unit_test(refused_and_empty_updates_change_nothing),
        cmocka_unit_test(your_own_levels_keep_the_texels_that_are_not_above),
        cmocka_unit_test(updates_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
