/* The one list of filters. Each names a plan_<id>, which golden/ and kernels/ both define. */
#ifndef GRAZE_SAMPLE_METHODS_H
#define GRAZE_SAMPLE_METHODS_H

/* How a filter's pattern is read from the texture. */
typedef enum reader {
    READ_LINE,
    READ_CELLS,
    READ_BELL,
    READ_TEXEL,
    READ_CUBIC,
    READ_ELLIPSE
} reader;

/* ROW(constant, id, name, pyramid, reader, anisotropic, takes N) */
#define FOR_EACH_METHOD(ROW)                                                                       \
    ROW(NEAREST, finest_level, "nearest", NONE, READ_TEXEL, false, false)                          \
    ROW(BILINEAR, finest_level, "bilinear", NONE, READ_LINE, false, false)                         \
    ROW(BICUBIC, finest_level, "bicubic", NONE, READ_CUBIC, false, false)                          \
    ROW(MIP_NEAREST, trilinear, "mip-nearest", MIP, READ_TEXEL, false, false)                      \
    ROW(TRILINEAR, trilinear, "trilinear", MIP, READ_LINE, false, false)                           \
    ROW(NSAMPLE, nsample, "nsample", MIP, READ_LINE, true, true)                                   \
    ROW(VULKAN, vulkan, "vulkan", MIP, READ_LINE, true, true)                                      \
    ROW(GRAZE, graze, "graze", MIP, READ_CELLS, true, true)                                        \
    ROW(RIPMAP, ripmap, "ripmap", RIP, READ_LINE, true, false)                                     \
    ROW(EWA, ewa, "ewa", MIP, READ_ELLIPSE, true, false)                                           \
    ROW(GRAZE_SMOOTH, graze, "graze-smooth", MIP, READ_CELLS, true, true)                          \
    ROW(FELINE, feline, "feline", MIP, READ_BELL, true, true)

#endif
