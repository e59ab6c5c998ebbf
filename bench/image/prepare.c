#include "prepare.h"

#include "conversion.h"

texel_traits traits_of_file(const texture_file *file) {
    return (texel_traits){file->levels[0]->format, file->names_color,
                          file->names_color ? file->color : GRAZE_COLOR_LINEAR,
                          file->is_premultiplied};
}

static void note_color(texel_traits own, const graze_texture_desc *desc, GPtrArray *notes) {
    bool is_srgb = desc->color == GRAZE_COLOR_SRGB;
    if (is_srgb && is_float(own.format) && is_float(desc->format))
        add_note(notes, "floats are linear light already, so --color=srgb is ignored");
    else if (is_srgb && is_float(desc->format))
        add_note(notes, "sRGB is decoded to linear light, as %s has no sRGB form",
                 FORMAT_NAMES[desc->format]);
    if (own.names_color && !is_float(own.format) && is_srgb != (own.color == GRAZE_COLOR_SRGB))
        add_note(notes, "it says that it is %s, but is taken as %s", COLOR_NAMES[own.color],
                 COLOR_NAMES[desc->color]);
}

static void settle_alpha(texel_traits own, graze_texture_desc *desc, GPtrArray *notes) {
    if (!has_alpha_channel(desc->format)) {
        if (desc->alpha)
            add_note(notes, "%s has no alpha, so --alpha is ignored", FORMAT_NAMES[desc->format]);
        desc->alpha = GRAZE_ALPHA_INDEPENDENT;
        desc->alpha_cutoff = 0;
    } else if (own.is_premultiplied && desc->color == GRAZE_COLOR_NORMAL) {
        add_note(notes, "it says that it is premultiplied, which is ignored for normals");
    } else if (own.is_premultiplied) {
        if (desc->alpha && desc->alpha != GRAZE_ALPHA_COVERAGE)
            add_note(notes, "its colours are premultiplied already, and stay as they are");
        desc->alpha = keeps_coverage(desc->alpha) ? GRAZE_ALPHA_PREMULTIPLIED_COVERAGE
                                                  : GRAZE_ALPHA_PREMULTIPLIED;
    }
}

bool settle_request(texel_traits own, const texture_request *request, graze_texture_desc *settled,
                    GPtrArray *notes, GError **error) {
    graze_texture_desc desc = request->desc;
    desc.format = request->has_format ? desc.format : own.format;
    desc.color = request->has_color ? desc.color : own.color;
    if (desc.color == GRAZE_COLOR_NORMAL &&
        MIN(channel_count(own.format), channel_count(desc.format)) < 2) {
        g_set_error(error, IMAGE_ERROR, "normals need two channels or more, and %s has one",
                    FORMAT_NAMES[channel_count(own.format) < 2 ? own.format : desc.format]);
        return false;
    }
    if (desc.color == GRAZE_COLOR_NORMAL && is_premultiplying(desc.alpha)) {
        g_set_error(error, IMAGE_ERROR, "it holds normals, which cannot be premultiplied");
        return false;
    }
    note_color(own, &desc, notes);
    settle_alpha(own, &desc, notes);
    if (is_float(desc.format) && desc.rounding) {
        add_note(notes, "%s is always rounded to the nearest, so --rounding is ignored",
                 FORMAT_NAMES[desc.format]);
        desc.rounding = GRAZE_ROUNDING_NEAREST;
    }
    *settled = desc;
    return true;
}

image *convert_level(const image *level, bool is_premultiplied, const graze_texture_desc *settled,
                     GPtrArray *notes) {
    bool is_unsound = survey_conversion(level, settled->format, settled->color, notes);
    image *converted = is_unsound || level->format != settled->format
                           ? convert_texels(level, settled->format, settled->color)
                           : NULL;
    if (is_premultiplied || !is_premultiplying(settled->alpha))
        return converted;
    graze_const_pixels straight = const_pixels(converted ? converted : level);
    if (!converted)
        converted = image_new(level->width, level->height, level->format);
    graze_texture_desc desc = describe_image(
        converted, &(graze_texture_desc){.color = settled->color}, GRAZE_PYRAMID_NONE);
    require_ok(graze_premultiply(&desc, straight, pixels_at(converted, 0, 0), NULL),
               "premultiplying");
    return converted;
}

prepared_texture *prepare_texture(const texture_file *file, const texture_request *request,
                                  GError **error) {
    g_autoptr(prepared_texture) prepared = g_new0(prepared_texture, 1);
    prepared->notes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < file->notes->len; i++)
        g_ptr_array_add(prepared->notes, g_strdup(file->notes->pdata[i]));
    graze_texture_desc settled;
    if (!settle_request(traits_of_file(file), request, &settled, prepared->notes, error))
        return NULL;
    prepared->converted =
        convert_level(file->levels[0], file->is_premultiplied, &settled, prepared->notes);
    prepared->level0 = prepared->converted ? prepared->converted : file->levels[0];
    prepared->desc = describe_image(prepared->level0, &settled, GRAZE_PYRAMID_MIP);
    return g_steal_pointer(&prepared);
}

void prepared_texture_free(prepared_texture *prepared) {
    if (!prepared)
        return;
    image_free(prepared->converted);
    g_ptr_array_unref(prepared->notes);
    g_free(prepared);
}
