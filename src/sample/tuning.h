/* The constants of `graze` and `graze-smooth`. golden/graze.c and golden/cells.c use them. */
#ifndef GRAZE_SAMPLE_TUNING_H
#define GRAZE_SAMPLE_TUNING_H

typedef struct grid_tuning {
    /* The probes spread fully once the longer side's square is 1 + 1 / onset square texels. */
    float onset;
    /* How far the grid turns towards the ellipse's axes, where 1 reaches them if they are near;
     * and how much less it turns where the sides lean together, and where the ellipse is round. */
    float turn, turn_shear_damping, turn_circle_damping;
    /* Where the sides lean together: how much of the shorter one the longer covers, and the share
     * of each one's square that needs no cells, as the rows then fall between each other. */
    float overlap, interleaving;
    int most_rows; /* along the shorter side */

    /* A level's texels have at most this area, in squares of the probes' spacing. */
    float coarseness;
    float fade_rate; /* the fade takes one over this, of an octave */

    float level_blur;        /* the squared length that a level takes off a side, in its texels */
    float cells_per_texel;   /* along a side */
    float extra_cells;       /* on each side, whatever its length */
    float ramp, ramp_loss;   /* how fast a new cell grows, and how much slower after each */
    float reach;             /* of the grid, in pixels */
    float few_cells_stretch; /* added to that, over the square of a side's cells */
    float taper;             /* 0 weighs evenly, and 0.5 gives the ends no weight */

    /* From level 2 on, a line can fall between two of a dense level's texels, which then spread it
     * over less than level 1's do. So there the area grows at this rate, unless it is 0. */
    float late_coarseness;
} grid_tuning;

enum { FIRST_LATE_LEVEL = 2 };

enum { TUNED_PYRAMIDS = 2, TUNED_FILTERS = 2, TUNED_BUDGETS = 5 };

/* The fitting program has a copy that it can change. */
#ifndef TUNING_CONST
#define TUNING_CONST const
#endif
/* For a mip chain and then a dense pyramid; for `graze` and then `graze-smooth`; and from N = 1, 2,
 * 4, 8 and 16 on. */
extern TUNING_CONST grid_tuning graze_tunings[TUNED_PYRAMIDS][TUNED_FILTERS][TUNED_BUDGETS];

static inline int tuned_budget(int n) {
    return (n >= 2) + (n >= 4) + (n >= 8) + (n >= 16);
}

#endif
