#include "workload.h"

#include "image/straight_alpha.h"

#include <omp.h>

pyramid *material_chain(bench_material *material, graze_pyramid kind) {
    const graze_execution shared = {.threads = (uint32_t)omp_get_max_threads()};
    if (!material->chains[kind] && material->has_file_levels && kind == GRAZE_PYRAMID_MIP)
        material->chains[kind] = file_chain(material->source, &material->settled);
    if (material->chains[kind])
        return material->chains[kind];
    pyramid *chain = pyramid_build(material->picture, &material->desc, kind,
                                   is_worth_sharing(material->picture) ? &shared : NULL);
    if (material->is_shipped && kind == GRAZE_PYRAMID_MIP && weights_by_alpha(chain->desc.alpha))
        bleed_into_clear_texels(chain);
    return material->chains[kind] = chain;
}

const char *material_digest(bench_material *material) {
    enum { BAND = 1 << 20 };
    if (material->digest)
        return material->digest;
    /* Of the bands' hashes, so that threads can share the work. */
    size_t bytes = image_bytes(material->picture);
    size_t count = (bytes + BAND - 1) / BAND;
    g_auto(GStrv) bands = g_new0(char *, count + 1);
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++)
        bands[i] = g_compute_checksum_for_data(
            G_CHECKSUM_SHA256, material->picture->pixels + i * BAND, MIN(BAND, bytes - i * BAND));
    g_autofree char *joined = g_strjoinv("", bands);
    material->digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, joined, -1);
    return material->digest;
}

bool material_is_opaque(bench_material *material) {
    if (material->opacity == OPACITY_UNKNOWN)
        material->opacity = is_opaque(material->picture) ? OPAQUE : NOT_OPAQUE;
    return material->opacity == OPAQUE;
}

void material_clear(bench_material *material) {
    material->opacity = OPACITY_UNKNOWN;
    g_clear_pointer(&material->digest, g_free);
    for (int kind = 0; kind < PYRAMID_KINDS; kind++)
        g_clear_pointer(&material->chains[kind], pyramid_free);
}

bench_material material_from(texture_source *source, const graze_texture_desc *settled,
                             const mesh_texture *sampler) {
    bench_material material = {.label = source->label,
                               .picture = texture_level0(source, settled),
                               .source = source,
                               .settled = *settled};
    /* Under --wrap=repeat, the mesh was read with no other. */
    if (sampler && repeats_both_ways(settled)) {
        material.settled.wrap_u = sampler->wrap_u;
        material.settled.wrap_v = sampler->wrap_v;
    }
    material.desc = describe_image(material.picture, &material.settled, GRAZE_PYRAMID_MIP);
    return material;
}

static const mesh_texture *mask_at(const mesh *model, size_t index) {
    return &g_array_index(model->masks, mesh_texture, index);
}

static bench_material mask_from(const mesh *model, size_t index, graze_texture_desc settings) {
    settings.color = GRAZE_COLOR_LINEAR;
    if (!has_alpha_channel(settings.format))
        settings.format = GRAZE_FORMAT_RGBA8;
    return material_from(image_at(model, mask_at(model, index)->image)->source, &settings,
                         mask_at(model, index));
}

textured_scene *textured_scene_new(const bench_scene *scene, texture_source *texture,
                                   const graze_texture_desc *settings) {
    const mesh *model = scene->model;
    textured_scene *textured = g_rc_box_new(textured_scene);
    *textured = (textured_scene){.scene = scene,
                                 .format = settings->format,
                                 .material_count = texture ? 1 : model->textures->len,
                                 .mask_count = texture ? 0 : model->masks->len,
                                 .object_count = model ? model->objects->len : 1};
    textured->materials = g_new0(bench_material, textured->material_count + textured->mask_count);
    textured->masks = textured->materials + textured->material_count;
    for (size_t i = 0; i < textured->material_count; i++)
        textured->materials[i] =
            texture ? material_from(texture, settings, NULL)
                    : material_from(source_of_texture(model, i), settings, texture_at(model, i));
    for (size_t i = 0; i < textured->mask_count; i++)
        textured->masks[i] = mask_from(model, i, *settings);
    textured->object_materials = g_new0(int32_t, textured->object_count);
    for (size_t i = 0; model && i < textured->object_count; i++) {
        int32_t own = object_at(model, i)->texture;
        textured->object_materials[i] = texture ? MIN(own, 0) : own;
    }
    return textured;
}

/* No file says that its chain keeps coverage, but one under an alpha test is meant to. */
static void take_file_levels(bench_material *material, const mesh_texture *sampler) {
    graze_texture_desc *settled = &material->settled;
    material->has_file_levels = true;
    if (!sampler || !keeps_coverage(sampler->use.alpha) || keeps_coverage(settled->alpha) ||
        !has_alpha_channel(settled->format))
        return;
    material->desc.alpha = settled->alpha = is_premultiplying(settled->alpha)
                                                ? GRAZE_ALPHA_PREMULTIPLIED_COVERAGE
                                                : GRAZE_ALPHA_COVERAGE;
    material->desc.alpha_cutoff = settled->alpha_cutoff = sampler->use.cutoff;
}

void use_file_levels(textured_scene *textured) {
    const mesh *model = textured->scene->model;
    for (size_t i = 0; i < textured->material_count; i++)
        take_file_levels(&textured->materials[i],
                         textured->mask_count ? texture_at(model, i) : NULL);
    for (size_t i = 0; i < textured->mask_count; i++)
        take_file_levels(&textured->masks[i], mask_at(model, i));
}

bench_material *mask_material(textured_scene *textured, const mesh_object *object) {
    return object->surface.is_shown_alpha && has_alpha_channel(textured->format)
               ? &textured->materials[object->texture]
               : &textured->masks[object->surface.mask - 1];
}

textured_scene *textured_scene_hold(textured_scene *textured) {
    return g_rc_box_acquire(textured);
}

static void clear_textured_scene(void *data) {
    textured_scene *textured = data;
    for (size_t i = 0; i < textured->material_count + textured->mask_count; i++)
        material_clear(&textured->materials[i]);
    g_free(textured->materials);
    g_free(textured->object_materials);
}

void textured_scene_free(textured_scene *textured) {
    g_rc_box_release_full(textured, clear_textured_scene);
}

bench_workload *workload_new(textured_scene *textured, bench_viewport viewport,
                             const bench_camera *camera) {
    return workload_of_uvs(textured, scene_uvs(textured->scene, viewport, camera));
}

bench_workload *workload_of_uvs(textured_scene *textured, uv_buffer *uvs) {
    bench_workload *workload = g_new0(bench_workload, 1);
    workload->textured = textured;
    workload->uvs = uvs;
    workload->regions =
        regions_new(workload->uvs, textured->object_materials, textured->material_count);
    for (size_t i = 0; i < textured->material_count; i++)
        workload->covered += workload->regions[i].count;
    workload->canvas = image_new(workload->uvs->width, workload->uvs->height, textured->format);
    return workload;
}

bench_workload *lone_workload(lone_frame *frame, bench_material *material, uv_buffer *uvs,
                              region area, image *canvas) {
    *frame = (lone_frame){.textured = {.scene = &frame->scene,
                                       .format = canvas->format,
                                       .materials = material,
                                       .material_count = 1,
                                       .object_materials = &frame->object_material,
                                       .object_count = 1},
                          .area = area,
                          .workload = {.textured = &frame->textured,
                                       .uvs = uvs,
                                       .regions = &frame->area,
                                       .covered = area.count,
                                       .canvas = canvas}};
    return &frame->workload;
}

void workload_free(bench_workload *workload) {
    regions_free(workload->regions, workload->textured->material_count);
    uv_buffer_free(workload->uvs);
    image_free(workload->canvas);
    g_free(workload);
}

void fail_uncovered(const bench_scene *scene, const uv_buffer *uvs) {
    bool culls = false;
    for (size_t i = 0; scene->model && i < scene->model->objects->len; i++)
        culls |= object_at(scene->model, i)->sides == ONE_SIDED;
    bool is_hidden = false;
    for (size_t i = 0; i < uv_buffer_pixels(uvs); i++)
        is_hidden |= uvs->objects[i] != NO_OBJECT;
    fail("scene '%s' covers no pixel of the %ux%u frame%s", scene->label, uvs->width, uvs->height,
         uvs->has_cut_outs ? ": every textured fragment in view fails its alpha test"
         : is_hidden       ? " with a texture: only faces that have none are in view"
         : culls           ? "; its faces are seen only from their fronts"
                           : "");
}

uint64_t hash_image(uint64_t hash, const image *picture) {
    const uint32_t shape[] = {picture->width, picture->height, picture->format};
    /* A plain image's hash is in released files, so it takes no part of this. */
    const uint32_t layers[] = {picture->layer_count, picture->is_cube};
    if (is_layered(picture))
        hash = hash_bytes(hash, layers, sizeof layers);
    return hash_bytes(hash_bytes(hash, shape, sizeof shape), picture->pixels, image_bytes(picture));
}

uint64_t hash_workload(const bench_workload *workload) {
    size_t bytes = uv_buffer_pixels(workload->uvs) * sizeof(float);
    uint64_t hash = hash_bytes(workload->uvs->width, workload->uvs->objects, bytes);
    for (int k = AT_U; k <= AT_DVDY; k++)
        hash = hash_bytes(hash, workload->uvs->at[k], bytes);
    if (workload->uvs->w)
        hash = hash_bytes(hash, workload->uvs->w, bytes);
    const mesh *model = workload->textured->scene->model;
    bool hashes_wraps = model && has_own_wraps(model);
    for (size_t i = 0; i < workload->textured->material_count; i++) {
        const bench_material *material = &workload->textured->materials[i];
        const graze_wrap wraps[] = {material->desc.wrap_u, material->desc.wrap_v};
        hash = hash_image(hash, material->picture);
        /* No column has them. */
        hash = hashes_wraps ? hash_bytes(hash, wraps, sizeof wraps) : hash;
    }
    return hash;
}

const bench_material *material_at(const bench_workload *workload, size_t pixel) {
    int32_t object = workload->uvs->objects[pixel];
    int32_t index = object == NO_OBJECT ? NO_OBJECT : workload->textured->object_materials[object];
    return index == NO_OBJECT ? NULL : &workload->textured->materials[index];
}
