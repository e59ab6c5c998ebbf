/* A program written against 0.1, which calls every function of that release. */
#include <graze/graze.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(claim) expect(claim, #claim)

static void expect(bool holds, const char *claim) {
    if (!holds) {
        fprintf(stderr, "not so: %s\n", claim);
        exit(1);
    }
}

static const graze_texture_desc DESC = {
    .width = 2, .height = 2, .wrap_u = GRAZE_WRAP_CLAMP, .wrap_v = GRAZE_WRAP_CLAMP};
static const uint8_t TEXELS[4][4] = {{0}, {40}, {80}, {200}};
static const graze_sampler TRILINEAR = {.method = GRAZE_METHOD_TRILINEAR};
/* Each pixel spans the whole texture. */
static const graze_frame FRAME = {
    .width = 2, .height = 1, .plane = (const float[]){1, 0, 0, 0, 1, 0, 0, 0, 1}};

static void ask(void) {
    EXPECT(strcmp(graze_version(), GRAZE_VERSION) >= 0);
    EXPECT(strstr(graze_status_text(GRAZE_ERROR_MEMORY), "memory"));
    EXPECT(strcmp(graze_backend_name(GRAZE_BACKEND_NEON), "neon") == 0);
    EXPECT(graze_backend_available(graze_backend_best()));
    const graze_method_info *info = graze_get_method_info(GRAZE_METHOD_RIPMAP);
    EXPECT(strcmp(info->name, "ripmap") == 0 && info->pyramid == GRAZE_PYRAMID_RIP);
    EXPECT(info->anisotropic && !info->takes_n);
    graze_footprint footprint = graze_get_footprint(8, 8, 0.5f, 0, 0, 0.125f);
    EXPECT(footprint.major == 4 && footprint.minor == 1 && footprint.direction_v == 0);
}

static void build(void) {
    graze_layout layout;
    EXPECT(!graze_get_layout(&DESC, &layout));
    EXPECT(layout.level_count == 2 && layout.texel_bytes == 4 && layout.payload_bytes == 20);
    uint32_t width, height;
    EXPECT(!graze_get_level_size(&DESC, 1, &width, &height) && width == 1 && height == 1);
    uint8_t mean[4];
    graze_execution execution = {.backend = GRAZE_BACKEND_GOLDEN, .threads = 2};
    EXPECT(!graze_build(&DESC, (graze_const_pixels){TEXELS, 0}, (graze_pixels[]){{0}, {mean, 0}},
                        &execution));
    EXPECT(mean[0] == 80);
}

static void sample(void) {
    graze_texture *texture;
    EXPECT(!graze_texture_create(&DESC, (graze_const_pixels){TEXELS, 0}, NULL, &texture));
    const float u = 0.5f, v = 0.25f;
    uint8_t pixels[2][4];
    EXPECT(!graze_sample(texture, NULL, &(graze_coordinates){.u = &u, .v = &v}, 1, pixels, NULL));
    EXPECT(pixels[0][0] == 20);
    EXPECT(!graze_texture_replace_level(texture, 1, (graze_const_pixels){TEXELS[3], 0}));
    EXPECT(!graze_sample_frame(texture, &TRILINEAR, &FRAME, (graze_pixels){pixels, 0}, NULL));
    EXPECT(pixels[1][0] == 200);
    graze_work work;
    EXPECT(!graze_count_work(texture, &TRILINEAR, &FRAME, &work));
    EXPECT(work.pixels == 2 && work.probes == 2 && work.texels == 8);
    graze_texture_destroy(texture);
}

static void drop(void) {
    graze_texture *texture;
    EXPECT(!graze_texture_from_levels(&DESC, (graze_const_pixels[]){{TEXELS, 0}, {TEXELS[1], 0}},
                                      &texture));
    uint64_t bytes = graze_texture_bytes(texture);
    EXPECT(!graze_texture_drop_levels(texture, 1) && graze_texture_first_level(texture) == 1);
    EXPECT(graze_texture_bytes(texture) < bytes);
    graze_const_pixels level;
    EXPECT(graze_texture_get_level(texture, 0, &level) == GRAZE_ERROR_LEVEL);
    EXPECT(!graze_texture_get_level(texture, 1, &level) && *(const uint8_t *)level.data == 40);
    graze_texture_destroy(texture);
}

static void measure(void) {
    graze_level_counts counts;
    uint8_t levels[2];
    EXPECT(!graze_count_levels(&DESC, &TRILINEAR, &FRAME, NULL, &counts));
    EXPECT(counts.reference == 2 && counts.fragments[0] == 0 && counts.fragments[1] == 2);
    EXPECT(!graze_map_levels(&DESC, &TRILINEAR, &FRAME, NULL, (graze_pixels){levels, 0}));
    EXPECT(levels[1] == 1 && graze_first_level_to_keep(&counts, 0.15) == 1);

    graze_residency_desc desc = {.object_count = 2,
                                 .texture_count = 2,
                                 .object_textures = (uint32_t[]){0, 1},
                                 .level_counts = (uint32_t[]){2, 2},
                                 .prioritize = true};
    graze_residency *residency;
    uint32_t object;
    EXPECT(!graze_residency_create(&desc, &residency) && !graze_residency_hint(residency, 1, 5));
    EXPECT(graze_residency_begin_frame(residency, &object) == 1 && object == 1);
    EXPECT(!graze_residency_report(residency, 1, 1) && graze_residency_first_level(residency, 1));
    graze_residency_destroy(residency);
}

int main(void) {
    ask();
    build();
    sample();
    drop();
    measure();
    return 0;
}
