/* The curve that coverage applies to a level's alpha. */
#ifndef GRAZE_BUILD_ALPHA_RAMP_H
#define GRAZE_BUILD_ALPHA_RAMP_H

#include "alpha_codes.h"

/* The dither is just enough to break ties, so that any real difference between texels still
 * decides. The gain then spreads it over half of alpha's range, clear of any sampler's rounding. */
enum { DITHER_AMPLITUDE = 2 * ALPHA_STEP, DITHER_GAIN = 32 };

/* A straight line that is clear up to `low`, and opaque from `span` above that. Clear and opaque
 * are never changed. */
typedef struct alpha_ramp {
    uint16_t low, span;
    uint16_t whole_gain, gain_fraction; /* apart, so that the vectors' lanes stay 16 bits wide */
    bool dithers;
} alpha_ramp;

/* The gentlest ramp that takes `threshold` to the cut-off. One that dithers is steeper. */
alpha_ramp graze_ramp_through(const alpha_test *test, int threshold, bool dithers);
/* For a run that graze_read_alphas gave, before a ramp that dithers. */
void graze_dither_alphas(const alpha_test *test, const level_view *level, int x, int y, int count,
                         uint16_t *alphas);
/* Rounds to the format's codes. */
void graze_apply_ramp(const alpha_test *test, const alpha_ramp *ramp, int count, uint16_t *alphas);

static inline bool is_identity(const alpha_test *test, alpha_ramp ramp) {
    return ramp.span == test->opaque;
}

#endif
