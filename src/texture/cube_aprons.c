/* A cube map's aprons hold the neighbouring faces' texels. */
#include "contents.h"
#include "core/cube.h"
#include "texel/golden.h"

static ptrdiff_t index_of(const graze_texture *texture, const level_place *place, cube_point at) {
    return first_texel(texture, at.face, place) + (ptrdiff_t)at.y * pitch_of(place) + at.x;
}

static cube_point past_edge(int face, face_edge edge, int along, int side) {
    const int across = edge & RIGHT_EDGE ? side : -1;
    return edge & TOP_EDGE ? (cube_point){face, along, across} : (cube_point){face, across, along};
}

static void copy_line(uint8_t *block, ptrdiff_t size, const ptrdiff_t to[2],
                      const ptrdiff_t from[2], int count) {
    for (int i = 0; block && i < count; i++)
        memcpy(block + (to[0] + i * (to[1] - to[0])) * size,
               block + (from[0] + i * (from[1] - from[0])) * size, (size_t)size);
}

static void fill_edge(graze_texture *texture, const level_place *place, int face, face_edge edge) {
    ptrdiff_t to[2], from[2]; /* of the first two texels */
    for (int i = 0; i < 2; i++) {
        const cube_point apron = past_edge(face, edge, min_int(i, place->width - 1), place->width);
        to[i] = index_of(texture, place, apron);
        from[i] = index_of(texture, place, fold_texel(apron, place->width));
    }
    copy_line(texture->texels, texel_bytes(texture->kind), to, from, place->width);
    copy_line(texture->decoded, DECODED_TEXEL_BYTES, to, from, place->width);
}

/* Three faces meet at a corner, so the fourth texel there is their mean, as in Vulkan. The sum is
 * in double precision, so that each face rounds it alike. */
static void fill_corner(graze_texture *texture, const level_place *place, int face, int corner) {
    const texel_kind kind = texture->kind;
    const int x = corner % 2 ? place->width : -1, y = corner / 2 ? place->width : -1;
    const ptrdiff_t at = index_of(texture, place, (cube_point){face, x, y});
    const ptrdiff_t across = x < 0 ? 1 : -1, down = y < 0 ? pitch_of(place) : -pitch_of(place);
    const ptrdiff_t beside[] = {at + across, at + down, at + across + down};
    for (int c = 0; c < channel_count(kind); c++) {
        double sum = 0;
        for (size_t i = 0; i < COUNT_OF(beside); i++)
            sum += fetch_channel(kind, texture->texels, beside[i], c);
        store_channel(kind, texture->texels, at, c, (float)(sum / 3), false);
    }
    if (texture->decoded)
        graze_decode_texels(texture->texels + at * CHANNELS, 1,
                            texture->decoded + at * DECODED_TEXEL_BYTES);
}

void graze_join_faces(graze_texture *texture, int level) {
    for (int face = 0; texture->shape.is_cube && face < GRAZE_CUBE_FACES; face++) {
        for (face_edge edge = 0; edge < FACE_EDGES; edge++)
            fill_edge(texture, &texture->levels[level], face, edge);
        for (int corner = 0; corner < 4; corner++)
            fill_corner(texture, &texture->levels[level], face, corner);
    }
}
