/* Arrays and short chains, held to plain textures; and every way to make or change a texture of
 * layers, in any memory, held to creating it. */
#include "any_format.h"

enum { LAYERS = GRAZE_CUBE_FACES, MOST_SIDE = 70, PIXELS = 76 };

static uint8_t source[LAYERS * MOST_SIDE * MOST_SIDE * 8];

static graze_texture_desc random_desc(rng *random, bool is_cube) {
    static const graze_texture_desc KINDS[] = {
        {.format = GRAZE_FORMAT_RGBA8},
        {.color = GRAZE_COLOR_SRGB},
        {.color = GRAZE_COLOR_SRGB, .layout = GRAZE_LAYOUT_FAST},
        {.source_format = GRAZE_SOURCE_RGB565},
        {.format = GRAZE_FORMAT_R8},
        {.format = GRAZE_FORMAT_RGBA16F}};
    graze_texture_desc desc = KINDS[below(random, COUNT_OF(KINDS))];
    desc.width = below(random, 2) ? 4 + below(random, MOST_SIDE - 4) : 4U << below(random, 5);
    desc.height = is_cube ? desc.width : 1 + below(random, MOST_SIDE);
    desc.is_cube = is_cube;
    desc.layer_count = LAYERS;
    desc.pyramid = below(random, 5) ? GRAZE_PYRAMID_MIP : GRAZE_PYRAMID_DENSE;
    desc.kernel = desc.pyramid || below(random, 2) ? 0 : below(random, GRAZE_KERNEL_CUSTOM);
    desc.alpha = below(random, 3) ? 0 : below(random, GRAZE_ALPHA_PREMULTIPLIED);
    desc.wrap_u = below(random, 4);
    desc.wrap_v = below(random, 4);
    fill_random(random, source, sizeof source);
    return desc;
}

static graze_layout layout_of(const graze_texture_desc *desc) {
    graze_layout layout;
    assert_ok(graze_get_layout(desc, &layout));
    return layout;
}

static graze_const_pixels source_at(const graze_texture_desc *desc, uint32_t layer, uint32_t x,
                                    uint32_t y) {
    const size_t size = desc->source_format ? 2 : layout_of(desc).texel_bytes;
    return (graze_const_pixels){source + ((layer * desc->height + y) * desc->width + x) * size,
                                (ptrdiff_t)(desc->width * size)};
}

static graze_texture *created(graze_texture_desc desc, uint32_t first_layer) {
    graze_texture *texture;
    assert_ok(graze_texture_create(&desc, source_at(&desc, first_layer, 0, 0), NULL, &texture));
    return texture;
}

typedef struct inputs {
    float values[10][PIXELS];
    graze_coordinates at;
} inputs;

static void choose_inputs(rng *random, inputs *in) {
    const float side = ldexpf(1, -(int)below(random, 9)), reach = below(random, 2) ? 1.5f : side;
    for (int i = 0; i < PIXELS; i++)
        for (int k = 0; k < 10; k++)
            in->values[k][i] = k < 2    ? 0.5f + between(random, -reach, reach)
                               : k == 2 ? between(random, -1, LAYERS)
                               : k == 9 ? between(random, 0, 6)
                                        : between(random, -side, side);
    float(*of)[PIXELS] = in->values;
    in->at =
        (graze_coordinates){of[0], of[1], of[3], of[4], of[5], of[6], of[9], {of[2], of[7], of[8]}};
}

enum { RUN, QUADS, AT_LOD, PLANE, UV_BUFFER, CALLS };
typedef struct results {
    uint8_t bytes[CALLS][PIXELS * 8];
} results;

static results sampled(const graze_texture *texture, graze_sampler sampler, const inputs *in) {
    static const float SLOPE[9] = {0.05f, 0.01f, 0, 0, 0.2f, 0, 0.01f, 0.1f, 1};
    results out = {{{0}}};
    graze_prepared prepared;
    assert_ok(graze_prepare(texture, &sampler, GRAZE_OUTPUT_TEXELS, NULL, &prepared));
    graze_sample_run(&prepared, &in->at, PIXELS, out.bytes[RUN]);
    graze_sample_quads_uvw(&prepared, in->at.u, in->at.v, in->at.w, NULL, PIXELS / 4,
                           out.bytes[QUADS]);
    graze_sample_run_lod(&prepared, &in->at, PIXELS, out.bytes[AT_LOD]);
    graze_frame frame = {PIXELS / 4, 4,
                         .coordinates = {.u = in->at.u, .v = in->at.v, .w = in->at.w}};
    assert_ok(graze_sample_frame(texture, &sampler, &frame, (graze_pixels){out.bytes[UV_BUFFER], 0},
                                 NULL));
    frame.plane = SLOPE;
    assert_ok(
        graze_sample_frame(texture, &sampler, &frame, (graze_pixels){out.bytes[PLANE], 0}, NULL));
    return out;
}

static graze_sampler random_sampler(rng *random, const graze_texture_desc *desc) {
    graze_sampler sampler = {.address_u = below(random, 4) ? 0 : below(random, 6)};
    do
        sampler.method =
            below(random, 2) ? below(random, GRAZE_METHOD_FELINE + 1) : GRAZE_METHOD_GRAZE;
    while (!can_read(sampler.method, desc->pyramid));
    return sampler;
}

TEST(each_layer_gives_the_bits_of_a_texture_of_its_own) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        rng random = {seed};
        graze_texture_desc desc = random_desc(&random, false);
        desc.pyramid = seed % 10 ? desc.pyramid : GRAZE_PYRAMID_RIP;
        const graze_sampler sampler = random_sampler(&random, &desc);
        inputs in;
        choose_inputs(&random, &in);
        graze_texture *array = created(desc, 0);
        const results mixed = sampled(array, sampler, &in);
        desc.layer_count = 0;
        const size_t size = layout_of(&desc).texel_bytes;
        for (uint32_t layer = 0; layer < LAYERS; layer++) {
            graze_texture *alone = created(desc, layer);
            const results own = sampled(alone, sampler, &in);
            for (size_t i = 0; i < PIXELS; i++)
                for (int call = 0;
                     call < CALLS && fmin(fmax(rintf(in.at.w[i]), 0), LAYERS - 1) == layer; call++)
                    assert_memory_equal(mixed.bytes[call] + i * size, own.bytes[call] + i * size,
                                        size);
            graze_texture_destroy(alone);
        }
        graze_texture_destroy(array);
    }
}

static void assert_sample_alike(rng *random, const graze_texture_desc *desc, const graze_texture *a,
                                const graze_texture *b, graze_sampler limits_of_b) {
    for (int round = 0; round < 8; round++) {
        graze_sampler sampler = random_sampler(random, desc);
        inputs in;
        choose_inputs(random, &in);
        const results first = sampled(a, sampler, &in);
        sampler.min_lod = limits_of_b.min_lod;
        sampler.max_lod = limits_of_b.max_lod;
        sampler.has_max_lod = limits_of_b.has_max_lod;
        if (graze_get_method_info(sampler.method)->pyramid == GRAZE_PYRAMID_NONE)
            sampler.base_level = (uint8_t)limits_of_b.min_lod;
        const results second = sampled(b, sampler, &in);
        assert_memory_equal(&first, &second, sizeof first);
    }
}

TEST(a_short_chain_is_a_whole_one_held_to_its_last_level) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        rng random = {seed};
        graze_texture_desc desc = random_desc(&random, seed % 2);
        graze_texture *whole = created(desc, 0);
        desc.max_levels = 1 + below(&random, 3);
        graze_texture *short_chain = created(desc, 0);
        assert_int_equal(layout_of(&desc).level_count, desc.max_levels);
        assert_true(graze_texture_bytes(short_chain) <= graze_texture_bytes(whole));
        assert_sample_alike(
            &random, &desc, short_chain, whole,
            (graze_sampler){.has_max_lod = true, .max_lod = (float)desc.max_levels - 1});
        graze_texture_destroy(whole);
        graze_texture_destroy(short_chain);
    }
}

TEST(updates_give_the_bits_of_a_new_texture) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        rng random = {seed};
        const graze_texture_desc desc = random_desc(&random, seed % 3);
        graze_texture *updated = created(desc, 0);
        const uint32_t layer = below(&random, LAYERS);
        graze_rect rect = {below(&random, desc.width), below(&random, desc.height), 0, 0};
        rect.width = 1 + below(&random, desc.width - rect.x);
        rect.height = 1 + below(&random, desc.height - rect.y);
        const graze_const_pixels corner = source_at(&desc, layer, rect.x, rect.y);
        for (uint32_t y = 0; y < rect.height; y++)
            fill_random(&random, (uint8_t *)corner.data + y * corner.stride,
                        rect.width * ((size_t)corner.stride / desc.width));
        assert_ok(graze_texture_update_layer(updated, layer, &rect, corner, NULL));
        assert_int_equal(graze_texture_update_layer(updated, LAYERS, &rect, corner, NULL),
                         GRAZE_ERROR_LEVEL);
        graze_texture *fresh = created(desc, 0);
        assert_sample_alike(&random, &desc, updated, fresh, (graze_sampler){0});
        graze_texture_destroy(updated);
        graze_texture_destroy(fresh);
    }
}

TEST(built_levels_make_the_same_texture) {
    static uint8_t built[3 * sizeof source];
    for (uint64_t seed = 0; seed < 60; seed++) {
        rng random = {seed};
        graze_texture_desc desc = random_desc(&random, seed % 2);
        const graze_layout layout = layout_of(&desc);
        graze_pixels targets[LAYERS * GRAZE_MAX_MIP_LEVELS];
        graze_const_pixels images[LAYERS], levels[LAYERS * GRAZE_MAX_MIP_LEVELS];
        uint8_t *next = built;
        for (uint32_t i = 0, width, height; i < LAYERS * layout.level_count; i++) {
            const uint32_t layer = i / layout.level_count, level = i % layout.level_count;
            assert_ok(graze_get_level_size(&desc, level, &width, &height));
            images[layer] = source_at(&desc, layer, 0, 0);
            targets[i] = (graze_pixels){next, 0};
            levels[i] = level || desc.source_format ? (graze_const_pixels){next, 0} : images[layer];
            next += (size_t)width * height * layout.texel_bytes;
        }
        assert_int_equal(next - built, layout.payload_bytes);
        assert_ok(graze_build_layers(&desc, images, targets, NULL));
        graze_texture *whole, *given;
        assert_ok(graze_texture_create_layers(&desc, images, NULL, &whole));
        desc.source_format = GRAZE_SOURCE_STORED;
        const graze_const_pixels wanted = levels[layout.level_count + 1];
        levels[layout.level_count + 1] = levels[1];
        assert_ok(graze_texture_from_levels(&desc, levels, &given));
        assert_ok(graze_texture_replace_layer_level(given, 1, 1, wanted));
        assert_sample_alike(&random, &desc, given, whole, (graze_sampler){0});
        graze_texture_destroy(whole);
        graze_texture_destroy(given);
    }
}

typedef struct ledger {
    int held, left;
} ledger;

static void *allocate_counted(void *context, size_t bytes) {
    ledger *counts = context;
    if (counts->left-- <= 0)
        return NULL;
    counts->held++;
    return memset(malloc(bytes), 0xff, bytes);
}

static void release_counted(void *context, void *bytes) {
    ((ledger *)context)->held--;
    free(bytes);
}

TEST(a_callers_allocator_gets_back_all_that_it_gave) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        rng random = {seed};
        graze_texture_desc desc = random_desc(&random, seed % 2);
        graze_texture *usual = created(desc, 0), *own = NULL;
        ledger counts = {0};
        desc.memory = &(graze_memory){allocate_counted, release_counted, .context = &counts};
        for (int allowed = 0; !own; allowed++) {
            assert_int_equal(counts.held, 0);
            counts.left = allowed;
            graze_status status =
                graze_texture_create(&desc, source_at(&desc, 0, 0, 0), NULL, &own);
            assert_int_equal(status, own ? GRAZE_OK : GRAZE_ERROR_MEMORY);
        }
        assert_true(counts.held > 0);
        assert_int_equal(graze_texture_bytes(own), layout_of(&desc).texture_bytes);
        assert_int_equal(graze_texture_drop_levels(own, 1), GRAZE_ERROR_MEMORY);
        assert_sample_alike(&random, &desc, own, usual, (graze_sampler){0});
        counts.left = 2;
        assert_ok(graze_texture_drop_levels(own, 1));
        assert_sample_alike(&random, &desc, own, usual, (graze_sampler){.min_lod = 1});
        graze_texture_destroy(own);
        graze_texture_destroy(usual);
        assert_int_equal(counts.held, 0);
    }
}

static void *allocate_from_arena(void *context, size_t bytes) {
    uint8_t **next = context, *taken = *next;
    *next += (bytes + 7) / 8 * 8;
    return taken;
}

TEST(an_arena_is_asked_for_no_scratch) {
    static uint64_t arena[sizeof source];
    for (uint64_t seed = 0; seed < 40; seed++) {
        rng random = {seed};
        graze_texture_desc desc = random_desc(&random, seed % 2);
        uint8_t *next = (uint8_t *)arena;
        desc.memory = &(graze_memory){allocate_from_arena, .context = &next};
        const uint64_t bytes = graze_texture_bytes(created(desc, 0));
        assert_in_range(next - (uint8_t *)arena, bytes, bytes + 24);
    }
}

TEST(a_block_of_texture_bytes_is_enough_and_no_less) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        rng random = {seed};
        graze_texture_desc desc = random_desc(&random, seed % 2);
        graze_texture *usual = created(desc, 0), *own;
        const size_t bytes = layout_of(&desc).texture_bytes;
        graze_memory memory = {.block = memset(malloc(bytes), 0xff, bytes),
                               .block_bytes = bytes - 1};
        desc.memory = &memory;
        assert_int_equal(graze_texture_create(&desc, source_at(&desc, 0, 0, 0), NULL, &own),
                         GRAZE_ERROR_MEMORY);
        assert_int_equal(graze_check_desc(&desc, NULL), GRAZE_ERROR_MEMORY);
        memory.block_bytes++;
        own = created(desc, 0);
        assert_ptr_equal(own, memory.block);
        assert_sample_alike(&random, &desc, own, usual, (graze_sampler){0});
        assert_ok(graze_texture_drop_levels(own, 2));
        assert_sample_alike(&random, &desc, own, usual, (graze_sampler){.min_lod = 2});
        graze_texture_destroy(own);
        graze_texture_destroy(usual);
        free(memory.block);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_layer_gives_the_bits_of_a_texture_of_its_own),
        cmocka_unit_test(a_short_chain_is_a_whole_one_held_to_its_last_level),
        cmocka_unit_test(updates_give_the_bits_of_a_new_texture),
        cmocka_unit_test(built_levels_make_the_same_texture),
        cmocka_unit_test(a_callers_allocator_gets_back_all_that_it_gave),
        cmocka_unit_test(an_arena_is_asked_for_no_scratch),
        cmocka_unit_test(a_block_of_texture_bytes_is_enough_and_no_less),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
