/* The inputs of --cube and --array, joined into one texture. */
#include "mips.h"

#include "image/codecs/decoders.h"
#include "texture/texture_folder.h"
#include "texture/textures.h"
#include "workload/workload.h"

typedef struct layer {
    const char *spec;
    texture_file *file;
    texel_traits own; /* as it would be taken alone */
    uint32_t advised_level;
} layer;

static void check_inputs(const export_job *job, uint32_t count) {
    const char *flag = job->is_cube ? "--cube" : "--array";
    for (char **spec = job->layers; *spec; spec++)
        if (is_texture_folder(*spec) || is_model_file(*spec))
            fail("%s is a %s; %s takes images, named in their order", *spec,
                 is_texture_folder(*spec) ? "folder" : "model", flag);
    if (!job->is_cube || count == GRAZE_CUBE_FACES)
        return;
    g_autofree char *names = g_strjoinv(" ", job->layers);
    fail("--cube takes six images, in the order +X -X +Y -Y +Z -Z, and was given %u: %s%s", count,
         names, count == 1 ? "; a file that is a cube map already needs no --cube" : "");
}

static layer open_layer(const char *spec, const GArray *advice) {
    texture_file *file = open_for_export(spec);
    if (is_layered(file->levels[0]))
        fail("%s: it is %s, so it cannot be one layer; exported alone, it stays whole", spec,
             layered_noun(file->levels[0]));
    uint32_t advised =
        advice ? advised_first_level(advice, spec, file->levels[0], hash_image(0, file->levels[0]))
               : 0;
    apply_ktx_labels(file);
    return (layer){spec, file, traits_of_file(file, is_builtin_texture(spec) ? NULL : spec),
                   advised};
}

static graze_format format_for_both(graze_format a, graze_format b) {
    return a == b                                        ? a
           : is_float(a) || is_float(b)                  ? GRAZE_FORMAT_RGBA32F
           : is_16bit(a) || is_16bit(b)                  ? GRAZE_FORMAT_RGBA16
           : MAX(channel_count(a), channel_count(b)) < 3 ? GRAZE_FORMAT_RG8
                                                         : GRAZE_FORMAT_RGBA8;
}

/* Returns the shape of the whole. The limits are checked as soon as the first gives the size. */
static image open_layers(const export_job *job, const GArray *advice, layer *layers,
                         uint32_t count) {
    layers[0] = open_layer(job->layers[0], advice);
    image shape = *layers[0].file->levels[0];
    shape.layer_count = count;
    shape.is_cube = job->is_cube;
    GError *error = NULL;
    if (!check_layers(&shape, &error))
        fail("%s: %s", layers[0].spec, error->message);
    for (uint32_t k = 1; k < count; k++) {
        layers[k] = open_layer(job->layers[k], advice);
        const image *next = layers[k].file->levels[0];
        if (next->width != shape.width || next->height != shape.height)
            fail("%s is %ux%u, and %s is %ux%u; all %s must have one size", layers[k].spec,
                 next->width, next->height, layers[0].spec, shape.width, shape.height,
                 job->is_cube ? "faces" : "layers");
        shape.format = format_for_both(shape.format, next->format);
    }
    return shape;
}

/* An opaque layer is the same under any kind. */
static alpha_kind shared_alpha(const layer *layers, uint32_t count) {
    static const char *const NAMES[] = {[STRAIGHT_ALPHA] = "straight",
                                        [PREMULTIPLIED_ALPHA] = "premultiplied",
                                        [PREMULTIPLIED_CODES] = "premultiplied after encoding",
                                        [DATA_ALPHA] = "no opacity",
                                        [UNUSED_ALPHA] = "unused"};
    const layer *first = layers;
    for (const layer *next = layers; next < layers + count; next++) {
        if (next->own.is_opaque)
            continue;
        first = first->own.is_opaque ? next : first;
        if (next->own.alpha != first->own.alpha)
            fail("the alpha of %s is %s, and that of %s is %s; save them alike", next->spec,
                 NAMES[next->own.alpha], first->spec, NAMES[first->own.alpha]);
    }
    return first->own.alpha;
}

/* The whole says what its layers agree on, and has the strongest claim to a colour space. */
static void join_labels(const layer *layers, uint32_t count, const texture_request *request,
                        texture_file *whole) {
    whole->labels = (texel_labels){.alpha = shared_alpha(layers, count),
                                   .gamut = layers->file->labels.gamut,
                                   .ktx_transfer = layers->file->labels.ktx_transfer,
                                   .is_array = !whole->levels[0]->is_cube};
    whole->is_grey_and_alpha = true;
    for (const layer *next = layers; next < layers + count; next++) {
        const texture_file *file = next->file;
        if (file->labels.ktx_transfer != whole->labels.ktx_transfer && !request->has_color)
            fail("%s and %s have different transfer functions; --color takes their values as they "
                 "are",
                 layers->spec, next->spec);
        for (size_t i = 0; i < G_N_ELEMENTS(file->labels.gamut.xy); i++)
            if (file->labels.gamut.xy[i] != whole->labels.gamut.xy[i])
                whole->labels.gamut = (primaries){0};
        if (file->color_source > whole->color_source) {
            whole->color_source = file->color_source;
            whole->color = file->color;
        }
        whole->has_narrow_range |= file->has_narrow_range;
        whole->is_grey_and_alpha &= file->is_grey_and_alpha;
    }
    if (is_float(whole->levels[0]->format))
        whole->color = GRAZE_COLOR_LINEAR;
}

static void copy_layer(const layer *source, uint32_t index, const texture_request *request,
                       texture_file *whole) {
    texture_file *file = source->file;
    image target = image_layer(whole->levels[0], index);
    texel_traits own = traits_under(source->own, request);
    /* If all are, the export pairs those two channels itself. */
    own.is_grey_and_alpha &= !whole->is_grey_and_alpha;
    graze_texture_desc widened = {.format = target.format, .color = own.color};
    if (is_float(target.format) && !is_float(own.format) && own.color == GRAZE_COLOR_SRGB) {
        add_note(file->notes, "its sRGB is decoded to linear light, as other layers hold floats");
        if (is_premultiplied(own.alpha))
            widened.alpha = GRAZE_ALPHA_PREMULTIPLIED;
    }
    g_autoptr(image) converted = convert_level(file->levels[0], own, &widened, file->notes);
    memcpy(target.pixels, (converted ? converted : file->levels[0])->pixels, image_bytes(&target));
    bool holds_colours = own.color != GRAZE_COLOR_NORMAL && channel_count(own.format) > 2 &&
                         (!own.holds_data || own.names_color);
    if (holds_colours && !is_bt709(&file->labels.gamut) && is_bt709(&whole->labels.gamut)) {
        size_t clamped =
            convert_to_bt709(&target, stored_color(target.format, own.color), &file->labels.gamut);
        add_note(file->notes, "its primaries are converted to BT.709's, as the layers differ%s",
                 clamped ? "; colours outside those are clamped" : "");
    }
    for (guint i = 0; i < file->notes->len; i++) {
        g_autofree char *note = g_strjoin(": ", source->spec, file->notes->pdata[i], NULL);
        add_name_once(whole->notes, note);
    }
}

/* A name that hints at what most of the names do, as sky_n.png may be only the north face. NULL if
 * all layers are built in. */
static const char *typical_name(const layer *layers, uint32_t count) {
    uint32_t votes[HINT_DATA + 1] = {0};
    const char *name = NULL;
    for (const layer *next = layers; next < layers + count; next++) {
        if (is_builtin_texture(next->spec))
            continue;
        if (++votes[hint_in_name(next->spec, true)] > count / 2)
            return next->spec;
        name = "";
    }
    return name;
}

static texel_traits traits_of_whole(const layer *layers, uint32_t count,
                                    const texture_file *whole) {
    texel_traits own = traits_of_file(whole, typical_name(layers, count));
    /* Flat colours side by side may pass for unit vectors. */
    bool is_unanimous = !is_float(own.format);
    for (const layer *next = layers; next < layers + count; next++)
        is_unanimous &= next->own.color == layers->own.color;
    if (is_unanimous && own.color != layers->own.color && layers->own.reason) {
        own.color = layers->own.color;
        own.reason = layers->own.reason;
        own.holds_data = layers->own.holds_data;
        own.has_normal_texels = layers->own.has_normal_texels;
        return own;
    }
    /* Widening an 8-bit layer to 16 bits must not change what it is taken for. */
    bool is_by_depth = is_16bit(own.format) && !own.holds_data && !whole->color_source;
    for (const layer *next = layers; is_by_depth && next < layers + count; next++)
        if (next->own.color == GRAZE_COLOR_SRGB) {
            own.color = GRAZE_COLOR_SRGB;
            own.reason = "it has an 8-bit image";
        }
    return own;
}

static void note_overruled_layers(const layer *layers, uint32_t count, texel_traits own,
                                  const texture_request *request, GPtrArray *notes) {
    graze_color color = traits_under(own, request).color;
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    for (const layer *next = layers; next < layers + count && !is_float(own.format); next++)
        if (traits_under(next->own, request).color != color)
            add_name_once(others, next->spec);
    g_autofree char *names = first_few(others);
    if (others->len)
        add_note(notes,
                 "all its layers are taken as %s, which %s alone would not be; --color chooses",
                 COLOR_NAMES[color], names);
}

export_source join_layers(const export_job *job, const export_settings *settings) {
    const texture_request *request = &settings->request;
    uint32_t count = g_strv_length(job->layers);
    check_inputs(job, count);
    g_autofree layer *layers = g_new(layer, count);
    image shape = open_layers(job, settings->advice, layers, count);
    texture_file *whole = texture_file_new(image_like(&shape, shape.format));
    join_labels(layers, count, request, whole);
    uint32_t advised = UINT32_MAX;
    for (uint32_t k = 0; k < count; k++) {
        advised = MIN(advised, layers[k].advised_level);
        copy_layer(&layers[k], k, request, whole);
        g_clear_pointer(&layers[k].file, texture_file_free);
    }
    texel_traits own = traits_of_whole(layers, count, whole);
    note_overruled_layers(layers, count, own, request, whole->notes);
    return (export_source){whole, own, hash_image(0, whole->levels[0]), advised};
}
