/* Holds the manual's table of sampler states to llvmpipe. */
#include "../library/fixtures.h"
#include "lookups.h"

#include <GL/glcorearb.h>
#include <stdio.h>

/* Every level's texel edges are among level 0's, though no side is a power of two. */
enum { WIDTH = 48, HEIGHT = 40, LEVELS = 6, MAX_STATES = 32, MIXED_STATES = 12 };

/* In each of three blends, llvmpipe cuts the weight to 8 bits and rounds the result to 8. */
#define BLEND_SLACK (3 * 1.5 / 255)
/* Its log2 of the squared length is a straight line between powers of two. */
#define LOG2_SLACK (0.0861 / 2)

static const char *const LOOKUP_NAMES[] = {"texture", "textureGrad", "textureLod"};
static const GLenum MIN_FILTERS[] = {GL_NEAREST,
                                     GL_LINEAR,
                                     GL_NEAREST_MIPMAP_NEAREST,
                                     GL_LINEAR_MIPMAP_NEAREST,
                                     GL_NEAREST_MIPMAP_LINEAR,
                                     GL_LINEAR_MIPMAP_LINEAR};
static const GLenum MAG_FILTERS[] = {GL_NEAREST, GL_LINEAR};
static const GLenum WRAPS[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER,
                               GL_MIRROR_CLAMP_TO_EDGE};

/* Their own wrap modes and border must not show through a sampler's. */
static const graze_texture_desc TEXTURES[] = {{.width = WIDTH, .height = HEIGHT},
                                              {.width = WIDTH,
                                               .height = HEIGHT,
                                               .color = GRAZE_COLOR_SRGB,
                                               .wrap_u = GRAZE_WRAP_BORDER,
                                               .wrap_v = GRAZE_WRAP_CLAMP,
                                               .border = {0, 255, 255, 0}}};

static inputs at;
static double largest_difference[LOOKUP_COUNT];
static uint64_t rows_compared;

/* Red and green are noise, or 0. Blue and alpha tell each level from the next, and from the rest.
 */
static graze_texture *load_levels(const graze_texture_desc *desc, bool noisy, rng *random) {
    static uint8_t texels[LEVELS][WIDTH * HEIGHT][4];
    memset(texels, 0, sizeof texels);
    graze_const_pixels levels[LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            fill_random(random, texels[level][i], noisy ? 2 : 0);
            texels[level][i][2] = level % 2 ? 255 : 0;
            texels[level][i][3] = (uint8_t)(255 - 51 * level);
        }
        levels[level] = (graze_const_pixels){texels[level], 0};
    }
    graze_texture *texture;
    assert_ok(graze_texture_from_levels(desc, levels, &texture));
    load_llvmpipe(texture, desc, &at);
    return texture;
}

/* ---- Inputs. They keep off the steps of the nearest filters, where rounding would decide. ---- */

/* Further than LOG2_SLACK from every multiple of a half. */
static float random_lod(rng *random) {
    return (float)below(random, 14) / 2 - 2 + between(random, 0.06f, 0.44f);
}

static bool is_near_an_edge(float coordinate, int side) {
    float texels = coordinate * (float)side;
    return fabsf(texels - roundf(texels)) < 0.1f;
}

/* A footprint at any angle, whose longer side has `length` texels and is either dx or dy. */
static bool try_quad(rng *random, float length, float ratio, int first) {
    float angle = between(random, 0, 6.2832f);
    const float longer[] = {length * cosf(angle), length * sinf(angle)};
    const float shorter[] = {-longer[1] / ratio, longer[0] / ratio};
    bool wide = below(random, 2);
    const float *dx = wide ? longer : shorter, *dy = wide ? shorter : longer;
    float u = between(random, -1.6f, 2.2f), v = between(random, -1.6f, 2.2f);
    float lod = random_lod(random);
    for (int i = first; i < first + 4; i++) {
        const float column = (float)(i & 1), row = (float)(i >> 1 & 1);
        at.dudx[i] = dx[0] / WIDTH, at.dvdx[i] = dx[1] / HEIGHT;
        at.dudy[i] = dy[0] / WIDTH, at.dvdy[i] = dy[1] / HEIGHT;
        at.u[i] = u + column * at.dudx[i] + row * at.dudy[i];
        at.v[i] = v + column * at.dvdx[i] + row * at.dvdy[i];
        at.lod[i] = lod;
        if (is_near_an_edge(at.u[i], WIDTH) || is_near_an_edge(at.v[i], HEIGHT))
            return false;
    }
    return true;
}

static void make_footprints(rng *random) {
    for (int i = 0; i < PIXELS;) {
        float length = exp2f(random_lod(random));
        i += 4 * try_quad(random, length, between(random, 1, 24), i);
    }
}

/* ---- Comparing ---- */

static double difference(const colors *a, const colors *b, lookup way) {
    double most = 0;
    for (int i = 0; i < PIXELS; i++)
        for (int c = 0; c < 4; c++) {
            float gap = fabsf(a->of[way][i][c] - b->of[way][i][c]);
            if (!(gap <= most))
                most = isnan(gap) ? INFINITY : gap;
        }
    return most;
}

static double slack_of(lookup way) {
    return way == TEXTURE_LOD ? BLEND_SLACK : BLEND_SLACK + LOG2_SLACK;
}

static void print_state(const gl_state *state) {
#define ROW(name, ...) print_error(" " #name "=%g", state->value[name]);
    FOR_EACH_PARAMETER(ROW)
#undef ROW
    print_error("\n");
}

static void assert_same(const gl_state *state, const colors *theirs, const colors *ours,
                        lookup way) {
    double gap = difference(theirs, ours, way);
    if (gap > slack_of(way)) {
        print_state(state);
        fail_msg("%s differs by %.1f / 255", LOOKUP_NAMES[way], gap * 255);
    }
    largest_difference[way] = fmax(largest_difference[way], gap);
    table_row row;
    for (parameter which = 0; which < PARAMETER_COUNT; which++)
        rows_compared |= UINT64_C(1) << find_row(state, which, &row);
}

/* llvmpipe under each state must match graze under that state, and be far from it under the rest.
 */
static void compare_all_pairs(const graze_texture *texture, const gl_state *states, size_t count,
                              lookup way_count) {
    static colors theirs, ours[MAX_STATES];
    assert_in_range(count, 1, MAX_STATES);
    for (size_t i = 0; i < count; i++)
        look_up_in_graze(texture, &states[i], &at, &ours[i]);
    for (size_t i = 0; i < count; i++) {
        look_up_in_llvmpipe(&states[i], &theirs);
        for (lookup way = 0; way < way_count; way++) {
            assert_same(&states[i], &theirs, &ours[i], way);
            for (size_t other = 0; other < count; other++)
                if (other != i && difference(&theirs, &ours[other], way) < 3 * slack_of(way)) {
                    print_state(&states[i]);
                    print_state(&states[other]);
                    fail_msg("%s cannot tell these two apart", LOOKUP_NAMES[way]);
                }
        }
    }
}

static gl_state with(gl_state state, parameter which, double value) {
    state.value[which] = (float)value;
    return state;
}

/* ---- The tests ---- */

TEST(each_state_matches_its_row_and_no_other) {
    const gl_state usual = usual_state();
    gl_state states[MAX_STATES];
    size_t count = 0;
    for (size_t min = 0; min < COUNT_OF(MIN_FILTERS); min++)
        for (size_t mag = 0; mag < COUNT_OF(MAG_FILTERS); mag++)
            states[count++] =
                with(with(usual, MIN_FILTER, MIN_FILTERS[min]), MAG_FILTER, MAG_FILTERS[mag]);
    for (size_t wrap = 1; wrap < COUNT_OF(WRAPS); wrap++) {
        states[count++] = with(usual, WRAP_S, WRAPS[wrap]);
        states[count++] = with(usual, WRAP_T, WRAPS[wrap]);
    }
    states[count++] = with(with(usual, WRAP_S, GL_CLAMP_TO_BORDER), BORDER_COLOR, 0.2);
    states[count++] = with(usual, LOD_BIAS, 1.5);
    states[count++] = with(usual, LOD_BIAS, -0.5);
    states[count++] = with(usual, MIN_LOD, 1.25);
    states[count++] = with(usual, MAX_LOD, 2.25);
    states[count++] = with(usual, MAX_LEVEL, 2);
    /* Pairs that differ only in which pixels are magnified, or in which level those read. */
    const gl_state blocky = with(usual, MAG_FILTER, GL_NEAREST);
    states[count++] = with(blocky, BASE_LEVEL, 2);
    states[count++] = with(blocky, MIN_LOD, 2);
    states[count++] = with(with(blocky, BASE_LEVEL, 1), MAX_LEVEL, 1);
    states[count++] = with(with(blocky, BASE_LEVEL, 1), MAX_LOD, 0);

    rng random = {1};
    for (size_t t = 0; t < COUNT_OF(TEXTURES); t++) {
        make_footprints(&random);
        graze_texture *texture = load_levels(&TEXTURES[t], true, &random);
        compare_all_pairs(texture, states, count, LOOKUP_COUNT);
        graze_texture_destroy(texture);
    }
}

TEST(rows_combine) {
    rng random = {2};
    for (size_t t = 0; t < COUNT_OF(TEXTURES); t++) {
        make_footprints(&random);
        graze_texture *texture = load_levels(&TEXTURES[t], true, &random);
        for (size_t i = 0; i < MIXED_STATES; i++) {
            gl_state mixed =
                with(usual_state(), MIN_FILTER, MIN_FILTERS[i % COUNT_OF(MIN_FILTERS)]);
            mixed = with(mixed, MAG_FILTER, MAG_FILTERS[i >= COUNT_OF(MIN_FILTERS)]);
            mixed = with(mixed, WRAP_S, WRAPS[(i + t) % COUNT_OF(WRAPS)]);
            mixed = with(mixed, WRAP_T, WRAPS[below(&random, COUNT_OF(WRAPS))]);
            mixed = with(mixed, BORDER_COLOR, between(&random, 0, 1));
            mixed = with(mixed, LOD_BIAS, below(&random, 5) / 2.0 - 1);
            mixed = with(mixed, MIN_LOD, below(&random, 4) ? -1000 : 0.25);
            mixed = with(mixed, MAX_LOD, below(&random, 3) + 0.75);
            mixed = with(mixed, BASE_LEVEL, below(&random, 3));
            mixed = with(mixed, MAX_LEVEL, below(&random, 4) + 2);
            compare_all_pairs(texture, &mixed, 1, LOOKUP_COUNT);
        }
        graze_texture_destroy(texture);
    }
}

/* OpenGL leaves the probes' places to the driver, so only the choice of level can be compared.
 * Mesa 22 reads the minor axis's level alone, whatever the limit: these footprints need no more. */
TEST(anisotropy_reads_the_minor_axis_level) {
    rng random = {3};
    for (int i = 0; i < PIXELS;) {
        float minor = 1.01f * (float)(1 << below(&random, 3)), ratio = between(&random, 1, 15);
        i += 4 * try_quad(&random, minor * ratio, ratio, i);
    }
    graze_texture *texture = load_levels(&TEXTURES[0], false, &random);
    const gl_state states[] = {usual_state(), with(usual_state(), MAX_ANISOTROPY, 16)};
    compare_all_pairs(texture, states, COUNT_OF(states), TEXTURE_LOD);
    graze_texture_destroy(texture);
}

static bool blends_levels_under_anisotropy(void) {
    static colors plain, anisotropic;
    const gl_state usual = usual_state(), limited = with(usual, MAX_ANISOTROPY, 2);
    look_up_in_llvmpipe(&usual, &plain);
    look_up_in_llvmpipe(&limited, &anisotropic);
    return difference(&plain, &anisotropic, TEXTURE_LOD) <= BLEND_SLACK;
}

TEST(anisotropy_is_limited) {
    rng random = {4};
    make_footprints(&random);
    graze_texture *texture = load_levels(&TEXTURES[0], false, &random);
    gl_state states[5];
    for (size_t i = 0; i < COUNT_OF(states); i++)
        states[i] = with(usual_state(), MAX_ANISOTROPY, 1 << i);
    bool can_judge = blends_levels_under_anisotropy();
    if (can_judge)
        compare_all_pairs(texture, states, COUNT_OF(states), TEXTURE_LOD);
    graze_texture_destroy(texture);
    if (!can_judge) {
        print_message("This Mesa's anisotropy is not the specification's: use with-new-mesa.\n");
        skip();
    }
}

TEST(the_manual_has_the_rows_that_were_compared) {
    FILE *manual = fopen(SOURCE_DIR "/docs/shaders.md", "r");
    assert_non_null(manual);
    gl_state usual = usual_state();
    table_row row;
    size_t index = 0;
    for (char line[512], start[128], end[256]; fgets(line, sizeof line, manual);) {
        if (strstr(line, "| `GL_TEXTURE_") != line)
            continue;
        assert_true(get_row(index, &usual, &row));
        snprintf(start, sizeof start, "| `GL_TEXTURE_%s` | `%.*s` |", row.parameter_text,
                 (int)strlen(row.values_text) - 2, row.values_text + 1);
        snprintf(end, sizeof end, "| `%s` |\n", row.fields_text);
        if (strstr(line, start) != line || !strstr(line, end))
            fail_msg("the manual has\n%sin place of\n%s ... %s", line, start, end);
        assert_true(rows_compared >> index++ & 1);
    }
    fclose(manual);
    assert_false(get_row(index, &usual, &row));
}

static int start(__attribute__((unused)) void **state) {
    print_message("%s\n", start_llvmpipe());
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_state_matches_its_row_and_no_other),
        cmocka_unit_test(rows_combine),
        cmocka_unit_test(anisotropy_reads_the_minor_axis_level),
        cmocka_unit_test(anisotropy_is_limited),
        cmocka_unit_test(the_manual_has_the_rows_that_were_compared),
    };
    int failures = cmocka_run_group_tests(tests, start, NULL);
    for (lookup way = 0; way < LOOKUP_COUNT; way++)
        print_message("%s differs by at most %.1f / 255, and may by %.1f\n", LOOKUP_NAMES[way],
                      largest_difference[way] * 255, slack_of(way) * 255);
    return failures;
}
