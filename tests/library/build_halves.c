/* The linear box where sides halve exactly, whether its rows are stored or streamed. */
#include "fixtures.h"

enum { LINE = 64, GUARD = 0xa5 };

/* A level's rows, in memory of their own, with guard bytes wherever there are no texels. */
typedef struct placed_level {
    uint8_t *memory;
    size_t bytes, row_bytes;
    uint32_t width, height;
    graze_pixels rows;
} placed_level;

static size_t code_bytes(const graze_texture_desc *desc) {
    return desc->format == GRAZE_FORMAT_RGBA16 ? 2 : 1;
}

/* Its start and its padding are multiples of `unit`, and it may be upside down. */
static placed_level place_level(rng *random, const graze_texture_desc *desc, uint32_t index,
                                size_t unit) {
    placed_level level;
    assert_ok(graze_get_level_size(desc, index, &level.width, &level.height));
    level.row_bytes = 4 * code_bytes(desc) * level.width;
    size_t stride = level.row_bytes + unit * below(random, 3);
    size_t lead = LINE + unit * below(random, (uint32_t)(LINE / unit));
    level.bytes = (lead + stride * level.height + LINE) / LINE * LINE + LINE;
    level.memory = aligned_alloc(LINE, level.bytes);
    memset(level.memory, GUARD, level.bytes);
    level.rows =
        below(random, 4)
            ? (graze_pixels){level.memory + lead, (ptrdiff_t)stride}
            : (graze_pixels){level.memory + lead + stride * (level.height - 1), -(ptrdiff_t)stride};
    return level;
}

static uint8_t *row_in(const placed_level *level, uint32_t y) {
    return (uint8_t *)level->rows.data + (ptrdiff_t)y * level->rows.stride;
}

static uint32_t code_in(const graze_texture_desc *desc, const uint8_t *row, size_t index) {
    uint16_t wide;
    if (code_bytes(desc) == 1)
        return row[index];
    memcpy(&wide, row + 2 * index, sizeof wide);
    return wide;
}

static size_t count_wrong_means(const graze_texture_desc *desc, const placed_level *source,
                                const placed_level *target) {
    uint32_t across = source->width / target->width, down = source->height / target->height;
    size_t wrong = 0;
    for (uint32_t y = 0; y < target->height; y++)
        for (size_t i = 0; i < (size_t)4 * target->width; i++) {
            double mean = 0;
            for (uint32_t row = 0; row < down; row++)
                for (uint32_t column = 0; column < across; column++)
                    mean += code_in(desc, row_in(source, y * down + row),
                                    (i / 4 * across + column) * 4 + i % 4);
            mean /= across * down;
            wrong += code_in(desc, row_in(target, y), i) !=
                     (desc->rounding == GRAZE_ROUNDING_FLOOR ? floor(mean) : nearbyint(mean));
        }
    return wrong;
}

/* It wipes the level. */
static void check_guards(const placed_level *level) {
    for (uint32_t y = 0; y < level->height; y++)
        memset(row_in(level, y), GUARD, level->row_bytes);
    assert_true(level->memory[0] == GUARD &&
                memcmp(level->memory, level->memory + 1, level->bytes - 1) == 0);
}

static void fill_level(rng *random, const placed_level *level) {
    uint32_t style = below(random, 4);
    for (uint32_t y = 0; y < level->height; y++) {
        uint8_t *row = row_in(level, y);
        fill_random(random, row, level->row_bytes);
        for (size_t i = 0; style == 0 && i < level->row_bytes; i++)
            row[i] = row[i] & 3 ? 255 : 0;
    }
}

static void check_build(rng *random, const graze_texture_desc *desc, graze_execution execution,
                        size_t unit) {
    graze_layout layout;
    assert_ok(graze_get_layout(desc, &layout));
    const uint32_t count = layout.level_count;
    placed_level levels[GRAZE_MAX_LEVELS];
    levels[0] = place_level(random, desc, 0, unit);
    graze_pixels targets[GRAZE_MAX_LEVELS], golden[GRAZE_MAX_LEVELS];
    for (uint32_t i = 1; i < count; i++) {
        levels[i] = place_level(random, desc, i, unit);
        targets[i] = levels[i].rows;
        golden[i] = (graze_pixels){malloc(levels[i].row_bytes * levels[i].height), 0};
    }
    fill_level(random, &levels[0]);
    graze_const_pixels level0 = {levels[0].rows.data, levels[0].rows.stride};
    assert_ok(graze_build(desc, level0, targets, &execution));
    assert_ok(
        graze_build(desc, level0, golden, &(graze_execution){.backend = GRAZE_BACKEND_GOLDEN}));
    for (uint32_t i = 1; i < count; i++) {
        const placed_level *made = &levels[i];
        bool halves_v = desc->pyramid == GRAZE_PYRAMID_RIP && i >= layout.levels_u;
        const placed_level *source = made - (halves_v ? layout.levels_u : 1);
        if (source->width % made->width == 0 && source->width <= 2 * made->width &&
            source->height % made->height == 0 && source->height <= 2 * made->height)
            assert_int_equal(count_wrong_means(desc, source, made), 0);
        for (uint32_t y = 0; y < made->height; y++)
            assert_true(memcmp(row_in(made, y), (uint8_t *)golden[i].data + y * made->row_bytes,
                               made->row_bytes) == 0);
        free(golden[i].data);
    }
    for (uint32_t i = 0; i < count; i++) {
        check_guards(&levels[i]);
        free(levels[i].memory);
    }
}

TEST(every_level_is_the_exact_mean_of_its_source) {
    static const uint32_t WIDTHS[] = {2, 22, 32, 64, 96, 192, 256, 320, 1024};
    static const uint32_t HEIGHTS[] = {1, 2, 4, 8, 12, 16, 20, 48, 64, 128};
    static const size_t UNITS[] = {LINE, LINE, 4, 1};
    rng random = {4};
    for (uint32_t round = 0; round < 8 * COUNT_OF(UNITS) * 5; round++)
        for (graze_backend backend = GRAZE_BACKEND_GOLDEN + 1; graze_backend_name(backend);
             backend++) {
            graze_texture_desc desc = {
                .format = round % 2, .rounding = round / 2 % 2, .pyramid = round / 4 % 2};
            desc.width = WIDTHS[below(&random, COUNT_OF(WIDTHS))];
            desc.height = HEIGHTS[below(&random, COUNT_OF(HEIGHTS))];
            /* With a tiny cache, small textures are streamed and shared out as large ones are. */
            graze_execution execution = {.backend = backend,
                                         .cache_bytes = below(&random, 5) ? 16 : 0};
            execution.threads = below(&random, 4) ? 1 : 3;
            if (graze_backend_available(backend))
                check_build(&random, &desc, execution, UNITS[round / 8 % COUNT_OF(UNITS)]);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_is_the_exact_mean_of_its_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
