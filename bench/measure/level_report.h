/* Which mip levels a scene uses, and what dropping the others saves and costs. */
#ifndef BENCH_MEASURE_LEVEL_REPORT_H
#define BENCH_MEASURE_LEVEL_REPORT_H

#include "schedule.h"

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

#endif
