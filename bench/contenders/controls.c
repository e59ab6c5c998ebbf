/* Filters that are wrong on purpose, to show that the error figures notice. */
#include "filters.h"

#include <math.h>

/* Each is a correct filter, given wrong derivatives. */
typedef struct control {
    const char *name;
    graze_method twin;
    enum { DOUBLED, LARGER_SQUARE, SMALLER_SQUARE } distortion;
} control;

static const control CONTROLS[] = {{"lod-plus-one", GRAZE_METHOD_MIP_NEAREST, DOUBLED},
                                   {"rip-major", GRAZE_METHOD_RIPMAP, LARGER_SQUARE},
                                   {"rip-minor", GRAZE_METHOD_RIPMAP, SMALLER_SQUARE}};

typedef struct derivatives {
    float dudx, dvdx, dudy, dvdy;
} derivatives;

/* A square is as large as one of the footprint's extents along u and v. */
static derivatives distorted(derivatives d, const control *kind, const graze_texture_desc *desc) {
    if (kind->distortion == DOUBLED)
        return (derivatives){2 * d.dudx, 2 * d.dvdx, 2 * d.dudy, 2 * d.dvdy};
    float width = (float)desc->width;
    float height = (float)desc->height;
    float along_u = width * sqrtf(d.dudx * d.dudx + d.dudy * d.dudy);
    float along_v = height * sqrtf(d.dvdx * d.dvdx + d.dvdy * d.dvdy);
    float side = kind->distortion == LARGER_SQUARE ? MAX(along_u, along_v) : MIN(along_u, along_v);
    return (derivatives){.dudx = side / width, .dvdy = side / height};
}

typedef struct control_state {
    library_sampler twin;
    graze_frame distorted_frame;
    float *arrays;
} control_state;

/* The frame is distorted here, so that a control's time is its twin's. */
static const char *create(const graze_plugin_job *job, void **state) {
    control_state *self = *state = g_new(control_state, 1);
    graze_frame frame = *whole_job(job)->frame;
    graze_coordinates *at = &frame.coordinates;
    size_t count = (size_t)(frame.height - 1) * job->frame_width + frame.width;
    float *arrays = allocate(4 * count * sizeof(float), "a control's derivatives");
    for (size_t i = 0; i < count; i++) {
        derivatives d = distorted((derivatives){at->dudx[i], at->dvdx[i], at->dudy[i], at->dvdy[i]},
                                  job->data, job->texture);
        arrays[i] = d.dudx;
        arrays[count + i] = d.dvdx;
        arrays[2 * count + i] = d.dudy;
        arrays[3 * count + i] = d.dvdy;
    }
    at->dudx = arrays;
    at->dvdx = arrays + count;
    at->dudy = arrays + 2 * count;
    at->dvdy = arrays + 3 * count;
    *self = (control_state){library_sampler_for(job), frame, arrays};
    return NULL;
}

static void destroy(void *state) {
    release(((control_state *)state)->arrays);
    g_free(state);
}

static const char *sample_frame(void *state, G_GNUC_UNUSED const graze_frame *frame,
                                graze_pixels target) {
    return library_sample_frame(state, &((control_state *)state)->distorted_frame, target);
}

/* Both twins take one probe whatever the derivatives, so their count of work stands. */
void add_controls(GArray *contenders) {
    for (const control *kind = CONTROLS; kind < CONTROLS + G_N_ELEMENTS(CONTROLS); kind++) {
        bench_contender contender = filter_contender(kind->twin);
        contender.entry.name = kind->name;
        contender.entry.flags &= ~GRAZE_PLUGIN_CUBE;
        contender.entry.data = kind;
        contender.entry.create = create;
        contender.entry.destroy = destroy;
        contender.entry.sample_frame = sample_frame;
        contender.family = "control";
        contender.traits |= IS_YARDSTICK;
        g_array_append_val(contenders, contender);
    }
}
