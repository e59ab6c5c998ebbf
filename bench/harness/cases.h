/* The cases that a run's flags select, and what is found for each. */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include "quality/quality.h"
#include "trial.h"

/* What a case runs on. Cases that share one point to the same. */
typedef struct bench_input {
    texture_source *texture;  /* NULL for a mesh in its own textures */
    const bench_scene *scene; /* NULL for a build */
    graze_texture_desc desc;  /* the settings, and the format */
    bench_viewport viewport;
    bench_camera camera;
    bool too_large_for_truth;
    bool stands_apart; /* only some filters run on its texture, so means must leave it out */
} bench_input;

/* Why the contender cannot run on the input, or NULL. The caller frees it. */
char *find_obstacle(const bench_contender *contender, const bench_input *input);

/* NaN where a figure does not apply. */
typedef struct figures {
    double items, ns, ns_low, ns_high, speedup;
    const char *reference;
    error_figures error;
    double flicker, left_out, probes, texels, bytes, overhead;
    uint64_t input_hash, checksum;
} figures;

typedef struct bench_case {
    char *name;
    char *variant; /* the name's trailing settings, each with its slash */
    run_config config;
    const bench_input *input;
    figures found;
} bench_case;

/* Where the camera of a mesh stands; a NaN or a fov of 0 leaves the default. */
typedef bench_camera camera_flags;
bench_camera choose_camera(const bench_scene *scene, bench_viewport viewport,
                           const camera_flags *flags);

typedef enum case_set { SET_QUICK, SET_DEFAULT, SET_FULL, SET_GATE } case_set;

/* A list that is NULL, and a number that is 0, leave the set's own choice. */
typedef struct selection {
    case_set set;
    GPtrArray *patterns; /* GRegex; a name must match them all */
    char **textures, **scenes;
    bench_viewport viewport;
    camera_flags camera;
    GArray *backends, *threads, *batches; /* uint32_t */
    uv_source uv;
    graze_texture_desc desc;
    bool has_format, has_settings;
    GArray *contenders;
} selection;

typedef struct case_list {
    GPtrArray *cases; /* bench_case, with those of an input together */
    GPtrArray *inputs;
    GHashTable *textures, *scenes, *labels;
} case_list;

/* Fails if there is none. */
case_list *select_cases(const selection *wanted);
void case_list_free(case_list *list);

/* The text of a case's settings, as its name and its row give them. */
typedef struct case_labels {
    const char *backend, *texture, *bench_scene;
    char size[24], wrap[32], kernel[512], alpha[32];
} case_labels;

case_labels labels_of(const bench_case *item);
void name_case(bench_case *item);
/* Returns an exit status. */
int print_case_names(const case_list *list);

enum { DEFAULT_WIDTH = 480, DEFAULT_HEIGHT = 270 };

#endif
