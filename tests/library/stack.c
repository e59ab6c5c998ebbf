/* Measures each public call on a painted stack, and holds it to the bound in docs/shaders.md. */
#include "fixtures.h"

#include <stdio.h>
#include <ucontext.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define IS_SANITIZED
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(IS_SANITIZED) ||      \
    !defined(__OPTIMIZE__)
#define BOUNDS_APPLY false
#else
#define BOUNDS_APPLY true
#endif

enum { PAINT = 0xa5, STACK_BYTES = 256 << 10, MAX_CALLS = 64 };
enum { FRAME_WIDTH = 75, FRAME_HEIGHT = 2, PIXELS = FRAME_WIDTH * FRAME_HEIGHT };

/* ---- Measuring ---- */

/* A stack is painted once, so that it keeps the deepest mark of all the times that it is used. */
typedef struct painted_stack {
    char call[48];
    uint8_t *bytes;
} painted_stack;

static painted_stack stacks[MAX_CALLS];

static const painted_stack *stack_of(const char *call) {
    painted_stack *stack = stacks;
    while (stack->bytes && strcmp(stack->call, call) != 0)
        assert_true(++stack < stacks + MAX_CALLS);
    if (!stack->bytes) {
        snprintf(stack->call, sizeof stack->call, "%s", call);
        assert_non_null(stack->bytes = malloc(STACK_BYTES));
        memset(stack->bytes, PAINT, STACK_BYTES);
    }
    return stack;
}

static size_t bytes_used(const painted_stack *stack) {
    size_t untouched = 0;
    while (untouched < STACK_BYTES && stack->bytes[untouched] == PAINT)
        untouched++;
    return STACK_BYTES - untouched;
}

static void run_on(const painted_stack *stack, void (*function)(void)) {
    ucontext_t here, there;
    assert_int_equal(getcontext(&there), 0);
    there.uc_stack = (stack_t){.ss_sp = stack->bytes, .ss_size = STACK_BYTES};
    there.uc_link = &here;
    makecontext(&there, function, 0);
    assert_int_equal(swapcontext(&here, &there), 0);
}

/* ---- The calls. Their arguments lie here, off the painted stack. ---- */

static graze_texture_desc desc;
static graze_execution execution;
static graze_texture *texture;
static graze_sampler sampler;
static graze_output output;
static graze_prepared prepared;
static graze_coordinates at;
static graze_frame frame;
static size_t count;
static graze_rect rect;
static graze_layout layout;
static graze_work work;
static graze_level_counts counts;
static graze_residency *residency;
static graze_const_pixels source, sources[GRAZE_MAX_LEVELS];
static graze_pixels target, targets[GRAZE_MAX_LEVELS];
static uint32_t width, height, objects[2];
static const graze_residency_desc TWO_OBJECTS = {.object_count = 2,
                                                 .texture_count = 1,
                                                 .object_textures = (const uint32_t[]){0, 0},
                                                 .level_counts = (const uint32_t[]){5},
                                                 .budget = 2,
                                                 .prioritize = true};
static graze_status status;

/* CHECKED(name, arguments) returns a status, and PLAIN(name, arguments) does not. */
static graze_const_pixels faces[GRAZE_CUBE_FACES];
static const float ON_A_SEAM[] = {1, 0.9f, 1};

#define FOR_EACH_CALL(CHECKED, PLAIN)                                                              \
    PLAIN(graze_status_text, GRAZE_ERROR_NULL)                                                     \
    PLAIN(graze_version, )                                                                         \
    PLAIN(graze_backend_name, GRAZE_BACKEND_GOLDEN)                                                \
    PLAIN(graze_backend_available, GRAZE_BACKEND_AVX2)                                             \
    PLAIN(graze_backend_best, )                                                                    \
    PLAIN(graze_has_openmp, )                                                                      \
    CHECKED(graze_get_layout, &desc, &layout)                                                      \
    CHECKED(graze_get_level_size, &desc, 1, &width, &height)                                       \
    CHECKED(graze_build, &desc, source, targets, &execution)                                       \
    CHECKED(graze_build_layers, &desc, faces, targets, &execution)                                 \
    CHECKED(graze_check_desc, &desc, NULL)                                                         \
    CHECKED(graze_premultiply, &desc, source, targets[0], &execution)                              \
    CHECKED(graze_texture_create, &desc, source, &execution, &texture)                             \
    CHECKED(graze_texture_create_layers, &desc, faces, &execution, &texture)                       \
    CHECKED(graze_texture_from_levels, &desc, sources, &texture)                                   \
    PLAIN(graze_texture_destroy, texture)                                                          \
    CHECKED(graze_texture_update, texture, &rect, source, &execution)                              \
    CHECKED(graze_texture_replace_level, texture, 0, source)                                       \
    CHECKED(graze_texture_get_level, texture, 1, &sources[1])                                      \
    CHECKED(graze_texture_update_layer, texture, 3, &rect, source, &execution)                     \
    CHECKED(graze_texture_replace_layer_level, texture, 3, 0, source)                              \
    CHECKED(graze_texture_get_layer_level, texture, 3, 1, &sources[1])                             \
    CHECKED(graze_texture_drop_levels, texture, 1)                                                 \
    PLAIN(graze_texture_first_level, texture)                                                      \
    PLAIN(graze_texture_bytes, texture)                                                            \
    PLAIN(graze_get_method_info, GRAZE_METHOD_EWA)                                                 \
    CHECKED(graze_sample, texture, &sampler, &at, count, target.data, &execution)                  \
    CHECKED(graze_sample_frame, texture, &sampler, &frame, target, &execution)                     \
    CHECKED(graze_prepare, texture, &sampler, output, &execution, &prepared)                       \
    PLAIN(graze_sample_pixel, &prepared, *at.u, *at.v, *at.dudx, *at.dvdx, *at.dudy, *at.dvdy, 0,  \
          target.data)                                                                             \
    PLAIN(graze_sample_quad, &prepared, at.u, at.v, NULL, target.data)                             \
    PLAIN(graze_sample_quads, &prepared, at.u, at.v, NULL, (count + 3) / 4, target.data)           \
    PLAIN(graze_sample_run, &prepared, &at, count, target.data)                                    \
    PLAIN(graze_sample_pixel_uvw, &prepared, ON_A_SEAM, at.dudx, at.dudy, 0, target.data)          \
    PLAIN(graze_sample_quads_uvw, &prepared, at.u, at.v, at.w, NULL, (count + 3) / 4, target.data) \
    PLAIN(graze_sample_pixel_lod, &prepared, *at.u, *at.v, *at.w, 1.5f, target.data)               \
    PLAIN(graze_sample_run_lod, &prepared, &at, count, target.data)                                \
    CHECKED(graze_check_sampler, texture, &sampler, output, NULL)                                  \
    PLAIN(graze_address_of, GRAZE_WRAP_CLAMP)                                                      \
    PLAIN(graze_get_footprint, 64, 64, 1, 2, 3, 4)                                                 \
    CHECKED(graze_count_work, texture, &sampler, &frame, &work)                                    \
    CHECKED(graze_count_levels, &desc, &sampler, &frame, &execution, &counts)                      \
    CHECKED(graze_map_levels, &desc, &sampler, &frame, &execution, target)                         \
    PLAIN(graze_first_level_to_keep, &counts, 0.1)                                                 \
    CHECKED(graze_residency_create, &TWO_OBJECTS, &residency)                                      \
    PLAIN(graze_residency_destroy, residency)                                                      \
    CHECKED(graze_residency_hint, residency, 1, 2)                                                 \
    PLAIN(graze_residency_begin_frame, residency, objects)                                         \
    CHECKED(graze_residency_report, residency, 1, 2)                                               \
    PLAIN(graze_residency_first_level, residency, 0)

#define CHECKED(name, ...)                                                                         \
    static void call_##name(void) {                                                                \
        status = name(__VA_ARGS__);                                                                \
    }
#define PLAIN(name, ...)                                                                           \
    static void call_##name(void) {                                                                \
        name(__VA_ARGS__);                                                                         \
        status = GRAZE_OK;                                                                         \
    }
FOR_EACH_CALL(CHECKED, PLAIN)

#define MEASURE(name) (run_on(stack_of(#name), call_##name), assert_ok(status))

/* ---- The cases ---- */

static bool next_backend(void) {
    do
        execution.backend++;
    while (graze_backend_name(execution.backend) && !graze_backend_available(execution.backend));
    if (graze_backend_name(execution.backend))
        return true;
    execution.backend = GRAZE_BACKEND_AUTO;
    return false;
}

/* Picks one of `choices` by the lowest digit of a case's number, and takes that digit off. */
static unsigned digit(unsigned *number, unsigned choices) {
    unsigned chosen = *number % choices;
    *number /= choices;
    return chosen;
}

static void choose_kind(unsigned *number) {
    static const graze_texture_desc KINDS[] = {
        {.format = GRAZE_FORMAT_RGBA8},
        {.color = GRAZE_COLOR_SRGB},
        {.color = GRAZE_COLOR_SRGB, .layout = GRAZE_LAYOUT_FAST},
        {.format = GRAZE_FORMAT_RGBA16},
        {.format = GRAZE_FORMAT_RGBA16, .color = GRAZE_COLOR_SRGB},
        {.format = GRAZE_FORMAT_R8},
        {.format = GRAZE_FORMAT_RG8},
        {.format = GRAZE_FORMAT_RGBA16F},
        {.format = GRAZE_FORMAT_RGBA32F},
        {.format = GRAZE_FORMAT_R32F}};
    const graze_texture_desc *kind = &KINDS[digit(number, COUNT_OF(KINDS))];
    desc.format = kind->format;
    desc.color = kind->color;
    desc.layout = kind->layout;
    desc.pyramid = digit(number, GRAZE_PYRAMID_RIP + 1);
}

static bool choose_build(unsigned number) {
    static const uint32_t SIZES[][2] = {{64, 32}, {37, 21}};
    static const graze_kernel KERNELS[] = {GRAZE_KERNEL_BOX, GRAZE_KERNEL_LANCZOS};
    const uint32_t *size = SIZES[digit(&number, COUNT_OF(SIZES))];
    desc = (graze_texture_desc){.width = size[0], .height = size[1]};
    choose_kind(&number);
    desc.kernel = KERNELS[digit(&number, COUNT_OF(KERNELS))];
    /* In place of a case that takes no more than the mip chain's. */
    if (desc.pyramid == GRAZE_PYRAMID_RIP && desc.kernel != GRAZE_KERNEL_BOX) {
        desc.pyramid = GRAZE_PYRAMID_DENSE;
        desc.kernel = GRAZE_KERNEL_BOX;
    }
    desc.alpha = digit(&number, GRAZE_ALPHA_PREMULTIPLIED_COVERAGE + 1);
    return number == 0;
}

static void measure_builds(void) {
    static uint16_t levels[4 * 64 * 32][8];
    for (unsigned number = 0; choose_build(number); number++) {
        MEASURE(graze_get_layout);
        for (uint32_t level = 0, used = 0; level < layout.level_count; level++) {
            assert_ok(graze_get_level_size(&desc, level, &width, &height));
            sources[level] = (graze_const_pixels){levels[used], 0};
            targets[level] = (graze_pixels){levels[used], 0};
            used += width * height;
        }
        execution.threads = number % 61 ? 0 : 2;
        while (next_backend()) {
            MEASURE(graze_build);
            MEASURE(graze_premultiply);
            MEASURE(graze_texture_create);
            rect = (graze_rect){3, 5, 9, 7};
            MEASURE(graze_texture_update);
            rect = (graze_rect){0, 0, desc.width, desc.height};
            MEASURE(graze_texture_update);
            MEASURE(graze_texture_destroy);
        }
        MEASURE(graze_texture_from_levels);
        MEASURE(graze_texture_replace_level);
        MEASURE(graze_texture_get_level);
        MEASURE(graze_texture_destroy);
    }
}

static void measure_cube_builds(void) {
    static uint32_t levels[GRAZE_CUBE_FACES * 5][16 * 16];
    desc = (graze_texture_desc){.width = 16,
                                .height = 16,
                                .kernel = GRAZE_KERNEL_LANCZOS,
                                .alpha = GRAZE_ALPHA_WEIGHTED_COVERAGE,
                                .is_cube = true};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        targets[i] = (graze_pixels){levels[i], 0};
        faces[i % GRAZE_CUBE_FACES] = source;
    }
    rect = (graze_rect){3, 5, 9, 7};
    while (next_backend()) {
        MEASURE(graze_build_layers);
        MEASURE(graze_texture_create_layers);
        MEASURE(graze_texture_update_layer);
        MEASURE(graze_texture_replace_layer_level);
        MEASURE(graze_texture_get_layer_level);
        MEASURE(graze_texture_destroy);
    }
}

static void measure_prepared_calls(void) {
    MEASURE(graze_sample_pixel_uvw);
    MEASURE(graze_sample_pixel_lod);
    MEASURE(graze_sample_pixel);
    MEASURE(graze_sample_quad);
    /* A wide back end hands a few pixels down to a narrower one, which is a frame deeper. */
    static const size_t COUNTS[] = {1, 7, 19, 70};
    for (size_t i = 0; i < COUNT_OF(COUNTS); i++) {
        count = COUNTS[i];
        MEASURE(graze_sample_run);
        MEASURE(graze_sample_quads);
        MEASURE(graze_sample_quads_uvw);
        MEASURE(graze_sample_run_lod);
        if (output == GRAZE_OUTPUT_TEXELS)
            MEASURE(graze_sample);
    }
}

static void measure_frames(void) {
    static const float PLANE[9] = {0.3f, 0, 0, 0, 0.02f, 0, 0, 0.1f, 1};
    const graze_frame frames[] = {
        {.coordinates = at},
        {.coordinates = {.u = at.u, .v = at.v, .w = at.w}, .coverage = source},
        {.plane = PLANE}};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        frame = frames[i];
        frame.width = FRAME_WIDTH;
        frame.height = FRAME_HEIGHT;
        MEASURE(graze_sample_frame);
        if (execution.backend == GRAZE_BACKEND_GOLDEN)
            MEASURE(graze_count_work);
        if (desc.pyramid == GRAZE_PYRAMID_MIP && desc.color == GRAZE_COLOR_LINEAR) {
            MEASURE(graze_count_levels);
            MEASURE(graze_map_levels);
        }
    }
}

static void measure_sampler(void) {
    while (next_backend()) {
        MEASURE(graze_texture_create);
        measure_frames();
        for (output = 0; output <= GRAZE_OUTPUT_PLANAR; output++) {
            MEASURE(graze_prepare);
            measure_prepared_calls();
        }
        /* A sampler that was prepared before levels were dropped prepares itself again. */
        if (desc.pyramid == GRAZE_PYRAMID_MIP) {
            MEASURE(graze_texture_drop_levels);
            measure_prepared_calls();
        }
        MEASURE(graze_texture_destroy);
    }
}

static bool choose_texture(unsigned number) {
    desc = (graze_texture_desc){.width = 32, .height = 16};
    choose_kind(&number);
    return number == 0;
}

static void measure_sampling(void) {
    for (unsigned number = 0; choose_texture(number); number++)
        for (graze_method method = 0; graze_get_method_info(method); method++) {
            if ((graze_get_method_info(method)->pyramid == GRAZE_PYRAMID_RIP) !=
                (desc.pyramid == GRAZE_PYRAMID_RIP))
                continue;
            execution.threads = number == 0 && method == GRAZE_METHOD_GRAZE ? 2 : 0;
            sampler = (graze_sampler){.method = method};
            measure_sampler();
            sampler.address_u = GRAZE_ADDRESS_BORDER;
            sampler.mag_filter = GRAZE_FILTER_NEAREST;
            if (graze_count_levels(&desc, &sampler, &frame, NULL, &counts) != GRAZE_OK)
                sampler.mag_filter = GRAZE_FILTER_METHOD;
            measure_sampler();
        }
    /* These go through stages before and after the routes. */
    for (unsigned number = 0; number < 2 * (GRAZE_METHOD_FELINE + 1); number++) {
        sampler =
            (graze_sampler){.method = number / 2, .swizzle = {GRAZE_SWIZZLE_G}, .unwrap_u = true};
        desc = (graze_texture_desc){
            .width = 16, .height = 16, .layer_count = 6, .is_cube = number % 2};
        if (sampler.method != GRAZE_METHOD_RIPMAP)
            measure_sampler();
    }
}

static void measure_the_rest(void) {
    MEASURE(graze_status_text);
    MEASURE(graze_version);
    MEASURE(graze_backend_name);
    MEASURE(graze_backend_available);
    MEASURE(graze_backend_best);
    MEASURE(graze_has_openmp);
    MEASURE(graze_get_method_info);
    MEASURE(graze_get_footprint);
    MEASURE(graze_first_level_to_keep);
    desc = (graze_texture_desc){.width = 8, .height = 8};
    MEASURE(graze_get_level_size);
    MEASURE(graze_texture_create);
    MEASURE(graze_check_desc);
    sampler = (graze_sampler){0};
    output = GRAZE_OUTPUT_TEXELS;
    MEASURE(graze_check_sampler);
    MEASURE(graze_address_of);
    MEASURE(graze_texture_first_level);
    MEASURE(graze_texture_bytes);
    MEASURE(graze_texture_destroy);
    MEASURE(graze_residency_create);
    MEASURE(graze_residency_hint);
    MEASURE(graze_residency_begin_frame);
    MEASURE(graze_residency_report);
    MEASURE(graze_residency_first_level);
    MEASURE(graze_residency_destroy);
}

static void make_inputs(void) {
    static uint16_t texels[64 * 32][8];
    static float values[6][PIXELS], results[PIXELS][4];
    rng random = {1};
    fill_random(&random, texels, sizeof texels);
    for (int i = 0; i < PIXELS; i++)
        for (int array = 0; array < 6; array++)
            values[array][i] = between(&random, -1, 1) * (array < 4 ? 1 : 0.05f);
    at = (graze_coordinates){.u = values[0],
                             .v = values[1],
                             .dudx = values[2],
                             .dvdx = values[3],
                             .dudy = values[4],
                             .dvdy = values[5],
                             .w = values[2],
                             .dwdx = values[4],
                             .dwdy = values[5]};
    source = (graze_const_pixels){texels, 0};
    target = (graze_pixels){results, 0};
}

/* ---- The tests ---- */

/* From the row of the manual's table that names the call, or else from its last. */
static size_t documented_bytes(const char *call) {
    FILE *manual = fopen(SOURCE_DIR "/docs/shaders.md", "r");
    assert_non_null(manual);
    char name[64];
    snprintf(name, sizeof name, "`%s`", call);
    size_t kib = 0;
    for (char line[512]; !kib && fgets(line, sizeof line, manual);)
        if (strstr(line, " KiB |") && (strstr(line, name) || strstr(line, "Any other call")))
            kib = strtoul(strchr(line + 1, '|') + 1, NULL, 10);
    fclose(manual);
    return kib << 10;
}

static void use_ten_thousand_bytes(void) {
    volatile uint8_t bytes[10000];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = 0;
}

TEST(a_known_depth_is_measured) {
    if (!BOUNDS_APPLY)
        skip();
    run_on(stack_of("known"), use_ten_thousand_bytes);
    assert_in_range(bytes_used(stack_of("known")), 10000, 10256);
}

TEST(every_public_call_keeps_its_bound) {
    if (!BOUNDS_APPLY)
        skip();
    make_inputs();
    measure_builds();
    measure_cube_builds();
    measure_sampling();
    measure_the_rest();

    FILE *header = fopen(SOURCE_DIR "/include/graze/graze.h", "r");
    assert_non_null(header);
    int calls = 0, failures = 0;
    for (char line[256]; fgets(line, sizeof line, header);) {
        char *call = strchr(line, '(');
        if (strstr(line, "GRAZE_API ") != line || !call)
            continue;
        for (*call = 0; call[-1] != ' ' && call[-1] != '*';)
            call--;
        size_t used = bytes_used(stack_of(call)), bound = documented_bytes(call);
        const char *verdict = used == 0 ? "  NOT MEASURED" : used > bound ? "  TOO DEEP" : "";
        print_message("%-34s %6zu of %6zu bytes%s\n", call, used, bound, verdict);
        calls++;
        failures += *verdict != 0;
    }
    fclose(header);
    assert_true(calls > 0);
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_depth_is_measured),
        cmocka_unit_test(every_public_call_keeps_its_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
