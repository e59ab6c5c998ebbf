/* Writing a texture's texels, and keeping what is derived from them in step. */
#ifndef GRAZE_TEXTURE_CONTENTS_H
#define GRAZE_TEXTURE_CONTENTS_H

#include "build/level_set.h"

/* Some texels of one level of one layer. */
typedef struct texture_part {
    int layer, level;
    texel_box box;
} texture_part;

static inline texture_part whole_level(const graze_texture *texture, int layer, int level) {
    return (texture_part){
        layer, level, {0, 0, texture->levels[level].width, texture->levels[level].height}};
}

/* The index of the level's top left texel, inside its apron. */
static inline ptrdiff_t first_texel(const graze_texture *texture, int layer,
                                    const level_place *place) {
    return layer * (ptrdiff_t)texture->texel_count + place->start + pitch_of(place) + APRON;
}

/* For a level_set, whose owner is the texture. */
level_view graze_view_level(const void *texture, int layer, int level);

static inline bool lies_in_texture(const graze_texture *texture, const void *address) {
    return (uintptr_t)address - (uintptr_t)texture->texels <
           block_bytes(all_texels(texture), texel_bytes(texture->kind));
}

static inline bool has_border(const graze_texture *texture) {
    return texture->wrap_u == GRAZE_WRAP_BORDER || texture->wrap_v == GRAZE_WRAP_BORDER;
}

/* Texels that lie in the texture are in its own format, whatever it was given in. */
static inline conversion conversion_into(const graze_texture *texture, const void *source) {
    return (conversion){lies_in_texture(texture, source) ? GRAZE_SOURCE_STORED
                                                         : texture->source_format,
                        texture->kind, texture->is_bgra};
}

/* Also resolves the stride. */
static inline graze_status check_source(const graze_texture *texture, texel_box box,
                                        graze_const_pixels *source) {
    if (!source->data)
        return GRAZE_ERROR_NULL;
    return resolve_stride(&source->stride,
                          box.width * given_bytes(conversion_into(texture, source->data)));
}

void graze_border_texel(const graze_texture *texture, uint8_t *texel);
void graze_copy_texels(graze_texture *texture, texture_part part, graze_const_pixels source,
                       const executor *run);
/* Copies from the texture's own memory, as if through a buffer. It refuses, and writes nothing,
 * where no order of the rows is sure to do that. */
graze_status graze_move_texels(graze_texture *texture, texture_part part, graze_const_pixels source,
                               const executor *run);
/* Brings the decoded copy up to date with these texels, and the apron unless it is a cube map's. */
void graze_publish_texels(graze_texture *texture, texture_part part, const executor *run);
/* Fills a cube map's aprons, once every face of the level is published. */
void graze_join_faces(graze_texture *texture, int level);
/* Both, for all that is resident. */
void graze_publish_texture(graze_texture *texture, const executor *run);
void graze_decode_texels(const uint8_t *restrict codes, int count, uint8_t *restrict decoded);

#endif
