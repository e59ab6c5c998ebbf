#include "level_override.h"

#include "run/trial.h"

struct level_override {
    run_config config;
    textured_scene *original;
    textured_scene textured;
};

level_override *level_override_new(const run_config *config, textured_scene *original) {
    level_override *self = g_new(level_override, 1);
    *self = (level_override){*config, original, *original};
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
    g_free(self);
}

void level_override_set(level_override *self, size_t material_index, const pyramid *chain,
                        uint32_t first_level) {
    bench_material *material = &self->textured.materials[material_index];
    material_clear(material);
    material->chains[self->config.contender->entry.pyramid] = pyramid_tail(chain, first_level);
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
        const pyramid *tail =
            self->textured.materials[i].chains[self->config.contender->entry.pyramid];
        if (workload->regions[i].count && (!tail || tail->first_level != first_level))
            level_override_set(self, i,
                               material_chain(&self->original->materials[i], GRAZE_PYRAMID_MIP),
                               first_level);
    }
    level_override_render(self, workload);
    image *rendered = workload->canvas;
    workload->canvas = image_new(rendered->width, rendered->height, rendered->format);
    return rendered;
}
