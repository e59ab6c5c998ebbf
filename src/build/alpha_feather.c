#include "alpha_feather.h"

#include <stdlib.h>

enum { CHUNK = 256 };
/* A neighbour must differ by more than this, so a feathered texel never passes for an edge. */
enum { FEATHER = 16 * ALPHA_STEP };

static uint8_t *texel_at(const alpha_test *test, const level_view *level, int x, int y) {
    return row_of(level, wrap_index(y, level->height, test->wrap_v)) +
           wrap_index(x, level->width, test->wrap_u) * texel_bytes(test->kind);
}

static bool feather_chunk(const alpha_test *test, const level_view *level, bool outwards, int x,
                          int y) {
    int count = min_int(CHUNK, level->width - x), flat = outwards ? 0 : test->opaque;
    uint16_t feathered = (uint16_t)abs(flat - FEATHER);
    bool found = false;
    uint16_t rows[3][CHUNK + 2];
    for (int j = 0; j < 3; j++)
        graze_read_alphas(test, level, x - 1, y - 1 + j, count + 2, rows[j]);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 9 && rows[1][i + 1] == flat; k++) {
            if (abs(rows[k / 3][i + k % 3] - flat) <= FEATHER)
                continue;
            /* A clear premultiplied texel has no colour of its own to show. */
            if (outwards && test->premultiplied)
                memcpy(texel_at(test, level, x + i, y),
                       texel_at(test, level, x + i - 1 + k % 3, y - 1 + k / 3),
                       (size_t)texel_bytes(test->kind));
            graze_write_alphas(test, level, x + i, y, 1, &feathered);
            found = true;
            break;
        }
    return found;
}

bool graze_feather_edges(const alpha_test *test, const level_view *level, bool outwards) {
    bool found = false;
    for (int y = 0; y < level->height; y++)
        for (int x = 0; x < level->width; x += CHUNK)
            found |= feather_chunk(test, level, outwards, x, y);
    return found;
}
