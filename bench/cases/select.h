/* Lists the cases of a set, and keeps those that the flags select. */
#ifndef BENCH_CASES_SELECT_H
#define BENCH_CASES_SELECT_H

#include "case.h"
#include "sets.h"
#include "workload/viewpoint.h"

typedef struct mip_kernel {
    graze_kernel kind;
    bool is_file; /* the texture's own levels; the box builds any that it lacks */
    uint32_t weight_count;
    float weights[GRAZE_MAX_WEIGHTS];
} mip_kernel;

/* The result points into `kernel`. */
texture_request with_kernel(texture_request request, const mip_kernel *kernel);

/* A list that is NULL, and a number that is 0, leave the set's own choice. */
typedef struct selection {
    case_set set;
    GPtrArray *patterns; /* GRegex; a name must match them all */
    char **textures, **scenes;
    bench_viewport viewport;
    camera_flags camera;
    model_options models;
    GArray *backends, *threads, *batches, *layouts; /* uint32_t */
    uint32_t pyramids;                              /* a bit for each graze_pyramid */
    uint32_t most_threads;                          /* that this machine suits */
    uv_source uv;
    texture_request request; /* less its kernel */
    GArray *kernels;         /* mip_kernel; at least one */
    float lod_bias;
    bool has_kernels, has_settings, has_uv;
    bool references[REFERENCE_KINDS]; /* at least one */
    GArray *contenders;
} selection;

/* Fails if there is none. The list points into `wanted`. */
case_list *select_cases(const selection *wanted);
void case_list_free(case_list *list);

void note_unused_flags(const selection *wanted, const case_list *list);

#endif
