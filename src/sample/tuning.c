/* Printed by scripts/experiments/fit_graze.c. */
#include "tuning.h"

TUNING_CONST grid_tuning graze_tunings[TUNED_FILTERS][TUNED_BUDGETS] = {
    {{1.3f, 0.4f, 0.12f, 3.0f, 1.4f, 2.0f, 1.0f, 1.3f, 2.0f, 1.5f, 0.1f, 1.0f, 0.31f, 0.0f},
     {1.3f, 0.3f, 0.12f, 3.5f, 1.3f, 2.0f, 1.0f, 1.35f, 2.0f, 1.7f, 0.2f, 1.0f, 0.31f, 0.0f},
     {1.2f, 0.3f, 0.2f, 2.5f, 1.5f, 1.5f, 0.8f, 1.4f, 1.2f, 4.0f, 0.5f, 1.0f, 0.33f, 0.0f},
     {1.1f, 0.25f, 0.23f, 2.2f, 1.5f, 1.5f, 0.5f, 1.35f, 1.1f, 8.0f, 0.9f, 1.0f, 0.33f, 0.0f}},
    {{2.5f, 1.0f, 0.3f, 2.0f, 2.0f, 2.0f, 0.6f, 1.2f, 1.5f, 1.0f, 0.0f, 1.7f, 0.3f, 0.33f},
     {4.0f, 1.0f, 0.4f, 2.0f, 1.5f, 1.5f, 0.6f, 1.2f, 1.5f, 1.2f, 0.1f, 1.7f, 0.3f, 0.33f},
     {6.0f, 0.6f, 0.5f, 1.6f, 1.5f, 1.5f, 0.7f, 1.2f, 1.6f, 2.0f, 0.2f, 1.8f, 0.3f, 0.33f},
     {8.5f, 0.4f, 0.7f, 1.5f, 1.0f, 1.0f, 0.75f, 1.1f, 1.7f, 5.0f, 0.7f, 1.82f, 0.3f, 0.33f}}};
