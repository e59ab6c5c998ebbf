/* The texel formats that the harness knows. */
#ifndef BENCH_IMAGE_FORMATS_H
#define BENCH_IMAGE_FORMATS_H

#include <graze/plugin.h>

/* ROW(constant, name, channels, bytes a channel, largest code or 0 for floats, the flag that an
 * entry needs, then KTX2's Vulkan formats and DDS's DXGI ones, each linear and sRGB; 0 is none) */
// clang-format off
#define FOR_EACH_FORMAT(ROW) \
    ROW(RGBA8,   "rgba8",   4, 1, 255,   0,                    37,  43, 28, 29) \
    ROW(RGBA16,  "rgba16",  4, 2, 65535, GRAZE_PLUGIN_RGBA16,  91,  91, 11, 0)  \
    ROW(R8,      "r8",      1, 1, 255,   GRAZE_PLUGIN_R8,      9,   15, 61, 0)  \
    ROW(RG8,     "rg8",     2, 1, 255,   GRAZE_PLUGIN_RG8,     16,  22, 49, 0)  \
    ROW(BGRA8,   "bgra8",   4, 1, 255,   GRAZE_PLUGIN_BGRA8,   44,  50, 87, 91) \
    ROW(RGBA16F, "rgba16f", 4, 2, 0,     GRAZE_PLUGIN_RGBA16F, 97,  0,  10, 0)  \
    ROW(RGBA32F, "rgba32f", 4, 4, 0,     GRAZE_PLUGIN_RGBA32F, 109, 0,  2,  0)  \
    ROW(R32F,    "r32f",    1, 4, 0,     GRAZE_PLUGIN_R32F,    100, 0,  41, 0)
// clang-format on

static const struct {
    int channels;
    size_t channel_bytes;
    unsigned largest_code;
    uint32_t entry_flag;
    uint32_t vk_formats[2], dxgi_formats[2]; /* by whether it is sRGB */
} FORMATS[] = {
#define ROW(constant, name, channels, bytes, top, flag, vk, vk_srgb, dxgi, dxgi_srgb)              \
    [GRAZE_FORMAT_##constant] = {channels, bytes, top, flag, {vk, vk_srgb}, {dxgi, dxgi_srgb}},
    FOR_EACH_FORMAT(ROW)
#undef ROW
};

enum { FORMAT_COUNT = sizeof FORMATS / sizeof *FORMATS };

/* In the enum's order, ending with NULL. */
extern const char *const FORMAT_NAMES[];

static inline size_t pixel_bytes(graze_format format) {
    return (size_t)FORMATS[format].channels * FORMATS[format].channel_bytes;
}

static inline int channel_count(graze_format format) {
    return FORMATS[format].channels;
}

static inline unsigned largest_code(graze_format format) {
    return FORMATS[format].largest_code;
}

static inline bool is_float(graze_format format) {
    return largest_code(format) == 0;
}

/* Of integer formats. */
static inline bool is_16bit(graze_format format) {
    return largest_code(format) == UINT16_MAX;
}

#endif
