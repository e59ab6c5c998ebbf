#include "alpha_histogram.h"

enum { CHUNK = 512, BINS = 256 };

alpha_spread graze_alpha_spread(const alpha_test *test, const level_view *level, float wanted) {
    uint32_t bins[BINS] = {0};
    uint16_t alphas[CHUNK];
    for (int y = 0; y < level->height; y++)
        for (int x = 0; x < level->width; x += CHUNK) {
            int count = min_int(CHUNK, level->width - x);
            graze_read_alphas(test, level, x, y, count, alphas);
            UNROLL
            for (int i = 0; i < count; i++)
                bins[alphas[i] / ALPHA_STEP]++;
        }
    float texels = texels_in(level), above = 0;
    alpha_spread spread = {0};
    for (int bin = BINS - 1; bin >= 0; bin--) {
        if (!bins[bin])
            continue;
        float share = (float)bins[bin] / texels;
        spread.least = bin * ALPHA_STEP;
        spread.greatest = max_int(spread.greatest, (bin + 1) * ALPHA_STEP);
        if (bin > 0 && bin < BINS - 1) {
            if (above < wanted || !spread.quantile)
                spread.quantile = bin * ALPHA_STEP;
            spread.tied = max_float(spread.tied, share);
        }
        above += share;
    }
    return spread;
}
