#include "measure.h"

typedef struct holding {
    const pyramid *chain;
    uint32_t first_level;
} holding;

struct stand_in {
    approach how;
    subject *original;
    subject shown;
    holding *held;
};

stand_in *stand_in_new(const approach *how, subject *original) {
    stand_in *self = g_new(stand_in, 1);
    *self = (stand_in){*how, original, *original, g_new0(holding, original->material_count)};
    self->shown.materials = g_new(material, original->material_count);
    for (size_t i = 0; i < original->material_count; i++) {
        const material *surface = &original->materials[i];
        self->shown.materials[i] =
            (material){.label = surface->label, .picture = surface->picture, .desc = surface->desc};
    }
    return self;
}

void stand_in_free(stand_in *self) {
    for (size_t i = 0; i < self->shown.material_count; i++)
        material_clear(&self->shown.materials[i]);
    g_free(self->shown.materials);
    g_free(self->held);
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

void stand_in_set(stand_in *self, size_t material_index, const pyramid *chain,
                  uint32_t first_level) {
    material *surface = &self->shown.materials[material_index];
    graze_pyramid kind = self->how.who->pyramid;
    material_clear(surface);
    self->held[material_index] = (holding){chain, first_level};
    if (self->how.who->plugin) {
        surface->chains[kind] = tail_of(chain, first_level);
        return;
    }
    graze_const_pixels levels[GRAZE_MAX_MIP_LEVELS] = {0};
    for (uint32_t level = first_level; level < chain->layout.level_count; level++)
        levels[level] = chain->sources[level];
    require_memory(chain->layout.texture_bytes >> first_level, surface->label);
    require_ok(graze_texture_from_levels(&chain->desc, levels, &surface->textures[kind]),
               surface->label);
}

void stand_in_paint(stand_in *self, workload *load) {
    load->shown = &self->shown;
    paint(&self->how, load);
    load->shown = self->original;
}

image *paint_from_levels(stand_in *self, workload *load, const uint32_t *first_levels) {
    for (size_t i = 0; i < self->shown.material_count; i++) {
        uint32_t first_level = first_levels ? first_levels[i] : 0;
        if (load->regions[i].count &&
            (!self->held[i].chain || self->held[i].first_level != first_level))
            stand_in_set(self, i, material_chain(&self->original->materials[i], GRAZE_PYRAMID_MIP),
                         first_level);
    }
    stand_in_paint(self, load);
    image *painted = load->canvas;
    load->canvas = image_new(painted->width, painted->height, painted->format);
    return painted;
}
