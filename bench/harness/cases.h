/* The cases that a run's flags select, and what is found for each. */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include "quality/quality.h"
#include "trial.h"

/* What a case runs on. Cases that share one point to the same. */
typedef struct input {
    texture_source *texture; /* NULL for a mesh in its own textures */
    const scene *world;      /* NULL for a build */
    graze_texture_desc desc; /* the settings, and the format */
    viewport port;
    camera lens;
    bool too_large_for_truth;
    bool stands_apart; /* only some filters run on its texture, so means must leave it out */
} input;

/* Why the contender cannot run on the input, or NULL. The caller frees it. */
char *find_obstacle(const contender *who, const input *on);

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
    approach how;
    const input *on;
    figures found;
} bench_case;

/* Where the camera of a mesh stands; a NaN or a fov of 0 leaves the default. */
typedef camera camera_flags;
camera choose_camera(const scene *world, viewport port, const camera_flags *flags);

typedef enum case_set { SET_QUICK, SET_DEFAULT, SET_FULL, SET_GATE } case_set;

/* A list that is NULL, and a number that is 0, leave the set's own choice. */
typedef struct selection {
    case_set set;
    GPtrArray *filters; /* GRegex; a name must match them all */
    char **textures, **scenes;
    viewport port;
    camera_flags lens;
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
    const char *backend, *texture, *scene;
    char size[24], wrap[32], kernel[512], alpha[32];
} case_labels;

case_labels labels_of(const bench_case *item);
void name_case(bench_case *item);
/* Returns an exit status. */
int print_case_names(const case_list *list);

enum { DEFAULT_WIDTH = 480, DEFAULT_HEIGHT = 270 };

#endif
