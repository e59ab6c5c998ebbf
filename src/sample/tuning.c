/* Printed by scripts/experiments/fit_graze.c. */
#include "tuning.h"

TUNING_CONST grid_tuning graze_tunings[TUNED_FILTERS][TUNED_BUDGETS] = {
    {{1.6f, 0.5f, 0.15f, 3.0f, 3.0f, 3.0f, 1.4f, 1.5f, 1.2f, 1.0f, 0.0f, 1.0f, 0.35f, 0.0f},
     {1.7f, 0.5f, 0.15f, 3.5f, 2.5f, 3.0f, 1.4f, 1.5f, 1.2f, 1.2f, 0.1f, 1.0f, 0.35f, 0.0f},
     {1.7f, 0.5f, 0.24f, 4.0f, 2.0f, 3.0f, 1.4f, 1.4f, 1.0f, 2.0f, 0.2f, 1.0f, 0.34f, 0.0f},
     {1.2f, 1.0f, 0.28f, 4.0f, 2.6f, 2.4f, 1.5f, 1.2f, 1.1f, 4.0f, 0.4f, 1.0f, 0.34f, 0.0f}},
    {{2.5f, 1.0f, 0.3f, 2.0f, 3.0f, 3.0f, 0.6f, 1.2f, 1.5f, 1.0f, 0.0f, 1.7f, 0.2f, 0.33f},
     {4.0f, 1.0f, 0.4f, 3.0f, 2.5f, 3.0f, 0.6f, 1.2f, 1.5f, 1.2f, 0.1f, 1.7f, 0.2f, 0.33f},
     {6.0f, 1.0f, 0.5f, 4.0f, 2.5f, 3.0f, 0.6f, 1.1f, 1.5f, 2.0f, 0.2f, 1.75f, 0.2f, 0.33f},
     {10.0f, 1.0f, 0.6f, 4.0f, 4.0f, 4.0f, 0.6f, 1.0f, 1.6f, 3.0f, 0.3f, 1.75f, 0.2f, 0.33f}}};
