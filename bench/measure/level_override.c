#include "level_override.h"

#include "run/trial.h"

typedef struct overridden_levels {
    const pyramid *chain;
    uint32_t first_level;
} overridden_levels;

struct level_override {
    run_config config;
    textured_scene *original;
    textured_scene textured;
    overridden_levels *overridden;
};

level_override *level_override_new(const run_config *config, textured_scene *original) {
    level_override *self = g_new(level_override, 1);
    *self = (level_override){*config, original, *original,
                             g_new0(overridden_levels, original->material_count)};
    self->textured.materials = g_new(bench_material, original->material_count);
    for (size_t i = 0; i < original->material_count; i++) {
        const bench_material *material = &original->materials[i];
        self->textured.materials[i] = (bench_material){
            .label = material->label, .picture = material->picture, .desc = material->desc};
    }
    return self;
}

void level_override_free(level_override *self) {
    for (size_t i = 0; i < self->textured.material_count; i++)
        material_clear(&self->textured.materials[i]);
    g_free(self->textured.materials);
    g_free(self->overridden);
    g_free(self);
}

/* A plug-in is given a smaller texture, as a driver would be. */
static pyramid *tail_of(const pyramid *chain, uint32_t first_level) {
    pyramid *tail = g_new0(pyramid, 1);
    tail->desc = chain->desc;
    tail->desc.width = chain->levels[first_level].width;
    tail->desc.height = chain->levels[first_level].height;
    require_ok(graze_get_layout(&tail->desc, &tail->layout), "dropping levels");
    memcpy(tail->sources, chain->sources + first_level,
           tail->layout.level_count * sizeof *tail->sources);
    return tail;
}

void level_override_set(level_override *self, size_t material_index, const pyramid *chain,
                        uint32_t first_level) {
    bench_material *material = &self->textured.materials[material_index];
    graze_pyramid kind = self->config.contender->pyramid;
    material_clear(material);
    self->overridden[material_index] = (overridden_levels){chain, first_level};
    if (self->config.contender->plugin) {
        material->chains[kind] = tail_of(chain, first_level);
        return;
    }
    graze_const_pixels levels[GRAZE_MAX_MIP_LEVELS] = {0};
    for (uint32_t level = first_level; level < chain->layout.level_count; level++)
        levels[level] = chain->sources[level];
    require_memory(chain->layout.texture_bytes >> first_level, material->label);
    require_ok(graze_texture_from_levels(&chain->desc, levels, &material->textures[kind]),
               material->label);
}

void level_override_render(level_override *self, bench_workload *workload) {
    workload->textured = &self->textured;
    render_once(&self->config, workload);
    workload->textured = self->original;
}

image *render_from_levels(level_override *self, bench_workload *workload,
                          const uint32_t *first_levels) {
    for (size_t i = 0; i < self->textured.material_count; i++) {
        uint32_t first_level = first_levels ? first_levels[i] : 0;
        if (workload->regions[i].count &&
            (!self->overridden[i].chain || self->overridden[i].first_level != first_level))
            level_override_set(self, i,
                               material_chain(&self->original->materials[i], GRAZE_PYRAMID_MIP),
                               first_level);
    }
    level_override_render(self, workload);
    image *rendered = workload->canvas;
    workload->canvas = image_new(rendered->width, rendered->height, rendered->format);
    return rendered;
}
