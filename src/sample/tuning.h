/* The constants of `graze` and `graze-smooth`. golden/graze.c says what each is for. */
#ifndef GRAZE_SAMPLE_TUNING_H
#define GRAZE_SAMPLE_TUNING_H

typedef struct grid_tuning {
    float area, length, shear;  /* what each adds to the squared size of the level's texels */
    float fade, yield, recover; /* how fast each goes, in its own lengths an octave */
    float blur;                 /* a level's, in squared texels */
    float lone, density;        /* the texels that one cell takes alone; then cells a texel */
    float overlap;              /* how much of the shorter side the longer one covers for it */
    float ramp, ramp_loss;      /* how fast a new cell grows, and how much slower with each */
    float reach, stretch;       /* of the grid, in pixels; and more where its cells are few */
    float taper;                /* 0 weighs evenly, and 0.5 gives the ends no weight */
} grid_tuning;

enum { TUNED_FILTERS = 2, TUNED_BUDGETS = 4 };

/* The fitting program has a copy that it can change. */
#ifndef TUNING_CONST
#define TUNING_CONST const
#endif
/* For `graze` and then `graze-smooth`, from N = 2, 4, 8 and 16 on. */
extern TUNING_CONST grid_tuning graze_tunings[TUNED_FILTERS][TUNED_BUDGETS];

#endif
