/* Which mip levels a scene uses, and what dropping the others saves and costs. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "harness/trial.h"
#include "quality/quality.h"

/* ---- Painting with other levels than a subject's own ---- */

typedef struct level_override level_override;

level_override *level_override_new(const run_config *config, textured_scene *original);
void level_override_free(level_override *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(level_override, level_override_free)
/* Gives a material the chain's levels from `first_level` on, and no others. */
void level_override_set(level_override *self, size_t material_index, const pyramid *chain,
                        uint32_t first_level);
void level_override_render(level_override *self, bench_workload *workload);
/* Returns the frame, painted with each material's own levels from its first on; NULL is all. */
image *render_from_levels(level_override *self, bench_workload *workload,
                          const uint32_t *first_levels);

/* ---- Counting ---- */

typedef enum count_way { COUNT_DERIVATIVES, COUNT_CALIBRATION, COUNT_OCCLUSION } count_way;

typedef struct frame_level_counts {
    graze_level_counts *objects; /* with no levels for an object that has no texture */
    uint8_t *levels;             /* each textured pixel's finest */
} frame_level_counts;

frame_level_counts count_frame_levels(const run_config *config, count_way way,
                                      bench_workload *workload);
void frame_level_counts_clear(frame_level_counts *counted);
/* Both fill what they can of `taken`, whose counts have their level_count. */
void count_by_calibration(const run_config *config, bench_workload *workload,
                          frame_level_counts *counted);
void count_by_occlusion(const run_config *config, bench_workload *workload,
                        frame_level_counts *counted);
uint32_t level_count_of(const bench_material *material);
/* The texels' own bytes, from a level on. */
double resident_bytes(const bench_material *material, uint32_t first_level);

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

schedule *schedule_new(const run_config *config, textured_scene *textured, policy kind,
                       schedule_settings settings);
void schedule_free(schedule *self);
/* Runs a frame. `full` is that frame drawn with every level. */
frame_outcome schedule_step(schedule *self, bench_workload *workload, const bench_camera *camera,
                            const frame_level_counts *counted, double threshold, const image *full);

/* ---- The whole measurement ---- */

typedef struct report_settings {
    run_config config;
    count_way way;
    double threshold;
    bench_viewport viewport;
    const bench_camera *path;
    uint32_t frame_count;
    schedule_settings scheduling;
} report_settings;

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

typedef struct level_report {
    report_settings settings;
    textured_scene *textured;
    graze_level_counts *objects;             /* from each one's most demanding frame */
    texture_use *uses;                       /* by material */
    decision decisions[DECISION_COUNT];      /* the chosen threshold, then 0, 15 and 30% */
    frame_outcome (*outcomes)[POLICY_COUNT]; /* by frame; NULL without a path */
    image *picture;
} level_report;

level_report *level_report_new(textured_scene *textured, const report_settings *settings);
void level_report_free(level_report *report);
void write_level_report(const level_report *report, const char *folder);
void print_level_report(const level_report *report);
/* False colours for the levels, above a legend. */
image *draw_levels(const bench_workload *workload, const uint8_t *levels);

#endif
