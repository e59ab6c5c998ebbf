/* One texture's mip chain, from its file to its export. */
#include "mips.h"

#include "image/codecs/writers.h"
#include "image/straight_alpha.h"
#include "results/output.h"
#include "results/own_exports.h"
#include "results/stamp.h"
#include "run/topology.h"
#include "settings.h"
#include "workload/workload.h"

#include <omp.h>

const char *const EXPORT_NAMES[] = {"png", "ktx2", "dds", NULL};

/* libpng's limit, for writers and readers alike. */
enum { MOST_STRIP_ROWS = 1000000 };

static bool is_builtin(const export_job *job) {
    for (char **layer = job->layers; layer && *layer; layer++)
        if (!is_builtin_texture(*layer))
            return false;
    return job->layers || (!job->used && is_builtin_texture(job->spec));
}

static const char *name_of(const export_job *job) {
    return job->used && !job->used->path ? job->used->name : job->spec;
}

static texture_file *ready_for_export(const char *spec, texture_file *file, const GError *error) {
    if (!file)
        fail("%s: %s", spec, error->message);
    if (file->level_count > 1)
        add_note(file->notes, "its own %u levels are rebuilt from level 0", file->level_count);
    if (file->compression)
        add_note(file->notes, "its %s is decoded, and is written uncompressed", file->compression);
    return file;
}

texture_file *open_for_export(const char *spec) {
    /* That also explains a name that is neither. */
    if (is_builtin_texture(spec) || !g_file_test(spec, G_FILE_TEST_EXISTS))
        return builtin_texture_file(spec);
    GError *error = NULL;
    texture_file *file = texture_file_read(spec, &error);
    return ready_for_export(spec, file, error);
}

static export_source open_source(const export_job *job, const export_settings *settings) {
    if (job->layers)
        return join_layers(job, settings);
    GError *error = NULL;
    texture_file *file =
        job->used ? decode_model_image(job->used, &error) : open_for_export(job->spec);
    if (job->used)
        ready_for_export(job->spec, file, error);
    return (export_source){.file = file,
                           .own = traits_of_file(file, is_builtin(job) ? NULL : name_of(job)),
                           .hash = hash_image(0, file->levels[0])};
}

static uint32_t level_count_of(const image *level0) {
    return g_bit_storage(MAX(level0->width, level0->height));
}

static uint32_t choose_first_level(const export_job *job, const export_source *source,
                                   const export_settings *settings) {
    const image *level0 = source->file->levels[0];
    uint32_t last = level_count_of(level0) - 1;
    uint32_t first =
        !settings->advice ? settings->first_level
        : job->layers     ? source->advised_level
                      : advised_first_level(settings->advice, name_of(job), level0, source->hash);
    if (first > last && !settings->is_of_many)
        fail("%s: --first-level is %u, and the last level of %ux%u is %u", job->spec, first,
             level0->width, level0->height, last);
    if (first > last)
        warn("%s: it has no level %u, so its last, level %u, is kept", job->spec, first, last);
    return MIN(first, last);
}

static texture_request request_for(const material_use *use, const export_settings *settings) {
    texture_request request = settings->request;
    if (use->sampler.use.content == CONTENT_UNKNOWN && !use->role)
        return request;
    if (!settings->has_wrap) {
        request.desc.wrap_u = use->sampler.wrap_u;
        request.desc.wrap_v = use->sampler.wrap_v;
    }
    return request_for_use(request, &use->sampler.use);
}

/* The settings that tell one use's levels from another's. A box reads nothing past the edge. */
static graze_texture_desc distinct_settings(texel_traits own, const material_use *use,
                                            const export_settings *settings) {
    const texture_request request = request_for(use, settings);
    own = traits_in_use(own, &use->sampler.use);
    graze_texture_desc desc = {0};
    settle_request(own, &request, &desc, NULL, NULL);
    settle_shipped_alpha(own, &use->sampler.use, &request, &desc);
    if (desc.kernel == GRAZE_KERNEL_BOX)
        desc.wrap_u = desc.wrap_v = GRAZE_WRAP_CLAMP;
    return desc;
}

static bool repeats_an_earlier_use(const export_job *job, texel_traits own,
                                   const export_settings *settings) {
    for (size_t i = 0; i < job->use; i++) {
        graze_texture_desc a = distinct_settings(own, use_at(job->used, i), settings);
        graze_texture_desc b = distinct_settings(own, use_at(job->used, job->use), settings);
        if (a.color == b.color && a.alpha == b.alpha && a.alpha_cutoff == b.alpha_cutoff &&
            a.wrap_u == b.wrap_u && a.wrap_v == b.wrap_v)
            return true;
    }
    return false;
}

static result_kind kind_of_levels(graze_format format) {
    return is_float(format) ? RESULT_FLOAT_CHAIN : RESULT_MIP_CHAIN;
}

static void require_same_source(const char *path, const char *out, export_stamp stamp) {
    export_stamp earlier;
    if (read_stamp(path, &earlier) && !is_same_source(earlier, stamp))
        fail("%s is the export of another source%s, and would be lost; move or delete it, or give "
             "another --out",
             out,
             earlier.place == stamp.place ? ": a model that uses this image in another way" : "");
}

/* Only a name that graze chose can be another source's by mistake. */
static void check_source(const char *out, export_stamp stamp, export_kind kind) {
    if (kind != EXPORT_LEVELS) {
        require_same_source(out, out, stamp);
        return;
    }
    for (result_kind levels = RESULT_MIP_CHAIN; levels <= RESULT_FLOAT_CHAIN; levels++) {
        for (uint32_t level = 0; level < GRAZE_MAX_MIP_LEVELS; level++) {
            g_autofree char *path = level_path(out, levels, level);
            require_same_source(path, out, stamp);
        }
    }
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

static void print_notes(const export_job *job, const texture_file *file,
                        const export_settings *settings) {
    const char *spec = job->spec;
    print_notes_about(spec, file->notes);
    const image *level0 = file->levels[0];
    if (level0->is_cube && settings->has_wrap)
        warn("%s: its faces continue into each other, so --wrap is ignored", spec);
    if (is_layered(level0) && settings->kind == EXPORT_LEVELS)
        warn("%s: each level's picture holds the %s one below another; a .ktx2 or .dds would keep "
             "it %s",
             spec, level0->is_cube ? "faces" : "layers", layered_noun(level0));
    if (!is_layered(level0) && file->labels.is_array && settings->kind != EXPORT_KTX2)
        warn("%s: only KTX2 can tell an array of one layer from a 2D texture", spec);
    if (settings->asks_for_png && is_float(level0->format))
        warn("%s: PNG cannot hold floats, so its levels are OpenEXR files", spec);
    if (job->use)
        warn("%s: its use as %s needs other levels than its first use, so it is also written to %s",
             spec, use_at(job->used, job->use)->role, job->out);
    if (settings->kind == EXPORT_LEVELS && !settings->is_of_many &&
        has_suffix(job->out, "png|" UNWRITTEN_PICTURES))
        warn("%s will be a folder, with a file for each level; for one file, end --out in .ktx2 or "
             ".dds",
             job->out);
}

static void stage_levels(output_folder *folder, const pyramid *chain, const export_labels *labels) {
    graze_format format = chain->desc.format;
    for (uint32_t level = 0; level < chain->layout.level_count; level++) {
        g_autofree char *name = numbered_file(kind_of_levels(format), level);
        FILE *file = stage_file(folder, name);
        image strip = image_strip(&chain->levels[level]);
        if (is_float(format)) {
            exr_write(file, &strip, labels);
            seal_level(file, level);
        } else {
            png_write(file, &strip, labels);
        }
    }
}

/* With what no flag chose, and why. */
static void print_summary(const char *out, const pyramid *kept, const exported_texture *prepared,
                          const texture_request *request) {
    const graze_texture_desc *desc = &kept->desc;
    g_autofree char *label = label_of_text(out);
    printf("%s: ", label);
    if (desc->is_cube)
        printf("cube map, ");
    else if (is_layered(kept->levels) || prepared->labels.texels.is_array)
        printf("array of %u, ", layers_in(kept->levels));
    printf("%u levels from %ux%u, %s, %s", kept->layout.level_count, desc->width, desc->height,
           FORMAT_NAMES[desc->format], COLOR_NAMES[desc->color]);
    if (is_premultiplied(prepared->labels.texels.alpha))
        printf(", premultiplied");
    if (prepared->reason && !request->has_color)
        printf(" (%s%s)", prepared->is_decoded ? "from sRGB, as " : "", prepared->reason);
    if (weights_by_alpha(desc->alpha) && !request->has_alpha)
        printf(", weighted by alpha");
    if (keeps_coverage(desc->alpha) && !request->has_alpha)
        printf(", with coverage at %g", desc->alpha_cutoff);
    if (kept->first_level)
        printf("; was level %u of %ux%u", kept->first_level, kept->whole->desc.width,
               kept->whole->desc.height);
    putchar('\n');
}

static void write_chain(const char *out, const exported_texture *prepared, uint32_t first,
                        uint32_t count, output_folder *folder, const export_settings *settings) {
    graze_execution execution = execution_for(GRAZE_BACKEND_AUTO, (uint32_t)omp_get_max_threads());
    g_autoptr(pyramid) whole =
        pyramid_build(prepared->level0, &prepared->desc, GRAZE_PYRAMID_MIP, &execution);
    if (weights_by_alpha(whole->desc.alpha))
        bleed_into_clear_texels(whole);
    g_autoptr(pyramid) kept = pyramid_tail(whole, first);
    kept->layout.level_count = count;
    if (folder)
        stage_levels(folder, kept, &prepared->labels);
    else
        (settings->kind == EXPORT_KTX2 ? ktx2_write : dds_write)(stage_named_file(out), kept,
                                                                 &prepared->labels);
    commit_files(folder);
    print_summary(out, kept, prepared, &settings->request);
}

/* Whether its values are only numbers, with no meaning to record. */
static bool has_plain_values(const export_job *job, const exported_texture *prepared,
                             const texture_request *request) {
    if (is_builtin(job))
        return prepared->desc.color != GRAZE_COLOR_SRGB;
    return request->has_color && request->has_alpha && !request->desc.color && !request->desc.alpha;
}

/* Then a later export of many could choose that name for another source. */
static bool has_its_sources_name(const export_job *job) {
    g_autofree char *source = g_path_get_basename(job->layers ? job->layers[0] : job->spec);
    g_autofree char *export = g_path_get_basename(job->out);
    size_t length = strcspn(source, ".");
    return length == strcspn(export, ".") && strncmp(source, export, length) == 0;
}

static export_stamp stamp_of(const export_job *job, const material_use *use, texel_traits own,
                             uint64_t texels) {
    export_stamp stamp = {.texels = (uint32_t)texels};
    if (!is_builtin(job))
        stamp.place = job->layers ? hash_place(job->layers[0], job->spec, job->out)
                      : job->used && !job->used->path
                          ? hash_place(job->used->model, job->used->name, job->out)
                          : hash_place(job->spec, NULL, job->out);
    if (job->used) {
        graze_texture_desc desc = distinct_settings(own, use, &(export_settings){0});
        const float asked[] = {(float)desc.color, (float)desc.alpha, desc.alpha_cutoff};
        stamp.model = hash_place(job->used->model, NULL, job->out);
        stamp.use = (uint32_t)hash_bytes(0, asked, sizeof asked);
    }
    return stamp;
}

/* Among textures of all kinds, --alpha is meant for the colours. */
static void fit_alpha_flag(const export_job *job, texel_traits own, const export_settings *settings,
                           texture_request *request, GPtrArray *notes) {
    if (job->used || own.is_opaque || !own.reason || request->has_color ||
        request->rule != COLOR_BY_EVIDENCE)
        return;
    bool is_data = own.color == GRAZE_COLOR_NORMAL || (own.holds_data && !own.names_color);
    if (is_data && settings->is_of_many && request->desc.alpha) {
        request->desc.alpha = GRAZE_ALPHA_INDEPENDENT;
        add_note(notes, "it holds no colours, so --alpha is ignored; with --color it applies");
    } else if (!is_data && own.has_gloss_in_alpha && !request->has_alpha) {
        add_note(notes, "its alpha looks like gloss, and weights nothing; --alpha=weighted would");
    } else if (!is_data && own.alpha == STRAIGHT_ALPHA &&
               request->desc.alpha == GRAZE_ALPHA_COVERAGE) {
        add_note(notes,
                 "coverage alone lets clear texels tint it; --alpha=weighted,coverage does not");
    }
}

void export_chain(const export_job *job, const export_settings *settings) {
    const material_use *use = job->used ? use_at(job->used, job->use) : &(material_use){0};
    export_source source = open_source(job, settings);
    g_autoptr(texture_file) file = source.file;
    texel_traits own = source.own;
    if (job->used && repeats_an_earlier_use(job, own, settings))
        return;
    uint32_t first = choose_first_level(job, &source, settings);
    uint32_t left = level_count_of(file->levels[0]) - first;
    bool is_strip = is_layered(file->levels[0]) && settings->kind == EXPORT_LEVELS;
    uint32_t rows = MAX(file->levels[0]->height >> first, 1) * layers_in(file->levels[0]);
    if (is_strip && rows > MOST_STRIP_ROWS)
        fail("%s: its layers make a picture of %u rows, past the limit of %d; write .ktx2 or .dds",
             job->spec, rows, MOST_STRIP_ROWS);
    export_stamp stamp = stamp_of(job, use, own, source.hash);
    stamp.level_count = MIN(left, settings->most_levels);

    texture_request request = request_for(use, settings);
    fit_alpha_flag(job, own, settings, &request, file->notes);
    exported_texture prepared;
    GError *error = NULL;
    if (!prepare_export(file, traits_in_use(own, &use->sampler.use), &use->sampler.use, &request,
                        settings->kind, &prepared, file->notes, &error))
        fail("%s: %s", job->spec, error->message);
    bool is_plain = has_plain_values(job, &prepared, &settings->request);
    prepared.labels.tags_color = !is_plain;
    /* A chain whose size does not give its length must say that, to be known as whole. */
    if (stamp.level_count < left || is_strip ||
        (!is_builtin(job) && (settings->is_of_many || (!is_plain && has_its_sources_name(job)))))
        format_stamp(stamp, prepared.labels.stamp);
    output_folder *folder = NULL;
    if (settings->kind == EXPORT_LEVELS)
        folder =
            output_folder_new(job->out, kind_of_levels(prepared.desc.format), stamp.level_count);
    else
        check_container(job->out, &prepared.desc, settings);
    if (settings->is_of_many)
        check_source(job->out, stamp, settings->kind);
    print_notes(job, file, settings);
    write_chain(job->out, &prepared, first, stamp.level_count, folder, settings);
    g_clear_pointer(&folder, output_folder_free);
}
