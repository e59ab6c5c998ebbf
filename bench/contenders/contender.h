/* Everything that can be timed is a plug-in entry: a user's, a peer's, or one that is built in. */
#ifndef BENCH_CONTENDERS_CONTENDER_H
#define BENCH_CONTENDERS_CONTENDER_H

#include "driver_facts.h"
#include "image/pyramid.h"
#include "scene/uv_buffer.h"
#include "shader_calls.h"

typedef enum contender_role { ROLE_SAMPLER, ROLE_BUILDER, ROLE_LEVEL_COUNTER } contender_role;

/* What the harness knows of an entry beyond its own flags. */
enum {
    HAS_BACKENDS = 1 << 0, /* it has a case for each */
    /* Its output must be what it gives on golden and one thread. */
    HAS_GOLDEN = 1 << 1,
    /* Golden is so slow that it is timed only on request. */
    HAS_SLOW_GOLDEN = 1 << 2,
    /* `method` says which levels it reads. */
    HAS_METHOD = 1 << 3,
    /* Its bytes are a graze_texture's, aprons included, and not the packed levels'. */
    HOLDS_TEXTURE = 1 << 4,
    /* Its states must all have one thread count at a time, as a driver's do. */
    ONE_THREAD_COUNT = 1 << 5,
    /* It is there to judge others by, and takes only whole frames of arrays. */
    IS_YARDSTICK = 1 << 6,
    IS_UNJUDGED = 1 << 7, /* its output means nothing */
    IN_SWEEP = 1 << 8,
    /* Its levels are those of the texture's file, so it is judged and never timed. */
    COPIES_FILE = 1 << 9,
    /* Derivatives that it finds itself are a quad's, so its figures depend on how it is called. */
    PLANS_QUADS = 1 << 10,
    /* `measure` gives it the axes of each pixel's ellipse for derivatives. */
    FOLLOWS_ELLIPSE = 1 << 11,
    /* It is one of two entries of one name, for a mip chain and for a dense pyramid, between which
     * --pyramid chooses. */
    HAS_PYRAMID_TWIN = 1 << 12
};

typedef struct bench_contender {
    graze_plugin_entry entry;
    const shader_calls *shader; /* optional: for batches and quads, in place of the entry's call */
    quad_batch_function *sample_quad_batches; /* optional, beside `shader` */
    cube_quad_function *sample_cube_quads;    /* beside `shader`, if it takes cube maps */
    const driver_facts *driver;               /* of a Vulkan plug-in */
    /* Optional: graze_get_plugin_bytes, and the plug-in's own copy of `entry`, which it takes. */
    size_t (*get_bytes)(const graze_plugin_entry *entry, void *state);
    const graze_plugin_entry *loaded_entry;
    contender_role role;
    const char *family;
    const char *origin; /* for messages */
    const char *plugin; /* the file or name that it was loaded by; NULL if it is built in */
    uint32_t traits;
    graze_method method;
    float own_bias; /* to which --lod-bias adds */
    /* Optional, and not timed: what sampling the frame reads. */
    const char *(*count_work)(void *state, const graze_frame *frame, graze_work *work);
} bench_contender;

/* An entry is given the first member. Those that are built in may look at the rest. */
typedef struct contender_job {
    graze_plugin_job plugin;
    const bench_contender *contender;
    const char *case_name; /* NULL outside a run */
    graze_execution execution;
    bool is_timed;
    pyramid *chain;           /* that plugin.levels are of */
    const uv_buffer *uvs;     /* for a sampler */
    const graze_frame *frame; /* the part of `uvs` that it samples */
    graze_texture_desc desc;  /* that plugin.texture points to */
    void *state;
    bool has_state;
    /* Optional: it takes the first message that the entry returns, which then ends no run. */
    char **refusal;
} contender_job;

static inline const contender_job *whole_job(const graze_plugin_job *job) {
    return (const contender_job *)job;
}

static inline bool has_trait(const bench_contender *contender, uint32_t trait) {
    return contender->traits & trait;
}
static inline bool takes_threads(const bench_contender *contender) {
    return contender->entry.flags & GRAZE_PLUGIN_THREADS;
}
static inline bool needs_plane(const bench_contender *contender) {
    return contender->entry.flags & GRAZE_PLUGIN_NEEDS_PLANE;
}
static inline bool takes_n(const bench_contender *contender) {
    return contender->role != ROLE_BUILDER && contender->entry.flags & GRAZE_PLUGIN_N;
}
static inline bool takes_cubes(const bench_contender *contender) {
    return contender->entry.flags & GRAZE_PLUGIN_CUBE;
}
static inline bool takes_layout(const bench_contender *contender) {
    return contender->entry.flags & GRAZE_PLUGIN_LAYOUT || has_trait(contender, HOLDS_TEXTURE);
}
static inline bool is_on_gpu(const bench_contender *contender) {
    return contender->plugin && g_str_has_prefix(contender->entry.name, GPU_PREFIX);
}
/* A plug-in that is given level 0 alone may still make levels of its own. */
static inline bool lacks_levels(const bench_contender *contender) {
    return !contender->plugin && !PYRAMIDS[contender->entry.pyramid].has_levels;
}
static inline bool is_dense(const bench_contender *contender) {
    return contender->entry.pyramid == GRAZE_PYRAMID_DENSE;
}

/* A contender whose role and family follow from its entry. */
bench_contender contender_of(graze_plugin_entry entry, const char *origin, uint32_t traits);
/* What it lacks for their colour space, or NULL. */
const char *lacks_color(const bench_contender *contender, const graze_texture_desc *desc);
/* What it lacks for these settings, or NULL. The caller frees it. */
char *contender_lacks(const bench_contender *contender, const graze_texture_desc *desc,
                      bool has_triangles);
/* The descriptor that it is given: without whatever it does not declare and can do without. */
graze_texture_desc desc_for_contender(const bench_contender *contender, graze_texture_desc desc);
/* In an array of contenders; NULL if there is none. With a NULL name, the first sampler. */
const bench_contender *find_sampler(const GArray *contenders, const char *name);
/* See HAS_PYRAMID_TWIN. NULL if it has none. */
const bench_contender *find_pyramid_twin(const GArray *contenders,
                                         const bench_contender *contender);
/* Among what is built in, or one plug-in's entries. */
void mark_pyramid_twins(GArray *contenders);
/* The caller frees it. */
char *sampler_names(const GArray *contenders, const char *separator);

#endif
