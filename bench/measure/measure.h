/* Which mip levels a scene uses, and what dropping the others saves and costs. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "harness/trial.h"
#include "quality/quality.h"

/* ---- Painting with other levels than a subject's own ---- */

typedef struct stand_in stand_in;

stand_in *stand_in_new(const approach *how, subject *original);
void stand_in_free(stand_in *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stand_in, stand_in_free)
/* Gives a material the chain's levels from `first_level` on, and no others. */
void stand_in_set(stand_in *self, size_t material_index, const pyramid *chain,
                  uint32_t first_level);
void stand_in_paint(stand_in *self, workload *load);
/* Returns the frame, painted with each material's own levels from its first on; NULL is all. */
image *paint_from_levels(stand_in *self, workload *load, const uint32_t *first_levels);

/* ---- Counting ---- */

typedef enum count_way { COUNT_DERIVATIVES, COUNT_CALIBRATION, COUNT_OCCLUSION } count_way;

typedef struct census {
    graze_level_counts *objects; /* with no levels for an object that has no texture */
    uint8_t *levels;             /* each textured pixel's finest */
} census;

census take_census(const approach *how, count_way way, workload *load);
void census_clear(census *taken);
/* Both fill what they can of `taken`, whose counts have their level_count. */
void count_by_calibration(const approach *how, workload *load, census *taken);
void count_by_occlusion(const approach *how, workload *load, census *taken);
uint32_t level_count_of(const material *surface);
/* The texels' own bytes, from a level on. */
double resident_bytes(const material *surface, uint32_t first_level);

/* ---- The residency scheduler, over a path ---- */

typedef struct schedule_settings {
    uint32_t budget, latency, hysteresis;
} schedule_settings;

typedef enum policy { POLICY_ROUND_ROBIN, POLICY_PRIORITY, POLICY_COUNT } policy;
extern const char *const POLICY_NAMES[];

typedef struct frame_outcome {
    double resident_bytes, mae;
    uint32_t pops;
} frame_outcome;

typedef struct schedule schedule;

schedule *schedule_new(const approach *how, subject *shown, policy kind,
                       schedule_settings settings);
void schedule_free(schedule *self);
/* Runs a frame. `full` is that frame drawn with every level. */
frame_outcome schedule_step(schedule *self, workload *load, const camera *lens, const census *taken,
                            double threshold, const image *full);

/* ---- The whole measurement ---- */

typedef struct survey_settings {
    approach how;
    count_way way;
    double threshold;
    viewport port;
    const camera *path;
    uint32_t frame_count;
    schedule_settings scheduling;
} survey_settings;

/* What a threshold decides for each material. */
typedef struct decision {
    double threshold;
    uint32_t *first_levels;
    error_sum *errors, total_error;
} decision;

typedef struct texture_use {
    double fragments, magnified;
    double first_mean_level, last_mean_level; /* in the first and last frames that show it */
    uint32_t frames_seen;
} texture_use;

enum { DECISION_COUNT = 4 };

typedef struct survey {
    survey_settings settings;
    subject *shown;
    graze_level_counts *objects;             /* from each one's most demanding frame */
    texture_use *uses;                       /* by material */
    decision decisions[DECISION_COUNT];      /* the chosen threshold, then 0, 15 and 30% */
    frame_outcome (*outcomes)[POLICY_COUNT]; /* by frame; NULL without a path */
    image *picture;
} survey;

survey *survey_new(subject *shown, const survey_settings *settings);
void survey_free(survey *found);
void write_survey(const survey *found, const char *folder);
void print_survey(const survey *found);
/* False colours for the levels, above a legend. */
image *draw_levels(const workload *load, const uint8_t *levels);

#endif
