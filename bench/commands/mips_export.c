#include "mips_export.h"

#include "image/exr_write.h"
#include "image/pyramid.h"
#include "mips_advice.h"
#include "results/output.h"
#include "run/topology.h"
#include "scene/textures.h"
#include "settings.h"

#include <omp.h>

const char *const EXPORT_NAMES[] = {"png", "ktx2", "dds", NULL};

static texture_file *open_texture(const char *spec) {
    /* That also explains a name that is neither. */
    if (is_builtin_texture(spec) || !g_file_test(spec, G_FILE_TEST_EXISTS))
        return builtin_texture_file(spec);
    GError *error = NULL;
    texture_file *file = texture_file_read(spec, &error);
    if (!file)
        fail("%s: %s", spec, error->message);
    return file;
}

static uint32_t level_count_of(const image *level0) {
    return g_bit_storage(MAX(level0->width, level0->height));
}

static uint32_t choose_first_level(const char *spec, const image *level0,
                                   const export_settings *settings) {
    uint32_t last = level_count_of(level0) - 1;
    uint32_t first = settings->advice ? advised_first_level(settings->advice, spec, level0)
                                      : settings->first_level;
    if (first > last && !settings->is_of_many)
        fail("%s: --first-level is %u, and the last level of %ux%u is %u", spec, first,
             level0->width, level0->height, last);
    if (first > last)
        warn("%s: it has no level %u, so its last, level %u, is kept", spec, first, last);
    return MIN(first, last);
}

static void check_container(const char *out, const graze_texture_desc *desc,
                            const export_settings *settings) {
    if (settings->kind == EXPORT_DDS &&
        !FORMATS[desc->format].dxgi_formats[desc->color == GRAZE_COLOR_SRGB])
        fail("DDS has no format for %s in %s: write .ktx2, or add --format=rgba8",
             FORMAT_NAMES[desc->format], COLOR_NAMES[desc->color]);
    if (settings->is_of_many)
        check_derived_file(out);
    else
        check_named_file(out);
}

static void print_notes(const char *spec, const texture_file *file,
                        const prepared_texture *prepared, const export_settings *settings) {
    for (guint i = 0; i < prepared->notes->len; i++)
        warn("%s: %s", spec, (char *)prepared->notes->pdata[i]);
    if (file->level_count > 1)
        warn("%s: its own %u levels are rebuilt from level 0", spec, file->level_count);
    if (file->compression)
        warn("%s: its %s is decoded, and is written uncompressed", spec, file->compression);
    bool has_floats = is_float(prepared->desc.format);
    if (settings->asks_for_png && has_floats)
        warn("%s: PNG cannot hold floats, so its levels are OpenEXR files", spec);
    if (settings->kind == EXPORT_LEVELS && !has_floats && is_premultiplying(prepared->desc.alpha))
        warn("%s: its levels are premultiplied, which a PNG cannot say", spec);
}

static result_kind kind_of_levels(graze_format format) {
    return is_float(format) ? RESULT_FLOAT_CHAIN : RESULT_MIP_CHAIN;
}

static void stage_levels(output_folder *folder, const pyramid *chain) {
    graze_format format = chain->desc.format;
    for (uint32_t level = 0; level < chain->layout.level_count; level++) {
        g_autofree char *name = numbered_file(kind_of_levels(format), level);
        (is_float(format) ? exr_write : png_write)(stage_file(folder, name), &chain->levels[level]);
    }
}

static void print_summary(const char *out, const pyramid *kept) {
    g_autofree char *label = label_of_text(out);
    printf("%s: %u levels from %ux%u, %s, %s%s", label, kept->layout.level_count, kept->desc.width,
           kept->desc.height, FORMAT_NAMES[kept->desc.format], COLOR_NAMES[kept->desc.color],
           is_premultiplying(kept->desc.alpha) ? ", premultiplied" : "");
    if (kept->first_level)
        printf("; was level %u of %ux%u", kept->first_level, kept->whole->desc.width,
               kept->whole->desc.height);
    putchar('\n');
}

void export_chain(const char *spec, const char *out, const export_settings *settings) {
    g_autoptr(texture_file) file = open_texture(spec);
    GError *error = NULL;
    g_autoptr(prepared_texture) prepared = prepare_texture(file, &settings->request, &error);
    if (!prepared)
        fail("%s: %s", spec, error->message);
    uint32_t first = choose_first_level(spec, file->levels[0], settings);
    output_folder *folder = NULL;
    if (settings->kind == EXPORT_LEVELS)
        folder = output_folder_new(out, kind_of_levels(prepared->desc.format),
                                   level_count_of(prepared->level0) - first);
    else
        check_container(out, &prepared->desc, settings);
    print_notes(spec, file, prepared, settings);
    if (folder && !settings->is_of_many && has_suffix(out, "png|" UNWRITTEN_PICTURES))
        warn("%s will be a folder, with a file for each level; for one file, end --out in .ktx2 or "
             ".dds",
             out);

    graze_execution execution = execution_for(GRAZE_BACKEND_AUTO, (uint32_t)omp_get_max_threads());
    g_autoptr(pyramid) whole =
        pyramid_build(prepared->level0, &prepared->desc, GRAZE_PYRAMID_MIP, &execution);
    g_autoptr(pyramid) kept = pyramid_tail(whole, first);
    memcpy(kept->levels, whole->levels + first, kept->layout.level_count * sizeof *kept->levels);
    if (folder)
        stage_levels(folder, kept);
    else
        (settings->kind == EXPORT_KTX2 ? ktx2_write : dds_write)(stage_named_file(out), kept);
    commit_files(folder);
    g_clear_pointer(&folder, output_folder_free);
    print_summary(out, kept);
}
