/* Vulkan's formats for ours, and which cases the device can take. */
#ifndef PEERS_VULKAN_FORMATS_H
#define PEERS_VULKAN_FORMATS_H

#include "device.h"
#include "peers/drivers.h"

typedef struct texel_format {
    VkFormat format;
    uint32_t bytes;
} texel_format;

texel_format texture_format(const graze_texture_desc *desc);
/* The same, but sRGB in one or two channels draws into four, as few drivers draw to those. */
texel_format target_format(const graze_texture_desc *desc);
VkFormat depth_format(void);
bool has_byte_codes(const graze_texture_desc *desc);
bool needs_custom_border(const graze_texture_desc *desc);
/* As driver_facts has it. */
const char *device_lacks(const graze_texture_desc *desc, const char *texels, uint32_t n,
                         float lod_bias);

#endif
