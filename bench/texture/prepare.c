#include "prepare.h"

#include "image/conversion.h"
#include "image/straight_alpha.h"

texel_traits traits_under(texel_traits own, const texture_request *request) {
    if (request->has_color) {
        own.color = request->desc.color;
        own.reason = own.reason ? "--color says so" : NULL;
    } else if (request->rule == COLOR_AS_NAMED) {
        own.color = own.named_color;
        own.reason = !own.reason       ? NULL
                     : own.names_color ? "its file says so"
                                       : "it names no other";
    } else if (request->rule == COLOR_FOR_PLUGIN && own.color != GRAZE_COLOR_LINEAR) {
        own.reason = own.color == GRAZE_COLOR_SRGB ? "a plug-in cannot take sRGB"
                                                   : "a plug-in cannot build normals";
        own.color = GRAZE_COLOR_LINEAR;
    }
    return own;
}

static void note_color(texel_traits own, const texture_request *request,
                       const graze_texture_desc *desc, GPtrArray *notes) {
    bool is_srgb = desc->color == GRAZE_COLOR_SRGB;
    if (is_srgb && !is_float(own.format) && is_float(desc->format))
        add_note(notes, "sRGB is decoded to linear light, as %s has no sRGB form",
                 FORMAT_NAMES[desc->format]);
    if (!request->has_color)
        return;
    if (is_srgb && is_float(own.format) && is_float(desc->format))
        add_note(notes, "floats are linear light already, so --color=srgb is ignored");
    if (own.names_color && !is_float(own.format) &&
        is_srgb != (own.named_color == GRAZE_COLOR_SRGB))
        add_note(notes, "it says that it is %s, but is taken as %s", COLOR_NAMES[own.named_color],
                 COLOR_NAMES[desc->color]);
    if (own.has_normal_texels && desc->color != GRAZE_COLOR_NORMAL)
        add_note(notes, "its texels are plainly a normal map's, but --color takes it as %s",
                 COLOR_NAMES[desc->color]);
}

static graze_alpha premultiplied_mode(graze_alpha alpha) {
    return keeps_coverage(alpha) ? GRAZE_ALPHA_PREMULTIPLIED_COVERAGE : GRAZE_ALPHA_PREMULTIPLIED;
}

static void settle_alpha(texel_traits own, const texture_request *request, graze_texture_desc *desc,
                         GPtrArray *notes) {
    if (!has_alpha_channel(desc->format)) {
        if (desc->alpha)
            add_note(notes, "%s has no alpha, so --alpha is ignored", FORMAT_NAMES[desc->format]);
        desc->alpha = GRAZE_ALPHA_INDEPENDENT;
        desc->alpha_cutoff = 0;
    } else if (is_premultiplied(own.alpha) && desc->color == GRAZE_COLOR_NORMAL) {
        add_note(notes, "it says that it is premultiplied, which is ignored for normals");
    } else if (is_premultiplied(own.alpha) && (desc->alpha || !request->has_alpha)) {
        if (desc->alpha && desc->alpha != GRAZE_ALPHA_COVERAGE)
            add_note(notes, "its colours are premultiplied already");
        desc->alpha = premultiplied_mode(desc->alpha);
    }
}

bool settle_request(texel_traits own, const texture_request *request, graze_texture_desc *settled,
                    GPtrArray *notes, GError **error) {
    graze_texture_desc desc = request->desc;
    desc.format = request->has_format ? desc.format : own.format;
    desc.color = traits_under(own, request).color;
    bool has_one_channel = MIN(channel_count(own.format), channel_count(desc.format)) < 2;
    if (desc.color == GRAZE_COLOR_NORMAL && (has_one_channel || is_premultiplying(desc.alpha))) {
        g_set_error(error, IMAGE_ERROR, "%s%s",
                    has_one_channel ? "normals need two channels or more, and it would have one"
                                    : "it holds normals, which cannot be premultiplied",
                    request->has_color ? "" : "; --color=linear takes it as data");
        return false;
    }
    note_color(own, request, &desc, notes);
    settle_alpha(own, request, &desc, notes);
    if (is_float(desc.format) && desc.rounding) {
        add_note(notes, "%s is always rounded to the nearest, so --rounding is ignored",
                 FORMAT_NAMES[desc.format]);
        desc.rounding = GRAZE_ROUNDING_NEAREST;
    }
    *settled = desc;
    return true;
}

texture_request request_for_use(texture_request request, const image_use *use) {
    if (use->content > CONTENT_COLOR)
        request.desc.alpha = GRAZE_ALPHA_INDEPENDENT;
    return request;
}

void settle_shipped_alpha(texel_traits own, const image_use *use, const texture_request *request,
                          graze_texture_desc *settled) {
    bool is_builtin = !own.reason;
    if (request->has_alpha || is_builtin || own.is_opaque || own.alpha >= DATA_ALPHA ||
        !has_alpha_channel(settled->format) || settled->color == GRAZE_COLOR_NORMAL)
        return;
    bool is_opacity =
        (!own.holds_data || settled->color == GRAZE_COLOR_SRGB) && !own.has_gloss_in_alpha;
    graze_alpha alpha = use->content != CONTENT_UNKNOWN ? use->alpha
                        : is_opacity                    ? GRAZE_ALPHA_WEIGHTED
                                                        : GRAZE_ALPHA_INDEPENDENT;
    settled->alpha = is_premultiplying(settled->alpha) ? premultiplied_mode(alpha) : alpha;
    settled->alpha_cutoff = use->cutoff;
}

/* NULL unless the settings ask for the two channels that the file stores as grey and alpha. */
static image *paired_channels(const image *level, texel_traits own,
                              const graze_texture_desc *settled) {
    if (!own.is_grey_and_alpha ||
        (channel_count(settled->format) != 2 && settled->color != GRAZE_COLOR_NORMAL))
        return NULL;
    image *pair = image_like(level, GRAZE_FORMAT_RG8);
    for (size_t i = 0; i < pixel_count(level); i++)
        for (int c = 0; c < 2; c++)
            set_unit(pair, i, c, get_unit(level, i, 3 * c));
    return pair;
}

void survey_level(const image *level, texel_traits own, const graze_texture_desc *settled,
                  GPtrArray *notes) {
    g_autoptr(image) pair = paired_channels(level, own, settled);
    survey_conversion(pair ? pair : level, settled->format, settled->color, notes);
}

static void premultiply(const image *straight, graze_color color, image *target) {
    for (uint32_t layer = 0; layer < layers_in(target); layer++) {
        image from = image_layer(straight, layer), to = image_layer(target, layer);
        graze_texture_desc desc =
            describe_image(&to, &(graze_texture_desc){.color = color}, GRAZE_PYRAMID_NONE);
        require_ok(graze_premultiply(&desc, const_pixels(&from), pixels_at(&to, 0, 0), NULL),
                   "premultiplying");
    }
}

image *convert_level(const image *level, texel_traits own, const graze_texture_desc *settled,
                     GPtrArray *notes) {
    g_autoptr(image) unpacked = paired_channels(level, own, settled);
    /* A product of sRGB codes is darker than the product in linear light that filters need. */
    if (own.alpha == PREMULTIPLIED_CODES && settled->color == GRAZE_COLOR_SRGB &&
        !is_float(level->format) && is_premultiplying(settled->alpha)) {
        unpacked = divided_by_alpha(level, GRAZE_COLOR_LINEAR);
        own.alpha = STRAIGHT_ALPHA;
    }
    const image *source = unpacked ? unpacked : level;
    bool is_unsound = survey_conversion(source, settled->format, settled->color, notes);
    image *converted = is_unsound || source->format != settled->format
                           ? convert_texels(source, settled->format, settled->color)
                           : g_steal_pointer(&unpacked);
    if (is_premultiplied(own.alpha) || !is_premultiplying(settled->alpha))
        return converted;
    image *product = converted ? converted : image_like(level, level->format);
    premultiply(converted ? converted : level, settled->color, product);
    return product;
}
