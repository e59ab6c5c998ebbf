#include "relabel.h"

#include "image/codecs/decoders.h"
#include "image/conversion.h"
#include "image/straight_alpha.h"
#include "image/transfer.h"

typedef enum container { PNG, EXR, KTX2, DDS } container;
static const char *const CONTAINER_NAMES[] = {"PNG", "OpenEXR", "KTX2", "DDS"};

typedef struct fitting {
    texture_file *file;
    texel_traits own;
    const texture_request *request;
    container target;
    graze_texture_desc settled;
    texel_labels labels;
    GPtrArray *notes;
} fitting;

static void replace_level0(texture_file *file, image *picture) {
    if (!picture)
        return;
    image_free(file->levels[0]);
    file->levels[0] = picture;
}

/* Into four channels, as any of them may be filled. */
static image *swizzled(const image *source, const char *swizzle) {
    static const char CHOICES[] = "rgba01";
    graze_format format = has_alpha_channel(source->format) ? source->format
                          : is_float(source->format)        ? GRAZE_FORMAT_RGBA32F
                                                            : GRAZE_FORMAT_RGBA8;
    image *result = image_like(source, format);
    for (int c = 0; c < 4; c++) {
        int from = (int)(strchr(CHOICES, swizzle[c]) - CHOICES);
        for (size_t i = 0; i < pixel_count(source); i++)
            set_unit(result, i, c, from < 4 ? get_unit(source, i, from) : from - 4);
    }
    return result;
}

static void apply_swizzle(texture_file *file, texel_labels *labels, GPtrArray *notes) {
    add_note(notes, "its KTXswizzle of '%s' is applied", labels->swizzle);
    replace_level0(file, swizzled(file->levels[0], labels->swizzle));
    *labels->swizzle = '\0';
}

static void turn_upright(image *picture, uint8_t orientation) {
    if (orientation != FLIPPED)
        mirror_rows(picture);
    if (orientation != MIRRORED)
        flip_rows(picture);
}

void apply_ktx_labels(texture_file *file) {
    if (*file->labels.swizzle)
        apply_swizzle(file, &file->labels, file->notes);
    if (file->has_ktx_orientation && file->labels.orientation) {
        turn_upright(file->levels[0], file->labels.orientation);
        add_note(file->notes, "it is turned upright, as its KTXorientation asks");
    }
}

/* Its names are of the channels as they are stored, so it cannot outlast a change of those. */
static void fit_swizzle(fitting *work, export_kind kind) {
    const texture_request *request = work->request;
    bool keeps_channels = !request->has_format ||
                          channel_count(request->desc.format) == channel_count(work->own.format);
    if (!*work->labels.swizzle)
        return;
    if (kind == EXPORT_KTX2 && keeps_channels) {
        work->own.alpha = work->labels.swizzle[3] == 'a' ? work->own.alpha : DATA_ALPHA;
        return;
    }
    apply_swizzle(work->file, &work->labels, work->notes);
    work->own.format = work->file->levels[0]->format;
    work->own.is_opaque = is_opaque(work->file->levels[0]);
}

/* Loaders heed a KTX2's orientation, so it must hold. They ignore EXIF's, and so do UVs. */
static void fit_orientation(fitting *work) {
    uint8_t orientation = work->labels.orientation;
    bool is_heeded = work->file->has_ktx_orientation;
    bool is_cube = work->file->levels[0]->is_cube;
    if (!orientation || (work->target == KTX2 && orientation <= FLIPPED && !is_cube) ||
        (work->target == PNG && !is_heeded))
        return;
    work->labels.orientation = 0;
    if (!is_heeded)
        return;
    turn_upright(work->file->levels[0], orientation);
    add_note(work->notes, "it is turned upright, as %s has no KTXorientation",
             is_cube ? "a cube map" : CONTAINER_NAMES[work->target]);
}

/* Only where no flag asked for sRGB. */
static void fit_to_dds(fitting *work) {
    graze_texture_desc *settled = &work->settled;
    if (work->target != DDS || settled->color != GRAZE_COLOR_SRGB || is_float(settled->format) ||
        FORMATS[settled->format].dxgi_formats[true] || work->request->has_color)
        return;
    settled->color = GRAZE_COLOR_LINEAR;
    work->own.reason = "DDS has no sRGB form of that format";
    /* One or two channels hold data, whose values must stay. */
    if (!is_16bit(settled->format))
        return;
    g_autoptr(image) light =
        convert_texels(work->file->levels[0], GRAZE_FORMAT_RGBA32F, GRAZE_COLOR_SRGB);
    replace_level0(work->file, convert_texels(light, settled->format, GRAZE_COLOR_LINEAR));
    add_note(work->notes, "sRGB is decoded to linear light, as DDS has no sRGB form of %s",
             FORMAT_NAMES[settled->format]);
}

/* OpenEXR's alpha is premultiplied by definition, and PNG's is straight. */
static void fit_alpha(fitting *work) {
    graze_texture_desc *settled = &work->settled;
    const image *level0 = work->file->levels[0];
    bool has_coverage = keeps_coverage(settled->alpha);
    bool is_asked_for = is_premultiplying(work->request->desc.alpha);
    graze_color product_space = work->own.alpha == PREMULTIPLIED_CODES || is_float(level0->format)
                                    ? GRAZE_COLOR_LINEAR
                                    : settled->color;
    if (work->target == EXR && settled->alpha && settled->color != GRAZE_COLOR_NORMAL &&
        !is_premultiplying(settled->alpha)) {
        settled->alpha =
            has_coverage ? GRAZE_ALPHA_PREMULTIPLIED_COVERAGE : GRAZE_ALPHA_PREMULTIPLIED;
    } else if (work->target == PNG && is_premultiplying(settled->alpha) && !is_asked_for &&
               !has_additive_texels(level0, product_space, 0)) {
        replace_level0(work->file, divided_by_alpha(level0, product_space));
        work->own.alpha = STRAIGHT_ALPHA;
        work->labels.alpha = STRAIGHT_ALPHA;
        settled->alpha = has_coverage ? GRAZE_ALPHA_WEIGHTED_COVERAGE : GRAZE_ALPHA_WEIGHTED;
    }
    if (is_premultiplying(settled->alpha))
        work->labels.alpha = PREMULTIPLIED_ALPHA;
    else if (!has_alpha_channel(settled->format) || settled->alpha ||
             (settled->color == GRAZE_COLOR_NORMAL && is_premultiplied(work->labels.alpha)))
        work->labels.alpha = STRAIGHT_ALPHA;
    if (work->target == PNG && is_premultiplied(work->labels.alpha))
        add_note(work->notes, "its levels are premultiplied, which a PNG cannot say");
    if (work->target <= EXR && work->labels.alpha >= DATA_ALPHA)
        add_note(work->notes, "its alpha is no opacity, which %s cannot say",
                 CONTAINER_NAMES[work->target]);
}

/* A tag that was overruled was a tool's habit, and its primaries with it. */
static bool holds_its_tagged_colours(const fitting *work) {
    const texture_file *file = work->file;
    graze_color color = work->settled.color;
    return color != GRAZE_COLOR_NORMAL && channel_count(work->settled.format) > 2 &&
           (file->color_source == COLOR_NAMED ||
            (!work->own.holds_data && (is_float(work->own.format) || color == file->color ||
                                       file->color_source == COLOR_UNSTATED)));
}

static bool holds_primaries(container target, const primaries *gamut) {
    bool has_negatives = false;
    for (size_t i = 0; i < G_N_ELEMENTS(gamut->xy); i++)
        has_negatives |= gamut->xy[i] < 0;
    return is_bt709(gamut) || target == EXR || (target == PNG && !has_negatives) ||
           (target == KTX2 && ktx_number_of(gamut));
}

static void fit_primaries(fitting *work, graze_color color) {
    image *level0 = work->file->levels[0];
    size_t clamped =
        convert_to_bt709(level0, stored_color(level0->format, color), &work->labels.gamut);
    add_note(work->notes, "its primaries are converted to BT.709's, as %s cannot name them%s",
             CONTAINER_NAMES[work->target], clamped ? "; colours outside those are clamped" : "");
    work->labels.gamut = (primaries){0};
}

static void convert(fitting *work) {
    const graze_texture_desc *settled = &work->settled;
    bool changes_primaries = !holds_primaries(work->target, &work->labels.gamut);
    if (work->request->has_color && settled->color == GRAZE_COLOR_NORMAL &&
        !work->own.is_grey_and_alpha)
        note_stray_normals(work->file->levels[0], work->notes);
    /* While it is floats, if it ever is, as those clamp nothing. */
    if (changes_primaries && is_float(work->file->levels[0]->format)) {
        replace_level0(work->file, convert_texels(work->file->levels[0], GRAZE_FORMAT_RGBA32F,
                                                  GRAZE_COLOR_LINEAR));
        fit_primaries(work, GRAZE_COLOR_LINEAR);
    }
    replace_level0(work->file,
                   convert_level(work->file->levels[0], work->own, settled, work->notes));
    if (!holds_primaries(work->target, &work->labels.gamut))
        fit_primaries(work, settled->color);
}

/* Under any other label, such values would be other colours. */
static bool check_coding(const fitting *work, GError **error) {
    uint8_t curve = work->file->labels.ktx_transfer;
    bool loses_curve = curve >= KTX_HLG && curve <= KTX_LAST_HDR_CURVE &&
                       (work->target != KTX2 || !work->labels.ktx_transfer);
    if (work->request->has_color || work->request->rule != COLOR_BY_EVIDENCE ||
        !(loses_curve || work->file->has_narrow_range))
        return true;
    g_set_error(error, IMAGE_ERROR, "%s; --color takes its values as they are",
                work->file->has_narrow_range
                    ? "its values have video's narrow range, which no export can say"
                    : "only a KTX2 in its own format can keep its PQ or HLG curve");
    return false;
}

bool prepare_export(texture_file *file, texel_traits own, const image_use *use,
                    const texture_request *request, export_kind kind, exported_texture *prepared,
                    GPtrArray *notes, GError **error) {
    fitting work = {
        .file = file, .own = own, .request = request, .labels = file->labels, .notes = notes};
    fit_swizzle(&work, kind);
    if (!settle_request(work.own, request, &work.settled, notes, error))
        return false;
    work.own.reason = traits_under(work.own, request).reason;
    settle_shipped_alpha(work.own, use, request, &work.settled);
    work.target = kind == EXPORT_KTX2             ? KTX2
                  : kind == EXPORT_DDS            ? DDS
                  : is_float(work.settled.format) ? EXR
                                                  : PNG;
    /* glTF has loaders ignore a picture's own tags, and other formats' loaders do. */
    bool is_in_model = use->content != CONTENT_UNKNOWN && file->color_source == COLOR_TAGGED;
    if (is_in_model || !holds_its_tagged_colours(&work))
        work.labels.gamut = (primaries){0};
    if (request->has_color || is_in_model || work.settled.format != own.format)
        work.labels.ktx_transfer = 0;
    if (!is_in_model && !check_coding(&work, error))
        return false;
    fit_orientation(&work);
    fit_alpha(&work);
    fit_to_dds(&work);
    convert(&work);
    graze_texture_desc desc = describe_image(file->levels[0], &work.settled, GRAZE_PYRAMID_MIP);
    *prepared =
        (exported_texture){.level0 = file->levels[0],
                           .desc = desc,
                           .labels = {.texels = work.labels, .color = desc.color},
                           .reason = work.own.reason,
                           .is_decoded = desc.color != work.settled.color && !is_float(own.format)};
    return true;
}
