/* Writing a texture's texels, and keeping what is derived from them in step. */
#ifndef GRAZE_TEXTURE_CONTENTS_H
#define GRAZE_TEXTURE_CONTENTS_H

#include "core/backend.h"
#include "layout.h"

static inline texel_box whole_level(const graze_texture *texture, int level) {
    return (texel_box){0, 0, texture->levels[level].width, texture->levels[level].height};
}

static inline graze_pixels pixels_in_block(uint8_t *block, const level_place *place,
                                           ptrdiff_t texel_size) {
    ptrdiff_t first_texel = (ptrdiff_t)place->start + pitch_of(place) + APRON;
    return (graze_pixels){block + first_texel * texel_size, pitch_of(place) * texel_size};
}

static inline graze_pixels level_pixels(const graze_texture *texture, int level) {
    return pixels_in_block(texture->texels, &texture->levels[level], texel_bytes(texture->kind));
}

/* Also resolves the stride. */
static inline graze_status check_source(const graze_texture *texture, texel_box box,
                                        graze_const_pixels *source) {
    if (!source->data)
        return GRAZE_ERROR_NULL;
    return resolve_stride(&source->stride, box.width * texel_bytes(texture->kind));
}

static inline bool lies_in_texture(const graze_texture *texture, const void *address) {
    return (uintptr_t)address - (uintptr_t)texture->texels <
           block_bytes(texture->texel_count, texel_bytes(texture->kind));
}

static inline bool has_border(const graze_texture *texture) {
    return texture->wrap_u == GRAZE_WRAP_BORDER || texture->wrap_v == GRAZE_WRAP_BORDER;
}

void graze_border_texel(const graze_texture *texture, uint8_t *texel);
/* Floats that are not finite become 0, so that no filter need test for them. */
void graze_copy_texels(graze_texture *texture, int level, texel_box box, graze_const_pixels source,
                       const executor *run);
/* Copies into level 0 from the texture's own memory, as if through a buffer. It refuses, and writes
 * nothing, where no order of the rows is sure to do that. */
graze_status graze_move_texels(graze_texture *texture, texel_box box, graze_const_pixels source);
/* Brings the apron and the decoded copy up to date with these texels. */
void graze_publish_texels(graze_texture *texture, int level, texel_box box, const executor *run);

#endif
