#include "workload.h"

const graze_texture *material_texture(material *surface, graze_pyramid kind) {
    if (!surface->textures[kind]) {
        graze_texture_desc desc = surface->desc;
        graze_layout layout;
        desc.pyramid = kind;
        require_ok(graze_get_layout(&desc, &layout), surface->label);
        require_memory(layout.texture_bytes, surface->label);
        require_ok(graze_texture_create(&desc, const_pixels(surface->picture), NULL,
                                        &surface->textures[kind]),
                   surface->label);
    }
    return surface->textures[kind];
}

const pyramid *material_chain(material *surface, graze_pyramid kind) {
    if (!surface->chains[kind])
        surface->chains[kind] = pyramid_build(surface->picture, &surface->desc, kind, NULL);
    return surface->chains[kind];
}

void material_clear(material *surface) {
    for (int kind = 0; kind < PYRAMID_KINDS; kind++) {
        g_clear_pointer(&surface->textures[kind], graze_texture_destroy);
        g_clear_pointer(&surface->chains[kind], pyramid_free);
    }
}

graze_format natural_format(const scene *world, const texture_source *texture) {
    for (size_t i = 0; !texture && i < world->model->textures->len; i++)
        if (((texture_source *)world->model->textures->pdata[i])->format == GRAZE_FORMAT_RGBA16)
            return GRAZE_FORMAT_RGBA16;
    return texture ? texture->format : GRAZE_FORMAT_RGBA8;
}

subject *subject_new(const scene *world, texture_source *texture,
                     const graze_texture_desc *settings) {
    const mesh *model = world->model;
    subject *shown = g_new(subject, 1);
    *shown = (subject){.world = world,
                       .format = settings->format,
                       .material_count = texture ? 1 : model->textures->len,
                       .object_count = model ? model->objects->len : 1};
    shown->materials = g_new0(material, shown->material_count);
    for (size_t i = 0; i < shown->material_count; i++) {
        texture_source *source = texture ? texture : model->textures->pdata[i];
        material *surface = &shown->materials[i];
        surface->label = source->label;
        surface->picture = texture_image(source, settings->format);
        surface->desc = describe_image(surface->picture, settings, GRAZE_PYRAMID_MIP);
    }
    shown->object_materials = g_new0(int32_t, shown->object_count);
    for (size_t i = 0; model && i < shown->object_count; i++) {
        int32_t own = object_at(model, i)->texture;
        shown->object_materials[i] = texture ? MIN(own, 0) : own;
    }
    return shown;
}

void subject_free(subject *shown) {
    for (size_t i = 0; i < shown->material_count; i++)
        material_clear(&shown->materials[i]);
    g_free(shown->materials);
    g_free(shown->object_materials);
    g_free(shown);
}

workload *workload_new(subject *shown, viewport port, const camera *lens) {
    workload *load = g_new0(workload, 1);
    load->shown = shown;
    load->seen = scene_view(shown->world, port, lens);
    load->regions = regions_new(load->seen, shown->object_materials, shown->material_count);
    for (size_t i = 0; i < shown->material_count; i++)
        load->covered += load->regions[i].count;
    load->canvas = image_new(load->seen->width, load->seen->height, shown->format);
    return load;
}

void workload_free(workload *load) {
    regions_free(load->regions, load->shown->material_count);
    view_free(load->seen);
    image_free(load->canvas);
    g_free(load);
}

void require_coverage(const workload *load) {
    if (load->covered == 0)
        fail("scene '%s' covers no pixel of the %ux%u frame", load->shown->world->label,
             load->seen->width, load->seen->height);
}

uint64_t hash_image(uint64_t hash, const image *picture) {
    const uint32_t shape[] = {picture->width, picture->height, picture->format};
    return hash_bytes(hash_bytes(hash, shape, sizeof shape), picture->pixels, image_bytes(picture));
}

uint64_t hash_workload(const workload *load) {
    size_t bytes = view_pixels(load->seen) * sizeof(float);
    uint64_t hash = hash_bytes(load->seen->width, load->seen->objects, bytes);
    for (int k = AT_U; k <= AT_DVDY; k++)
        hash = hash_bytes(hash, load->seen->at[k], bytes);
    for (size_t i = 0; i < load->shown->material_count; i++)
        hash = hash_image(hash, load->shown->materials[i].picture);
    return hash;
}

const material *material_at(const workload *load, size_t pixel) {
    int32_t object = load->seen->objects[pixel];
    int32_t index = object == NO_OBJECT ? NO_OBJECT : load->shown->object_materials[object];
    return index == NO_OBJECT ? NULL : &load->shown->materials[index];
}

graze_plugin_triangles triangles_of(const workload *load, size_t first_object, size_t last_object) {
    graze_plugin_triangles triangles = load->seen->triangles;
    const mesh *model = load->shown->world->model;
    if (model) {
        const mesh_object *last = object_at(model, last_object);
        triangles.first_textured = object_at(model, first_object)->first_vertex;
        triangles.textured_count =
            last->first_vertex + last->vertex_count - triangles.first_textured;
    }
    return triangles;
}
