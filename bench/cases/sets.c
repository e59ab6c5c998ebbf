#include "sets.h"

/* Contenders */

#define HEADLINE_NAMES " isotropic/trilinear aniso/graze aniso/graze-smooth "
/* Feline and vulkan-sharp are there to be compared with, and fetch as the others do. */
#define MAIN_NAMES HEADLINE_NAMES "aniso/nsample aniso/vulkan build/mip "

static const contender_list EVERYONE = {.plugins = ALL_PLUGINS, .every_n = true};
static const contender_list HEADLINE = {HEADLINE_NAMES, ALL_PLUGINS, .in_both_layouts = &HEADLINE};
static const contender_list MAIN = {MAIN_NAMES, ALL_PLUGINS, .in_both_layouts = &HEADLINE};
static const contender_list MAIN_AND_FLOOR = {MAIN_NAMES "build/memory-floor ", ALL_PLUGINS,
                                              .in_both_layouts = &HEADLINE};
static const contender_list LIBRARY = {HEADLINE_NAMES, LIBRARY_PLUGINS,
                                       .in_both_layouts = &HEADLINE};
/* The library has code of its own for one pixel of these. */
static const contender_list ONE_PIXEL = {HEADLINE_NAMES "isotropic/bilinear aniso/ewa ", NO_PLUGINS,
                                         .in_both_layouts = &HEADLINE};
static const contender_list CUBE_GATE = {" isotropic/trilinear aniso/graze build/mip ",
                                         .plugins = ALL_PLUGINS};
static const contender_list DENSE_BUILD = {" build/dense ", .plugins = NO_PLUGINS};

/* Variants of an input */

static const variant ODD_SIZE[] = {{.texture = "brick:511"}};
static const variant SRGB[] = {{.desc.color = GRAZE_COLOR_SRGB}};
static const variant ACROSS_SEAMS[] = {{.desc.kernel = GRAZE_KERNEL_LANCZOS}};
static const variant NORMALS[] = {{"bumps", {.color = GRAZE_COLOR_NORMAL}}};
static const variant TWO_CHANNEL_NORMALS[] = {
    {"bumps", {.format = GRAZE_FORMAT_RG8, .color = GRAZE_COLOR_NORMAL}}};
static const variant ALPHA_MODES[] = {
    {"foliage", {.alpha = GRAZE_ALPHA_WEIGHTED_COVERAGE, .alpha_cutoff = 0.5f}},
    {"foliage", {.alpha = GRAZE_ALPHA_PREMULTIPLIED}},
};
static const variant OTHER_FORMATS[] = {
    {.desc.format = GRAZE_FORMAT_R8},      {.desc.format = GRAZE_FORMAT_RG8},
    {.desc.format = GRAZE_FORMAT_BGRA8},   {.desc.format = GRAZE_FORMAT_RGBA16F},
    {.desc.format = GRAZE_FORMAT_RGBA32F}, {.desc.format = GRAZE_FORMAT_R32F},
};
static const variant GATE_FORMATS[] = {
    {.desc.format = GRAZE_FORMAT_R8},
    {.desc.format = GRAZE_FORMAT_RGBA16F},
    {.desc.format = GRAZE_FORMAT_RGBA32F},
};
static const variant SAMPLING_SETTINGS[] = {
    {.desc.color = GRAZE_COLOR_SRGB},
    {.desc.format = GRAZE_FORMAT_RGBA16},
    {.desc = {.format = GRAZE_FORMAT_RGBA16, .color = GRAZE_COLOR_SRGB}},
    {.desc = {.wrap_u = GRAZE_WRAP_CLAMP, .wrap_v = GRAZE_WRAP_CLAMP}},
    {.desc = {.wrap_u = GRAZE_WRAP_MIRROR, .wrap_v = GRAZE_WRAP_MIRROR}},
    {.desc = {.wrap_u = GRAZE_WRAP_BORDER, .wrap_v = GRAZE_WRAP_BORDER}},
};
static const float SHARPEN[] = {-0.125f, 0.625f, 0.625f, -0.125f};
static const variant BUILD_SETTINGS[] = {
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
    {"foliage", {.alpha = GRAZE_ALPHA_WEIGHTED}},
    {"foliage", {.alpha = GRAZE_ALPHA_COVERAGE, .alpha_cutoff = 0.5f}},
};
static const variant DENSE_BUILD_SETTINGS[] = {
    {.desc.color = GRAZE_COLOR_SRGB},
    {"foliage", {.alpha = GRAZE_ALPHA_WEIGHTED}},
};

/* Cases on an input. A row starts with its sets, what leaves it out, and its contenders. */

#define ON(list) .variants = (list), .variant_count = G_N_ELEMENTS(list)

enum {
    LONG_SETS = SET_DEFAULT | SET_FULL,
    NOT_GATE = SET_QUICK | LONG_SETS,
    ALL_SETS = NOT_GATE | SET_GATE
};
enum {
    NEVER = 0,
    LATER_VIEW = LATER_TEXTURE | LATER_SCENE,
    NO_EXTRAS = SHORT_RUN | LATER_VIEW,
    NO_VARIANTS = NO_EXTRAS | GIVEN_SETTING,
    NO_BUILD_VARIANTS = LATER_TEXTURE | GIVEN_SETTING | SHORT_RUN_OF_GIVEN_TEXTURE
};

static const case_row SAMPLING[] = {
    {NOT_GATE, NEVER, &EVERYONE, .is_called_as_given = true, .with_plane_uvs = &EVERYONE,
     .is_asked_for = true, .least_dense_n = 1},
    {SET_GATE, NEVER, &EVERYONE, .is_called_as_given = true, .with_plane_uvs = &EVERYONE,
     .is_asked_for = true, .least_dense_n = 8},

    /* Other calls. A gate that is told how the renderer calls holds it to no other way. */
    {NOT_GATE, NO_EXTRAS, &EVERYONE, .batches = {1, 4, 16, 256}},
    {NOT_GATE, NO_EXTRAS, &MAIN, .uv = UV_PLANE},
    {NOT_GATE, NO_EXTRAS, &MAIN, .uv = UV_DIFFERENCES},
    {NOT_GATE, NO_EXTRAS, &MAIN, .uv = UV_QUADS},
    {NOT_GATE, NO_EXTRAS, &LIBRARY, .batches = {16, 256}, .uv = UV_QUADS},
    {NOT_GATE, NO_EXTRAS, &ONE_PIXEL, .batches = {1}},
    {SET_GATE, NO_EXTRAS | GIVEN_CALL, &MAIN, .batches = {1, 4, 16, 256}},
    {SET_GATE, NO_EXTRAS | GIVEN_CALL, &MAIN, .uv = UV_PLANE, .least_dense_n = 16},
    {SET_GATE, NO_EXTRAS | GIVEN_CALL, &MAIN, .uv = UV_DIFFERENCES},
    {SET_GATE, NO_EXTRAS | GIVEN_CALL, &MAIN, .uv = UV_QUADS, .least_dense_n = 16},
    {SET_GATE, NO_EXTRAS | GIVEN_CALL, &LIBRARY, .batches = {16, 256}, .uv = UV_QUADS},
    {SET_GATE, NO_EXTRAS | GIVEN_CALL, &ONE_PIXEL, .batches = {1}},
    {SET_GATE, NO_EXTRAS | GIVEN_CALL, &LIBRARY, .batches = {1}, .least_dense_n = 16},

    /* Other settings. */
    {NOT_GATE, NO_VARIANTS | FIXED_TEXTURE, &MAIN, ON(ODD_SIZE)},
    {NOT_GATE, NO_VARIANTS, &MAIN, ON(SAMPLING_SETTINGS), .with_plane_uvs = &HEADLINE,
     .plane_uvs_need_srgb = true},
    {LONG_SETS, NO_VARIANTS, &MAIN, ON(OTHER_FORMATS), .with_plane_uvs = &HEADLINE},
    {LONG_SETS, NO_VARIANTS | FIXED_TEXTURE, &MAIN, ON(NORMALS)},
    {LONG_SETS, NO_VARIANTS | FIXED_TEXTURE, &MAIN, ON(ALPHA_MODES)},
    {SET_GATE, NO_VARIANTS | FIXED_TEXTURE, &MAIN, ON(ODD_SIZE), .is_called_as_given = true},
    {SET_GATE, NO_VARIANTS, &MAIN, ON(SAMPLING_SETTINGS), .is_called_as_given = true},
    {SET_GATE, NO_VARIANTS, &MAIN, ON(GATE_FORMATS), .is_called_as_given = true},
    {SET_GATE, NO_VARIANTS, &LIBRARY, ON(SRGB), .is_called_as_given = true, .least_dense_n = 16},

    /* A few of those, as renderers use them, for which even the default run has time. */
    {SET_DEFAULT, GIVEN_ANY, &HEADLINE, .batches = {4}, .is_brief = true},
    {SET_DEFAULT, GIVEN_ANY, &HEADLINE, .uv = UV_QUADS, .is_brief = true},
    {SET_DEFAULT, GIVEN_ANY, &LIBRARY, .batches = {16}, .uv = UV_QUADS, .is_brief = true},
    {SET_DEFAULT, GIVEN_ANY, &HEADLINE, ON(SRGB), .with_plane_uvs = &HEADLINE, .is_brief = true,
     .least_dense_n = 16},
    {SET_DEFAULT, GIVEN_ANY | LATER_VIEW, &HEADLINE, ON(OTHER_FORMATS), .with_plane_uvs = &HEADLINE,
     .is_brief = true},
    {SET_DEFAULT, GIVEN_ANY | LATER_VIEW, &HEADLINE, ON(NORMALS), .is_brief = true},
    {SET_DEFAULT, GIVEN_ANY | LATER_VIEW, &HEADLINE, ON(ALPHA_MODES), .is_brief = true},

    {NOT_GATE, GIVEN_KERNEL, &EVERYONE, .on_file_levels = true, .is_called_as_given = true,
     .with_plane_uvs = &EVERYONE, .is_asked_for = true},
};

static const case_row BUILDS[] = {
    {ALL_SETS, NEVER, &EVERYONE, .is_asked_for = true},
    {NOT_GATE, GIVEN_KERNEL, &EVERYONE, .on_file_levels = true, .is_asked_for = true},
    {ALL_SETS, NO_BUILD_VARIANTS, &MAIN, ON(BUILD_SETTINGS)},
    {ALL_SETS, NO_BUILD_VARIANTS, &DENSE_BUILD, ON(DENSE_BUILD_SETTINGS)},
    {LONG_SETS, NO_BUILD_VARIANTS, &MAIN_AND_FLOOR, ON(OTHER_FORMATS)},
    {SET_GATE, NO_BUILD_VARIANTS, &MAIN, ON(GATE_FORMATS)},
    /* A user's picture is no normal map. */
    {LONG_SETS | SET_GATE, NO_BUILD_VARIANTS | FIXED_TEXTURE, &MAIN, ON(NORMALS)},
    {LONG_SETS, NO_BUILD_VARIANTS, &MAIN, ON(ALPHA_MODES)},
    {LONG_SETS, NO_BUILD_VARIANTS | FIXED_TEXTURE, &MAIN, ON(TWO_CHANNEL_NORMALS)},
};

static const case_row LARGE_FRAME[] = {{ALL_SETS, NEVER, &MAIN, .with_plane_uvs = &MAIN}};
static const case_row LIBRARY_ROUTES[] = {
    {ALL_SETS, NEVER, &LIBRARY, .uv = UV_PLANE},
    {ALL_SETS, NEVER, &LIBRARY, .batches = {1}},
};
static const case_row OBLONG_SAMPLING[] = {
    {ALL_SETS, FIXED_TEXTURE, &MAIN, .is_called_as_given = true}};
static const case_row OBLONG_BUILDS[] = {{ALL_SETS, NEVER, .contenders = &EVERYONE}};

static const case_row CUBE_SAMPLING[] = {
    {NOT_GATE, NEVER, &EVERYONE, .is_called_as_given = true, .is_asked_for = true,
     .least_dense_n = 1},
    {SET_GATE, NO_CUBE_GIVEN, &EVERYONE, .is_called_as_given = true, .is_asked_for = true,
     .least_dense_n = 8},
    {SET_GATE, NEVER, &CUBE_GATE, .is_called_as_given = true},
    {ALL_SETS, NO_EXTRAS | GIVEN_CALL, &CUBE_GATE, .batches = {1}},
    {ALL_SETS, NO_EXTRAS | GIVEN_CALL, &CUBE_GATE, .uv = UV_QUADS},
    {NOT_GATE, NO_VARIANTS, &HEADLINE, ON(SRGB)},
    {NOT_GATE, GIVEN_KERNEL, &EVERYONE, .on_file_levels = true, .is_called_as_given = true,
     .is_asked_for = true},
};
static const case_row CUBE_BUILDS[] = {
    {ALL_SETS, NO_CUBE_GIVEN, &EVERYONE, .is_asked_for = true},
    {SET_GATE, NO_BUILD_VARIANTS, &CUBE_GATE, ON(ACROSS_SEAMS)},
};

/* Inputs. A row starts with its sets, what leaves it out, its textures and its scenes. */

#define RUNS(list) .cases = (list), .case_count = G_N_ELEMENTS(list)
/* grazetools/layers.py names them too. */
#define OBLONG_TEXTURES "brick:256x64", "foliage:64x256"

enum { NO_OTHER_VIEWS = GIVEN_INPUT | GIVEN_CALL | LATER_KERNEL };

// clang-format off
const input_row INPUT_ROWS[] = {
    {SET_QUICK | SET_GATE, NEVER, {"brick"}, {"floor-turned"}, RUNS(SAMPLING)},
    {SET_DEFAULT, NEVER, {"brick", "noise"}, {"floor", "floor-rolled"}, RUNS(SAMPLING)},
    {SET_FULL, NEVER, {"checker", "noise", "zone-plate", "brick", "moss", "foliage"},
     .has_every_scene = true, RUNS(SAMPLING)},
    {NOT_GATE, SHORT_RUN | GIVEN_INPUT | GIVEN_SIZE, {"noise:8192"}, {"floor-rolled"},
     RUNS(LARGE_FRAME), .viewport = {.width = 3840, .height = 2160}, .too_large_for_truth = true},

    /* The library takes other routes there, so its gate holds it to each kind of view. */
    {SET_GATE, NO_OTHER_VIEWS, {"brick"}, {"floor-far"}, RUNS(LIBRARY_ROUTES)},
    {SET_GATE, NO_OTHER_VIEWS, {"brick:2048"}, {"floor-turned"}, RUNS(LIBRARY_ROUTES),
     .too_large_for_truth = true},
    {SET_GATE, NO_OTHER_VIEWS, {"brick"}, {"wall", "head-on", "magnified"}, RUNS(LIBRARY_ROUTES)},

    /* The first size is the one that the variants take. */
    {SET_QUICK, NEVER, {"noise:256", "noise:1024"}, RUNS(BUILDS)},
    {SET_DEFAULT, NEVER, {"noise:1024", "noise:256", "noise:1023", "noise:4096"}, RUNS(BUILDS)},
    {SET_FULL, NEVER, {"noise:4096", "noise:64", "noise:256", "noise:1023", "noise:1024",
                        "noise:1920x1080", "noise:4095", "noise:8192", "noise:16384"}, RUNS(BUILDS)},
    {SET_GATE, NEVER, {"noise:512", "noise:511", "noise:2048"}, RUNS(BUILDS)},

    /* One is wide, and one is tall and has alpha. */
    {SET_GATE, GIVEN_TEXTURE | LATER_SCENE | LATER_KERNEL, {OBLONG_TEXTURES}, {"floor-turned"},
     RUNS(OBLONG_SAMPLING)},
    {SET_GATE, GIVEN_TEXTURE | LATER_KERNEL, {OBLONG_TEXTURES}, RUNS(OBLONG_BUILDS)},

    {SET_QUICK, NO_CUBE_GIVEN, {"cube-sky"}, {"panorama"}, RUNS(CUBE_SAMPLING), .has_cubes = true},
    {SET_DEFAULT, NO_CUBE_GIVEN, {"cube-sky"}, {"panorama", "ball"}, RUNS(CUBE_SAMPLING),
     .has_cubes = true},
    {SET_FULL, NEVER, {"cube-sky", "cube-grid"}, {"panorama", "ball"}, RUNS(CUBE_SAMPLING),
     .has_cubes = true},
    {SET_GATE, NEVER, {"cube-sky:256"}, {"panorama", "ball"}, RUNS(CUBE_SAMPLING),
     .has_cubes = true},
    /* Only of the user's own, so that a plot of builds stays one of flat textures. */
    {NOT_GATE, NEVER, {NULL}, RUNS(CUBE_BUILDS), .has_cubes = true},
    {SET_GATE, NEVER, {"cube-sky:256"}, RUNS(CUBE_BUILDS), .has_cubes = true},
};
// clang-format on

const size_t INPUT_ROW_COUNT = G_N_ELEMENTS(INPUT_ROWS);
