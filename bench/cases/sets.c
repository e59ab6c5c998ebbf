#include "sets.h"

#include <glib.h>

static const float SHARPEN[] = {-0.125f, 0.625f, 0.625f, -0.125f};

// clang-format off
#define FORMAT_AND_MODE_VARIANTS(normal_sets) \
    {.desc.format = GRAZE_FORMAT_R8, .sets = GATE_AND_LONG_SETS}, \
    {.desc.format = GRAZE_FORMAT_RG8, .sets = LONG_SETS}, \
    {.desc.format = GRAZE_FORMAT_BGRA8, .sets = LONG_SETS}, \
    {.desc.format = GRAZE_FORMAT_RGBA16F, .sets = GATE_AND_LONG_SETS}, \
    {.desc.format = GRAZE_FORMAT_RGBA32F, .sets = GATE_AND_LONG_SETS}, \
    {.desc.format = GRAZE_FORMAT_R32F, .sets = LONG_SETS}, \
    {"bumps", {.color = GRAZE_COLOR_NORMAL}, normal_sets}, \
    {"foliage", {.alpha = GRAZE_ALPHA_WEIGHTED_COVERAGE, .alpha_cutoff = 0.5f}, LONG_SETS}, \
    {"foliage", {.alpha = GRAZE_ALPHA_PREMULTIPLIED}, LONG_SETS}
// clang-format on

const variant BUILD_VARIANTS[] = {
    {.desc.rounding = GRAZE_ROUNDING_FLOOR},
    {.desc.color = GRAZE_COLOR_SRGB},
    {.desc.format = GRAZE_FORMAT_RGBA16},
    {.desc = {.format = GRAZE_FORMAT_RGBA16, .color = GRAZE_COLOR_SRGB}},
    {.desc.kernel = GRAZE_KERNEL_GAUSSIAN},
    {.desc.kernel = GRAZE_KERNEL_LANCZOS},
    {.desc.kernel = GRAZE_KERNEL_KAISER},
    {.desc.kernel = GRAZE_KERNEL_MITCHELL},
    {.desc = {.kernel = GRAZE_KERNEL_CUSTOM,
              .weights = SHARPEN,
              .weight_count = G_N_ELEMENTS(SHARPEN)}},
    {"foliage", {.alpha = GRAZE_ALPHA_WEIGHTED}, EVERY_SET},
    {"foliage", {.alpha = GRAZE_ALPHA_COVERAGE, .alpha_cutoff = 0.5f}, EVERY_SET},
    FORMAT_AND_MODE_VARIANTS(GATE_AND_LONG_SETS),
    {"bumps", {.format = GRAZE_FORMAT_RG8, .color = GRAZE_COLOR_NORMAL}, LONG_SETS},
};

const variant SAMPLING_VARIANTS[] = {
    {.texture = "brick:511"},
    {.desc.color = GRAZE_COLOR_SRGB},
    {.desc.format = GRAZE_FORMAT_RGBA16},
    {.desc = {.format = GRAZE_FORMAT_RGBA16, .color = GRAZE_COLOR_SRGB}},
    {.desc = {.wrap_u = GRAZE_WRAP_CLAMP, .wrap_v = GRAZE_WRAP_CLAMP}},
    {.desc = {.wrap_u = GRAZE_WRAP_MIRROR, .wrap_v = GRAZE_WRAP_MIRROR}},
    {.desc = {.wrap_u = GRAZE_WRAP_BORDER, .wrap_v = GRAZE_WRAP_BORDER}},
    FORMAT_AND_MODE_VARIANTS(LONG_SETS),
};

const size_t BUILD_VARIANT_COUNT = G_N_ELEMENTS(BUILD_VARIANTS);
const size_t SAMPLING_VARIANT_COUNT = G_N_ELEMENTS(SAMPLING_VARIANTS);

/* grazetools/layers.py names them too. */
const char *const OBLONG_TEXTURES[] = {"brick:256x64", "foliage:64x256", NULL};

const set_inputs SETS[] = {
    [SET_QUICK] = {{"brick"}, {"floor-turned"}, {"noise:256", "noise:1024"}},
    [SET_DEFAULT] = {{"brick", "noise"},
                     {"floor", "floor-rolled"},
                     {"noise:1024", "noise:256", "noise:1023", "noise:4096"}},
    [SET_FULL] = {.textures = {"checker", "noise", "zone-plate", "brick", "moss", "foliage"},
                  .builds = {"noise:4096", "noise:64", "noise:256", "noise:1023", "noise:1024",
                             "noise:1920x1080", "noise:4095", "noise:8192", "noise:16384"}},
    [SET_GATE] = {{"brick"}, {"floor-turned"}, {"noise:512", "noise:511", "noise:2048"}},
};
