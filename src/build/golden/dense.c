/* A dense pyramid's levels, where they are linear, 8-bit and of even sides. Each texel is the mean
 * of a square twice its own width, which covers source texels by 1 2 1 or by 1 1 1 1.
 *
 * Level 1 is most of the work, and is a third as much if it stays in bytes. So it is rounded after
 * each pass: ties go down in the first and up in the second, which leaves no bias. */
#include "reduce.h"

enum { MOST_TAPS = 4 };

ALWAYS_INLINE void reduce_row_as(texel_kind kind, bool halves, const reduction *step, int y) {
    const int taps = 3 + halves, weights[MOST_TAPS] = {1, halves ? 1 : 2, 1, 1};
    const uint8_t *rows[MOST_TAPS];
    for (int j = 0; j < taps; j++)
        rows[j] = row_of(&step->source,
                         wrap_index((y << halves) - 1 + j, step->source.height, step->wrap_v));
    /* Down the source columns under a texel. The last two also serve the next texel. */
    int columns[MOST_TAPS][CHANNELS] = {{0}};
    uint8_t *out = row_of(&step->target, y);
    for (int x = step->first_column; x < step->end_column; x++) {
        UNROLL
        for (int i = 0; i < taps; i++) {
            if (i < 2 && x > step->first_column) {
                memcpy(columns[i], columns[i + 1 + halves], sizeof columns[i]);
                continue;
            }
            int source_x = wrap_index((x << halves) - 1 + i, step->source.width, step->wrap_u);
            UNROLL
            for (int c = 0; c < channel_count(kind); c++) {
                columns[i][c] = 0;
                UNROLL
                for (int j = 0; j < taps; j++)
                    columns[i][c] += weights[j] * read_code(kind, rows[j], source_x, c);
                columns[i][c] = halves ? columns[i][c] : (columns[i][c] + 1) >> 2;
            }
        }
        UNROLL
        for (int c = 0; c < channel_count(kind); c++) {
            int sum = 0;
            UNROLL
            for (int i = 0; i < taps; i++)
                sum += weights[i] * columns[i][c];
            write_code(kind, out, x, c, halves ? (sum + 7 + (sum >> 4 & 1)) >> 4 : (sum + 2) >> 2);
        }
    }
}

ALWAYS_INLINE void reduce_row(texel_kind kind, const reduction *step, int y) {
    if (is_linear8(kind) && halves_width(step))
        reduce_row_as(kind, true, step, y);
    else if (is_linear8(kind))
        reduce_row_as(kind, false, step, y);
}

void graze_golden_reduce_dense(const reduction *step, int top, int end, float *scratch) {
    (void)scratch;
    for (int y = top; y < end; y++)
        SPECIALISE(step->kind, reduce_row, step, y);
}
