#include "pyramid.h"

#include "straight_alpha.h"

static void list_levels(pyramid *chain) {
    uint32_t count = chain->layout.level_count, entries = count * layers_in(chain->levels);
    chain->targets = g_new(graze_pixels, entries);
    chain->sources = g_new(graze_const_pixels, entries);
    for (uint32_t i = 0; i < entries; i++) {
        image layer = image_layer(&chain->levels[i % count], i / count);
        chain->targets[i] = pixels_at(&layer, 0, 0);
        chain->sources[i] = const_pixels(&layer);
    }
}

pyramid *pyramid_new(const image *level0, const graze_texture_desc *settings, graze_pyramid kind) {
    pyramid *chain = g_new0(pyramid, 1);
    chain->desc = describe_image(level0, settings, kind);
    require_ok(graze_get_layout(&chain->desc, &chain->layout), "cannot build the pyramid");
    chain->block_bytes = chain->layout.payload_bytes - image_bytes(level0);
    chain->block = allocate(chain->block_bytes, "a pyramid");
    uint8_t *next = chain->block;
    for (uint32_t level = 0; level < chain->layout.level_count; level++) {
        image *picture = &chain->levels[level];
        *picture = *level0;
        if (level > 0) {
            graze_get_level_size(&chain->desc, level, &picture->width, &picture->height);
            picture->pixels = next;
            next += image_bytes(picture);
        }
    }
    list_levels(chain);
    return chain;
}

pyramid *pyramid_build(const image *level0, const graze_texture_desc *settings, graze_pyramid kind,
                       const graze_execution *execution) {
    pyramid *chain = pyramid_new(level0, settings, kind);
    graze_texture_desc desc = chain->desc;
    /* Under a kernel that rings, the library would hold such colours down to their alpha. */
    if (desc.alpha == GRAZE_ALPHA_PREMULTIPLIED && desc.kernel != GRAZE_KERNEL_BOX &&
        !is_float(desc.format) && has_additive_texels(level0, desc.color, 1))
        desc.alpha = GRAZE_ALPHA_INDEPENDENT;
    require_ok(graze_build(&desc, chain->sources[0], chain->targets, execution),
               "cannot build the pyramid");
    return chain;
}

pyramid *pyramid_tail(const pyramid *whole, uint32_t first_level) {
    pyramid *tail = g_new0(pyramid, 1);
    tail->whole = whole;
    tail->first_level = first_level;
    tail->desc = whole->desc;
    tail->desc.width = whole->levels[first_level].width;
    tail->desc.height = whole->levels[first_level].height;
    require_ok(graze_get_layout(&tail->desc, &tail->layout), "dropping levels");
    memcpy(tail->levels, whole->levels + first_level,
           tail->layout.level_count * sizeof *tail->levels);
    list_levels(tail);
    return tail;
}

const graze_texture *pyramid_texture(pyramid *chain, graze_texel_layout layout) {
    graze_texture **texture = &chain->textures[layout];
    if (*texture)
        return *texture;
    size_t held = chain->layout.level_count, all = chain->first_level + held;
    g_autofree graze_const_pixels *levels =
        g_new0(graze_const_pixels, all * layers_in(chain->levels));
    for (uint32_t layer = 0; layer < layers_in(chain->levels); layer++)
        memcpy(levels + layer * all + chain->first_level, chain->sources + layer * held,
               held * sizeof *levels);
    graze_texture_desc own = chain->desc;
    own.layout = layout;
    graze_layout resident;
    require_ok(graze_get_layout(&own, &resident), "a texture");
    require_memory(resident.texture_bytes, "a texture");
    graze_texture_desc whole = chain->whole ? chain->whole->desc : chain->desc;
    whole.layout = layout;
    require_ok(graze_texture_from_levels(&whole, levels, texture), "a texture");
    return *texture;
}

void pyramid_free(pyramid *chain) {
    if (!chain)
        return;
    for (int layout = 0; layout < LAYOUT_KINDS; layout++)
        graze_texture_destroy(chain->textures[layout]);
    release(chain->block);
    g_free(chain->targets);
    g_free(chain->sources);
    g_free(chain);
}
