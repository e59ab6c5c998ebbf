/* The texel formats that the harness knows. */
#ifndef BENCH_IMAGE_FORMATS_H
#define BENCH_IMAGE_FORMATS_H

#include <graze/plugin.h>

/* ROW(constant, name, bytes a pixel, largest code, the flag that an entry needs, then KTX2's Vulkan
 *     formats and DDS's DXGI ones, each linear and sRGB; 0 is none) */
// clang-format off
#define FOR_EACH_FORMAT(ROW) \
    ROW(RGBA8,  "rgba8",  4, 255,   0,                   37, 43, 28, 29) \
    ROW(RGBA16, "rgba16", 8, 65535, GRAZE_PLUGIN_RGBA16, 91, 91, 11, 0)
// clang-format on

static const struct {
    size_t pixel_bytes;
    unsigned largest_code;
    uint32_t entry_flag;
    uint32_t vk_formats[2], dxgi_formats[2]; /* by graze_color */
} FORMATS[] = {
#define ROW(constant, name, bytes, top, flag, vk, vk_srgb, dxgi, dxgi_srgb)                        \
    [GRAZE_FORMAT_##constant] = {bytes, top, flag, {vk, vk_srgb}, {dxgi, dxgi_srgb}},
    FOR_EACH_FORMAT(ROW)
#undef ROW
};

enum { FORMAT_COUNT = sizeof FORMATS / sizeof *FORMATS };

/* In the enum's order, ending with NULL. */
extern const char *const FORMAT_NAMES[];

static inline size_t pixel_bytes(graze_format format) {
    return FORMATS[format].pixel_bytes;
}

static inline unsigned largest_code(graze_format format) {
    return FORMATS[format].largest_code;
}

static inline bool is_16bit(graze_format format) {
    return largest_code(format) == UINT16_MAX;
}

#endif
