#include "details.h"

#include "cases/names.h"
#include "csv.h"
#include "output.h"

#include <math.h>
#include <stdlib.h>

enum { RATIO_BINS = 24, BINS_PER_OCTAVE = 4 };

void details_init(details *extras) {
    *extras = (details){.frames = csv_new("name,file"),
                        .footprints = csv_new("texture,scene,quantity,bin,pixels"),
                        .build_levels = csv_new("name,level,width,height,mae,max_error,bias"),
                        .sweep = csv_new("method,n,backend,texture,reference,degrees,ratio,mae"),
                        .pictures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                          (GDestroyNotify)g_bytes_unref)};
}

void details_clear(details *extras) {
    g_string_free(extras->frames, TRUE);
    g_string_free(extras->footprints, TRUE);
    g_string_free(extras->build_levels, TRUE);
    g_string_free(extras->sweep, TRUE);
    g_hash_table_unref(extras->pictures);
}

void details_stage(const details *extras, const char *folder) {
    stage_text(folder, "frames.csv", extras->frames->str);
    stage_text(folder, "footprints.csv", extras->footprints->str);
    stage_text(folder, "build-levels.csv", extras->build_levels->str);
    stage_text(folder, "sweep.csv", extras->sweep->str);
    GHashTableIter pictures;
    g_hash_table_iter_init(&pictures, extras->pictures);
    for (void *name, *png; g_hash_table_iter_next(&pictures, &name, &png);)
        fwrite(g_bytes_get_data(png, NULL), 1, g_bytes_get_size(png), stage_file(folder, name));
}

static void keep_picture(details *extras, const char *name, const image *picture) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    png_write(stream, picture);
    fclose(stream);
    char *file = g_strdup_printf("frames/%u.png", g_hash_table_size(extras->pictures));
    g_hash_table_insert(extras->pictures, file,
                        g_bytes_new_with_free_func(bytes, size, free, bytes));
    csv_row(extras->frames, "ss", name, file);
}

void note_frame(details *extras, const bench_case *item, const bench_workload *workload,
                const truth *exact) {
    if (!extras->pictured) {
        g_autoptr(image) picture = truth_image(exact, workload->uvs);
        keep_picture(extras, "truth", picture);
        extras->pictured = item->input;
    }
    bool is_repeat = item->config.batch || item->config.uv != UV_ARRAYS ||
                     (!has_trait(item->config.contender, HAS_GOLDEN) && item->config.threads > 1);
    if (item->input == extras->pictured && !is_repeat)
        keep_picture(extras, item->name, workload->canvas);
}

static void note_levels(details *extras, const case_labels *labels, const bench_workload *workload,
                        graze_method method) {
    uint64_t pixels[GRAZE_MAX_MIP_LEVELS] = {0};
    for (size_t i = 0; i < workload->textured->material_count; i++) {
        graze_frame frame = frame_of(workload->uvs, &workload->regions[i]);
        graze_level_counts counts = {0};
        if (workload->regions[i].count)
            require_ok(graze_count_levels(&workload->textured->materials[i].desc,
                                          &(graze_sampler){.method = method}, &frame, NULL,
                                          &counts),
                       "counting");
        for (uint32_t level = 0; level < counts.level_count; level++)
            pixels[level] += counts.fragments[level] - (level ? counts.fragments[level - 1] : 0);
    }
    g_autofree char *quantity = g_strconcat("level:", graze_get_method_info(method)->name, NULL);
    for (uint32_t level = 0; level < GRAZE_MAX_MIP_LEVELS; level++)
        if (pixels[level])
            csv_row(extras->footprints, "sssuf", labels->texture, labels->scene, quantity, level,
                    (double)pixels[level]);
}

void note_footprints(details *extras, const bench_case *item, const bench_workload *workload) {
    const bench_input *first = extras->pictured;
    if (first && item->input->scene == first->scene && item->input->texture == first->texture)
        return;
    case_labels labels = labels_of(item);
    note_levels(extras, &labels, workload, GRAZE_METHOD_TRILINEAR);
    note_levels(extras, &labels, workload, GRAZE_METHOD_GRAZE);
    double pixels[RATIO_BINS] = {0};
    for (size_t i = 0; i < uv_buffer_pixels(workload->uvs); i++) {
        const bench_material *material = material_at(workload, i);
        if (!material)
            continue;
        graze_coordinates at = coordinates_at(workload->uvs, i);
        graze_footprint shape = graze_get_footprint(material->desc.width, material->desc.height,
                                                    *at.dudx, *at.dvdx, *at.dudy, *at.dvdy);
        pixels[(int)fmin(fmax(BINS_PER_OCTAVE * log2((double)shape.major / shape.minor), 0),
                         RATIO_BINS - 1)]++;
    }
    for (int bin = 0; bin < RATIO_BINS; bin++)
        if (pixels[bin] > 0)
            csv_row(extras->footprints, "sssff", labels.texture, labels.scene, "ratio",
                    exp2((double)bin / BINS_PER_OCTAVE), pixels[bin]);
}

void note_build_levels(details *extras, const bench_case *item, const pyramid *chain,
                       const error_figures *levels) {
    for (uint32_t level = 1; level < chain->layout.level_count; level++)
        csv_row(extras->build_levels, "suuufff", item->name, level, chain->levels[level].width,
                chain->levels[level].height, levels[level].mae, levels[level].max_error,
                levels[level].bias);
}
