/* The one list of filters. Each names a plan_<id>, which golden/ and kernels/ both define. */
#ifndef GRAZE_SAMPLE_METHODS_H
#define GRAZE_SAMPLE_METHODS_H

#include "core/common.h"

/* How a filter's pattern is read from the texture. */
typedef enum reader {
    READ_TEXEL,
    READ_PROBE, /* one on each level */
    READ_LINE,
    READ_CELLS,
    READ_BELL,
    READ_CUBIC,
    READ_ELLIPSE
} reader;

/* The kernels' own routes for a call of one pixel or one quad. */
typedef enum short_route { ONE_TEXEL, ONE_LEVEL, TWO_LEVELS, ONE_GRID, NO_SHORT_ROUTE } short_route;

enum {
    ANISOTROPIC = 1 << 0,
    TAKES_N = 1 << 1,
    TAKES_FILTERS = 1 << 2, /* `mag_filter`, `min_filter` and `mip_filter` */
    /* It reads round the centre. Far from 0, a float has no bits left for such an offset, so whole
     * repeats are taken off first. */
    SPREADS = 1 << 3,
    OWN_MAGNIFICATION = 1 << 4, /* its own level says what is magnified, and not `trilinear`'s */
    AIMS_AT_GAUSSIAN = 1 << 5,  /* which row of tuning.c it takes */
    READS_DENSE = 1 << 6,       /* a dense pyramid in place of a mip chain */
    N_PROBES = ANISOTROPIC | TAKES_N | SPREADS
};

/* ROW(constant, id, name, pyramid, reader, short route, traits) */
// clang-format off
#define FOR_EACH_METHOD(ROW) \
    ROW(NEAREST,      finest_level, "nearest",      NONE, READ_TEXEL,   ONE_TEXEL,      0) \
    ROW(BILINEAR,     finest_level, "bilinear",     NONE, READ_PROBE,   ONE_LEVEL,      0) \
    ROW(BICUBIC,      finest_level, "bicubic",      NONE, READ_CUBIC,   NO_SHORT_ROUTE, SPREADS) \
    ROW(MIP_NEAREST,  trilinear,    "mip-nearest",  MIP,  READ_TEXEL,   NO_SHORT_ROUTE, 0) \
    ROW(TRILINEAR,    trilinear,    "trilinear",    MIP,  READ_PROBE,   TWO_LEVELS,     TAKES_FILTERS) \
    ROW(NSAMPLE,      nsample,      "nsample",      MIP,  READ_LINE,    NO_SHORT_ROUTE, N_PROBES) \
    ROW(VULKAN,       vulkan,       "vulkan",       MIP,  READ_LINE,    NO_SHORT_ROUTE, N_PROBES | TAKES_FILTERS | OWN_MAGNIFICATION) \
    ROW(GRAZE,        graze,        "graze",        MIP,  READ_CELLS,   ONE_GRID,       N_PROBES | TAKES_FILTERS | READS_DENSE) \
    ROW(RIPMAP,       ripmap,       "ripmap",       RIP,  READ_PROBE,   NO_SHORT_ROUTE, ANISOTROPIC) \
    ROW(EWA,          ewa,          "ewa",          MIP,  READ_ELLIPSE, NO_SHORT_ROUTE, ANISOTROPIC | SPREADS) \
    ROW(GRAZE_SMOOTH, graze,        "graze-smooth", MIP,  READ_CELLS,   ONE_GRID,       N_PROBES | TAKES_FILTERS | READS_DENSE | AIMS_AT_GAUSSIAN) \
    ROW(FELINE,       feline,       "feline",       MIP,  READ_BELL,    NO_SHORT_ROUTE, N_PROBES | TAKES_FILTERS)
// clang-format on

typedef struct method_row {
    graze_method_info info;
    reader reader;
    short_route short_route;
    int traits;
} method_row;

#define ROW(constant, ...) ROW_OF_##constant,
enum { FOR_EACH_METHOD(ROW) METHOD_COUNT };
#undef ROW
extern const method_row graze_methods[METHOD_COUNT]; /* by graze_method */

static inline bool has_trait(const graze_sampler *sampler, int trait) {
    return graze_methods[sampler->method].traits & trait;
}

#endif
