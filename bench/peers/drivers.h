/* What the peers that drive a graphics API make of a job. */
#ifndef PEERS_DRIVERS_H
#define PEERS_DRIVERS_H

#include <graze/plugin.h>

#include <math.h>

enum {
    EVERY_FORMAT = GRAZE_PLUGIN_RGBA16 | GRAZE_PLUGIN_R8 | GRAZE_PLUGIN_RG8 | GRAZE_PLUGIN_BGRA8 |
                   GRAZE_PLUGIN_RGBA16F | GRAZE_PLUGIN_RGBA32F | GRAZE_PLUGIN_R32F |
                   GRAZE_PLUGIN_SRGB | GRAZE_PLUGIN_8BIT_SRGB,
    EVERY_SAMPLER_STATE = GRAZE_PLUGIN_N | GRAZE_PLUGIN_WRAP | GRAZE_PLUGIN_LOD_BIAS
};

static inline bool is_srgb(const graze_texture_desc *desc) {
    return desc->color == GRAZE_COLOR_SRGB;
}

static inline uint32_t side_at(uint32_t side, uint32_t level) {
    return side >> level ? side >> level : 1;
}

/* A builder is given level 0 alone. */
static inline uint32_t given_levels(const graze_plugin_job *job) {
    return job->triangles ? job->level_count : 1;
}

/* Drivers take the border as it is after decoding, and the job has it as a texel. */
static inline void decode_border(const graze_texture_desc *desc, bool has_byte_codes,
                                 float border[4]) {
    for (int c = 0; c < 4; c++) {
        float stored = (float)desc->border[c] / (has_byte_codes ? 255.0f : 65535.0f);
        border[c] = !is_srgb(desc) || c == 3 ? stored
                    : stored <= 0.04045f     ? stored / 12.92f
                                             : powf((stored + 0.055f) / 1.055f, 2.4f);
    }
}

#endif
