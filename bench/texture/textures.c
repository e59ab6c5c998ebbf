#include "textures.h"

#include "image/conversion.h"
#include "support/cube_faces.h"
#include "support/input_files.h"

#include <math.h>

enum { DEFAULT_SIDE = 512 };

struct builtin_texture {
    const char *name;
    /* Sets the channels that differ from opaque black, from 0 to 255. */
    void (*texel)(uint32_t x, uint32_t y, const image *picture, double rgba[4]);
    /* A cube map has this instead, and so no seams. It is given a point on the sphere that touches
     * the faces, in texels, so that its detail is as fine at every size. */
    void (*on_sphere)(vec3 point, double rgba[4]);
};

static uint32_t scramble(uint32_t x, uint32_t y, uint32_t seed) {
    uint64_t bits = (((uint64_t)y << 32 | x) + seed * 0x632be59bd9b4e019U) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return (uint32_t)((bits ^ bits >> 32) * 0xd6e8feb86659fd93U >> 32);
}

static double white_noise(uint32_t x, uint32_t y, uint32_t seed) {
    return scramble(x, y, seed) * 0x1p-32;
}

double value_noise(double x, double y, uint32_t period, uint32_t seed) {
    double s = x - floor(x);
    double t = y - floor(y);
    s = s * s * (3 - 2 * s);
    t = t * t * (3 - 2 * t);
    double sum = 0;
    for (uint32_t corner = 0; corner < 4; corner++)
        sum += (corner % 2 ? s : 1 - s) * (corner / 2 ? t : 1 - t) *
               white_noise(((uint32_t)x + corner % 2) % period, ((uint32_t)y + corner / 2) % period,
                           seed);
    return sum;
}

/* At 32x32 this is the published test image; at other sizes its gradient is stretched. */
static void checker(uint32_t x, uint32_t y, const image *picture, double rgba[4]) {
    bool dark = (x / 2 + y / 2) % 2;
    uint32_t gain = 40 * x / MAX(1, picture->width - 1);
    uint32_t loss = gain / 2;
    rgba[0] = dark ? 44 : 236;
    rgba[1] = (dark ? 52 : 230) - loss;
    rgba[2] = (dark ? 84 : 202) + gain;
}

static void noise(uint32_t x, uint32_t y, G_GNUC_UNUSED const image *picture, double rgba[4]) {
    uint32_t bits = scramble(x, y, 1);
    for (int c = 0; c < 3; c++)
        rgba[c] = bits >> 8 * c & 0xff;
}

/* Its rings reach the Nyquist limit at the middle of each edge. */
static void zone_plate(uint32_t x, uint32_t y, const image *picture, double rgba[4]) {
    double s = x + 0.5 - picture->width / 2.0;
    double t = y + 0.5 - picture->height / 2.0;
    rgba[0] = rgba[1] = rgba[2] =
        127.5 + 127.5 * cosine_of_turns((s * s / picture->width + t * t / picture->height) / 2);
}

static void brick(uint32_t x, uint32_t y, const image *picture, double rgba[4]) {
    static const double clay[] = {170, 84, 58};
    static const double mortar[] = {205, 200, 186};
    uint32_t course = y / 16;
    uint32_t along = (x + course % 2 * 16) % picture->width;
    bool is_mortar = y % 16 < 2 || along % 32 < 2;
    double tone = is_mortar ? 0.9 : 0.55 + 0.5 * white_noise(along / 32, course, 2);
    tone += 0.2 * value_noise(x / 4.0, y / 4.0, 128, 3) + 0.16 * white_noise(x, y, 4) - 0.1;
    for (int c = 0; c < 3; c++)
        rgba[c] = tone * (is_mortar ? mortar[c] : clay[c]);
}

/* Octaves of noise, with about a photograph's spectrum. */
static void moss(uint32_t x, uint32_t y, G_GNUC_UNUSED const image *picture, double rgba[4]) {
    double light = 0.2 * white_noise(x, y, 5);
    for (uint32_t cell = 2; cell <= 16; cell *= 2)
        light += 0.2 * value_noise((double)x / cell, (double)y / cell, DEFAULT_SIDE / cell, cell);
    rgba[0] = 300 * light - 70;
    rgba[1] = 400 * light - 60;
    rgba[2] = 200 * light - 50;
}

/* With an alpha channel, for the alpha modes. */
static void foliage(uint32_t x, uint32_t y, const image *picture, double rgba[4]) {
    moss(x, y, picture, rgba);
    rgba[3] = 600 * value_noise(x / 4.0, y / 4.0, 128, 6) - 250;
}

/* Unit vectors, for --color=normal. */
static void bumps(uint32_t x, uint32_t y, G_GNUC_UNUSED const image *picture, double rgba[4]) {
    vec3 normal = unit((vec3){3 * value_noise(x / 4.0, y / 4.0, 128, 10) - 1.5,
                              3 * value_noise(x / 4.0, y / 4.0, 128, 11) - 1.5, 1});
    rgba[0] = 127.5 * (normal.x + 1);
    rgba[1] = 127.5 * (normal.y + 1);
    rgba[2] = 127.5 * (normal.z + 1);
}

/* Slices of value noise, with no period within any cube map. */
static double solid_noise(vec3 point, double cell, uint32_t seed) {
    const uint32_t period = 4 * GRAZE_MAX_SIDE;
    vec3 at = plus(times(point, 1 / cell), (vec3){GRAZE_MAX_SIDE, GRAZE_MAX_SIDE, GRAZE_MAX_SIDE});
    double share = at.z - floor(at.z);
    share = share * share * (3 - 2 * share);
    uint32_t slice = seed * period + (uint32_t)at.z;
    return (1 - share) * value_noise(at.x, at.y, period, slice) +
           share * value_noise(at.x, at.y, period, slice + 1);
}

/* Clouds over land, each with about a photograph's spectrum. */
static void cube_sky(vec3 point, double rgba[4]) {
    static const double blue[] = {50, 105, 200}, cloud[] = {250, 246, 238};
    static const double shade[] = {20, 45, 20}, sand[] = {215, 190, 110};
    double light = 0;
    for (uint32_t cell = 1; cell <= 27; cell *= 3)
        light += solid_noise(point, cell, cell) - 0.5;
    double share = CLAMP(0.5 + 0.7 * light, 0, 1);
    bool is_land = point.y < 0.1 * length_of(point) * light;
    for (int c = 0; c < 3; c++)
        rgba[c] = is_land ? shade[c] + share * (sand[c] - shade[c])
                          : blue[c] + share * (cloud[c] - blue[c]);
}

/* Thin rings round each axis, on a colour that says which way the point lies. */
static void cube_grid(vec3 point, double rgba[4]) {
    const double spacing = 12, at[] = {point.x, point.y, point.z};
    double line = 0;
    for (int c = 0; c < 3; c++)
        line = MAX(line, 1 - fabs(at[c] - spacing * floor(at[c] / spacing + 0.5)));
    for (int c = 0; c < 3; c++)
        rgba[c] = 255 * line + (1 - line) * (90 + 80 * at[c] / length_of(point));
}

static const builtin_texture PATTERNS[] = {{"checker", .texel = checker},
                                           {"noise", .texel = noise},
                                           {"zone-plate", .texel = zone_plate},
                                           {"brick", .texel = brick},
                                           {"moss", .texel = moss},
                                           {"foliage", .texel = foliage},
                                           {"bumps", .texel = bumps},
                                           {"cube-sky", .on_sphere = cube_sky},
                                           {"cube-grid", .on_sphere = cube_grid}};

const char *builtin_texture_name(size_t index) {
    return index < G_N_ELEMENTS(PATTERNS) ? PATTERNS[index].name : NULL;
}

/* Rows count through the faces. */
static vec3 point_on_sphere(uint32_t x, uint32_t y, uint32_t side) {
    double radius = side / 2.0;
    vec3 on_face = {x + 0.5 - radius, y % side + 0.5 - radius, radius};
    return times(unit(from_face(&CUBE_FACES[y / side], on_face)), radius);
}

static image *draw_pattern(const texture_source *texture) {
    image *picture = image_like(&(image){.width = texture->width,
                                         .height = texture->height,
                                         .layer_count = texture->is_cube ? GRAZE_CUBE_FACES : 0,
                                         .is_cube = texture->is_cube},
                                GRAZE_FORMAT_RGBA8);
#pragma omp parallel for if (is_worth_sharing(picture))
    for (uint32_t y = 0; y < picture->height * layers_in(picture); y++)
        for (uint32_t x = 0; x < picture->width; x++) {
            double rgba[4] = {0, 0, 0, 255};
            if (texture->is_cube)
                texture->pattern->on_sphere(point_on_sphere(x, y, picture->width), rgba);
            else
                texture->pattern->texel(x, y, picture, rgba);
            for (int c = 0; c < 4; c++)
                set_code(picture, (size_t)y * picture->width + x, c,
                         (unsigned)(CLAMP(rgba[c], 0, 255) + 0.5));
        }
    return picture;
}

/* Only an export keeps or applies these. */
static void note_ignored_labels(const char *label, const texture_file *file) {
    if (file->has_ktx_orientation)
        warn("%s: its KTXorientation is ignored: texels stay as stored", label);
    if (*file->labels.swizzle)
        warn("%s: its KTXswizzle of '%s' is ignored: channels stay as stored", label,
             file->labels.swizzle);
    if (!is_bt709(&file->labels.gamut))
        warn("%s: its primaries are not BT.709's, and are ignored: values stay as stored", label);
}

texture_source *texture_from_file(char *label, const char *name, texture_file *file) {
    texture_source *texture = g_new(texture_source, 1);
    *texture = (texture_source){.label = label,
                                .width = file->levels[0]->width,
                                .height = file->levels[0]->height,
                                .is_cube = file->levels[0]->is_cube,
                                .own = traits_of_file(file, name),
                                .level_count = file->level_count,
                                .compression = file->compression,
                                .block_bytes = file->block_bytes,
                                .file = file};
    print_notes_about(label, file->notes);
    note_ignored_labels(label, file);
    return texture;
}

/* That the spec starts with, or NULL. */
static const builtin_texture *find_pattern(const char *spec) {
    g_autofree char *name = g_strndup(spec, strcspn(spec, ":"));
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++)
        if (g_str_equal(name, PATTERNS[i].name))
            return &PATTERNS[i];
    return NULL;
}

bool is_builtin_texture(const char *spec) {
    return find_pattern(spec) &&
           g_regex_match_simple("^[^:]*(:\\d+(x\\d+)?)?$", spec, G_REGEX_RAW, 0);
}

static texture_file *read_or_fail(const char *path, const char *label) {
    GError *error = NULL;
    texture_file *file = texture_file_read(path, &error);
    if (!file)
        fail("%s: %s", path, error->message);
    if (file->levels[0]->is_cube)
        return file;
    if (layers_in(file->levels[0]) > 1)
        warn_once("%s: it is an array, and only the first of its %u layers is used", label,
                  layers_in(file->levels[0]));
    for (uint32_t level = 0; level < file->level_count; level++)
        *file->levels[level] = image_layer(file->levels[level], 0);
    return file;
}

texture_source *texture_open(const char *spec) {
    const builtin_texture *pattern = find_pattern(spec);
    if (pattern && !names_a_file(spec, is_builtin_texture(spec))) {
        texture_source *texture = g_new(texture_source, 1);
        *texture = (texture_source){.label = g_strdup(spec),
                                    .width = DEFAULT_SIDE,
                                    .height = DEFAULT_SIDE,
                                    .is_cube = pattern->on_sphere != NULL,
                                    .level_count = 1,
                                    .pattern = pattern};
        const char *colon = strchr(spec, ':');
        if (colon)
            parse_size("texture size", colon + 1,
                       texture->is_cube ? GRAZE_MAX_CUBE_SIDE : GRAZE_MAX_SIDE, &texture->width,
                       &texture->height);
        if (texture->is_cube && texture->width != texture->height)
            fail("texture '%s': a cube map's faces are square, so give one side", spec);
        return texture;
    }
    if (!g_file_test(spec, G_FILE_TEST_EXISTS)) {
        GString *names = g_string_new(NULL);
        for (size_t i = 0; builtin_texture_name(i); i++)
            g_string_append_printf(names, "%s%s", i ? ", " : "", builtin_texture_name(i));
        fail("texture '%s': no such file, and not a built-in (%s)", spec, names->str);
    }
    char *label = label_of_path(spec);
    texture_source *texture = texture_from_file(label, spec, read_or_fail(spec, label));
    texture->path = absolute_path(spec);
    return texture;
}

texture_file *builtin_texture_file(const char *spec) {
    texture_source *texture = texture_open(spec);
    texture_file *file = texture_file_new(draw_pattern(texture));
    texture_free(texture);
    return file;
}

const texture_file *texture_contents(texture_source *texture) {
    if (texture->file)
        return texture->file;
    texture->file = texture->pattern ? texture_file_new(draw_pattern(texture))
                                     : read_or_fail(texture->path, texture->label);
    const image *picture = texture->file->levels[0];
    if (picture->width != texture->width || picture->height != texture->height ||
        picture->format != texture->own.format || picture->is_cube != texture->is_cube ||
        texture->file->level_count != texture->level_count)
        fail("%s has changed during the run", texture->path);
    return texture->file;
}

const image *texture_level0(texture_source *texture, const graze_texture_desc *settled) {
    const image *own = texture_contents(texture)->levels[0];
    g_autofree char *form = g_strdup_printf("%d %d %d", settled->format, settled->color,
                                            is_premultiplying(settled->alpha));
    if (!texture->forms)
        texture->forms =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)image_free);
    if (!g_hash_table_contains(texture->forms, form))
        g_hash_table_insert(texture->forms, g_strdup(form),
                            convert_level(own, texture->own, settled, NULL));
    const image *converted = g_hash_table_lookup(texture->forms, form);
    return converted ? converted : own;
}

static void complete_chain(pyramid *chain, const texture_source *texture) {
    uint32_t last = texture->level_count - 1;
    g_autoptr(pyramid) tail =
        pyramid_build(&chain->levels[last], &chain->desc, GRAZE_PYRAMID_MIP, NULL);
    memcpy(chain->levels[last + 1].pixels, tail->block, tail->block_bytes);
    warn_once("%s: it holds %u of the %u levels; for the kernel 'file', the box builds the rest "
              "from its last",
              texture->label, texture->level_count, chain->layout.level_count);
}

pyramid *file_chain(texture_source *texture, const graze_texture_desc *settled) {
    const texture_file *file = texture_contents(texture);
    pyramid *chain = pyramid_new(texture_level0(texture, settled), settled, GRAZE_PYRAMID_MIP);
    for (uint32_t level = 1; level < file->level_count; level++) {
        g_autoptr(image) converted =
            convert_level(file->levels[level], texture->own, settled, NULL);
        memcpy(chain->levels[level].pixels, (converted ? converted : file->levels[level])->pixels,
               image_bytes(&chain->levels[level]));
    }
    if (file->level_count < chain->layout.level_count)
        complete_chain(chain, texture);
    return chain;
}

void note_losses(texture_source *texture, const texture_request *request,
                 const graze_texture_desc *settled) {
    /* A built-in's channels are nobody's loss. */
    if (texture->is_surveyed || (texture->pattern && settled->color != GRAZE_COLOR_NORMAL))
        return;
    texture->is_surveyed = true;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    if (request->has_color && settled->color == GRAZE_COLOR_NORMAL &&
        !texture->own.is_grey_and_alpha)
        note_stray_normals(texture_contents(texture)->levels[0], notes);
    survey_level(texture_contents(texture)->levels[0], texture->own, settled, notes);
    print_notes_about(texture->label, notes);
}

void texture_trim(texture_source *texture) {
    g_clear_pointer(&texture->forms, g_hash_table_unref);
    if (texture->pattern || texture->path)
        g_clear_pointer(&texture->file, texture_file_free);
}

void texture_free(texture_source *texture) {
    texture_trim(texture);
    texture_file_free(texture->file);
    g_free(texture->label);
    g_free(texture->path);
    g_free(texture);
}
