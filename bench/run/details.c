#include "details.h"

#include "cases/names.h"
#include "results/csv.h"
#include "support/cube_faces.h"

#include <math.h>

enum { RATIO_BINS = 24, BINS_PER_OCTAVE = 4 };

void details_init(details *extras, const case_list *judged) {
    *extras =
        (details){.footprints = csv_new("texture,scene,quantity,bin,pixels"),
                  .build_levels = csv_new(
                      "name,level,width,height,mae,max_error,bias,alpha_mae,coverage_error"),
                  .sweep = csv_new("method,n,backend,texture,reference,degrees,ratio,mae,pyramid"),
                  .pictured_cases = g_ptr_array_new(),
                  .timings = g_ptr_array_new_with_free_func(g_free),
                  .pictures = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    if (judged)
        choose_pictures(extras, judged);
    for (size_t i = 0; judged && i < judged->cases->len; i++)
        extras->has_dense_filters |=
            has_reference(case_at(judged, i)) && is_dense(case_at(judged, i)->config.contender);
}

void details_clear(details *extras) {
    g_string_free(extras->footprints, TRUE);
    g_string_free(extras->build_levels, TRUE);
    g_string_free(extras->sweep, TRUE);
    g_ptr_array_unref(extras->pictured_cases);
    g_ptr_array_unref(extras->pictures);
    film_set_free(extras->film);
    g_ptr_array_unref(extras->timings);
}

void details_stage(const details *extras, output_folder *folder) {
    fputs(extras->footprints->str, stage_file(folder, "footprints.csv"));
    fputs(extras->build_levels->str, stage_file(folder, "build-levels.csv"));
    fputs(extras->sweep->str, stage_file(folder, "sweep.csv"));
    stage_pictures(extras, folder);
}

static void note_levels(details *extras, const case_labels *labels, const bench_workload *workload,
                        graze_method method, graze_pyramid kind) {
    uint64_t pixels[GRAZE_MAX_MIP_LEVELS] = {0};
    for (size_t i = 0; i < workload->textured->material_count; i++) {
        graze_frame frame = frame_of(workload->uvs, &workload->regions[i]);
        graze_level_counts counts = {0};
        const graze_texture_desc *own = &workload->textured->materials[i].desc;
        graze_texture_desc desc = {
            .width = own->width, .height = own->height, .pyramid = kind, .is_cube = own->is_cube};
        if (workload->regions[i].count && MAX(desc.width, desc.height) <= PYRAMIDS[kind].max_side)
            require_ok(graze_count_levels(&desc, &(graze_sampler){.method = method}, &frame, NULL,
                                          &counts),
                       "counting");
        for (uint32_t level = 0; level < counts.level_count; level++)
            pixels[level] += counts.fragments[level] - (level ? counts.fragments[level - 1] : 0);
    }
    g_autofree char *quantity =
        g_strconcat("level:", graze_get_method_info(method)->name,
                    kind == GRAZE_PYRAMID_MIP ? NULL : "/pyramid:", PYRAMIDS[kind].name, NULL);
    for (uint32_t level = 0; level < GRAZE_MAX_MIP_LEVELS; level++)
        if (pixels[level])
            csv_row(extras->footprints, "sssuf", labels->texture, labels->scene, quantity, level,
                    (double)pixels[level]);
}

/* A direction's is on the face that it points at. */
static graze_footprint footprint_at(const graze_texture_desc *desc, graze_coordinates at) {
    if (!at.w)
        return graze_get_footprint(desc->width, desc->height, *at.dudx, *at.dvdx, *at.dudy,
                                   *at.dvdy);
    const vec3 direction = {*at.u, *at.v, *at.w};
    const cube_face *face = &CUBE_FACES[face_towards(direction)];
    const vec3 centre = to_face(face, direction);
    vec3 sides[] = {to_face(face, (vec3){*at.dudx, *at.dvdx, *at.dwdx}),
                    to_face(face, (vec3){*at.dudy, *at.dvdy, *at.dwdy})};
    for (int i = 0; i < 2; i++)
        sides[i] = times(minus(sides[i], times(centre, sides[i].z / centre.z)), 0.5 / centre.z);
    return graze_get_footprint(desc->width, desc->height, (float)sides[0].x, (float)sides[0].y,
                               (float)sides[1].x, (float)sides[1].y);
}

void note_footprints(details *extras, const bench_case *item, const bench_workload *workload) {
    case_labels labels = labels_of(item);
    /* A variant has the footprints of the input that it varies. */
    g_autoptr(GString) row_start = g_string_new("\n");
    csv_text(row_start, labels.texture);
    csv_text(row_start, labels.scene);
    if (strstr(extras->footprints->str, row_start->str))
        return;
    note_levels(extras, &labels, workload, GRAZE_METHOD_TRILINEAR, GRAZE_PYRAMID_MIP);
    note_levels(extras, &labels, workload, GRAZE_METHOD_GRAZE, GRAZE_PYRAMID_MIP);
    if (extras->has_dense_filters)
        note_levels(extras, &labels, workload, GRAZE_METHOD_GRAZE, GRAZE_PYRAMID_DENSE);
    double pixels[RATIO_BINS] = {0};
    for (size_t i = 0; i < uv_buffer_pixels(workload->uvs); i++) {
        const bench_material *material = material_at(workload, i);
        if (!material)
            continue;
        graze_footprint shape = footprint_at(&material->desc, coordinates_at(workload->uvs, i));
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
        csv_row(extras->build_levels, "suuufffff", item->name, level, chain->levels[level].width,
                chain->levels[level].height, levels[level].mae, levels[level].max_error,
                levels[level].bias, levels[level].alpha_mae, levels[level].coverage_error);
}
