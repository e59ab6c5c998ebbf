#include "formats.h"

static const struct {
    VkFormat linear, srgb;
    uint32_t bytes;
} FORMATS[] = {[GRAZE_FORMAT_RGBA8] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB, 4},
               [GRAZE_FORMAT_RGBA16] = {VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_UNDEFINED, 8},
               [GRAZE_FORMAT_R8] = {VK_FORMAT_R8_UNORM, VK_FORMAT_R8_SRGB, 1},
               [GRAZE_FORMAT_RG8] = {VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8_SRGB, 2},
               [GRAZE_FORMAT_BGRA8] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB, 4},
               [GRAZE_FORMAT_RGBA16F] = {VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_UNDEFINED, 8},
               [GRAZE_FORMAT_RGBA32F] = {VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_UNDEFINED, 16},
               [GRAZE_FORMAT_R32F] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_UNDEFINED, 4}};

texel_format texture_format(const graze_texture_desc *desc) {
    return (texel_format){is_srgb(desc) ? FORMATS[desc->format].srgb : FORMATS[desc->format].linear,
                          FORMATS[desc->format].bytes};
}

texel_format target_format(const graze_texture_desc *desc) {
    texel_format own = texture_format(desc);
    return is_srgb(desc) && own.bytes < 4 ? (texel_format){VK_FORMAT_R8G8B8A8_SRGB, 4} : own;
}

static bool can(VkFormat format, VkFormatFeatureFlags wanted) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(device.physical, format, &properties);
    return (properties.optimalTilingFeatures & wanted) == wanted;
}

/* Every device has one of the two. */
VkFormat depth_format(void) {
    return can(VK_FORMAT_D32_SFLOAT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
               ? VK_FORMAT_D32_SFLOAT
               : VK_FORMAT_X8_D24_UNORM_PACK32;
}

/* Only those formats come in sRGB. */
bool has_byte_codes(const graze_texture_desc *desc) {
    return FORMATS[desc->format].srgb != VK_FORMAT_UNDEFINED;
}

bool needs_custom_border(const graze_texture_desc *desc) {
    return (desc->wrap_u == GRAZE_WRAP_BORDER || desc->wrap_v == GRAZE_WRAP_BORDER) &&
           (desc->border[0] || desc->border[1] || desc->border[2] || desc->border[3]);
}

const char *device_lacks(const graze_texture_desc *desc, const char *texels, uint32_t n,
                         float lod_bias) {
    const VkPhysicalDeviceLimits *limits = &device.properties.limits;
    VkFormat format = texture_format(desc).format;
    if (!can(format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        return lasting_text("%s, which its device does not filter", texels);
    if (n == 0)
        return can(format, VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT)
                   ? NULL
                   : lasting_text("%s, which its device does not blit", texels);
    if (!can(target_format(desc).format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT))
        return lasting_text("%s, which its device does not draw to", texels);
    float most_n = device.has_anisotropy ? limits->maxSamplerAnisotropy : 1;
    if ((float)n > most_n)
        return lasting_text("N above %g", most_n);
    if (fabsf(lod_bias) > limits->maxSamplerLodBias)
        return lasting_text("a bias of more than %g levels", limits->maxSamplerLodBias);
    if (needs_custom_border(desc) && !device.has_custom_borders)
        return "a border other than 0,0,0,0";
    return NULL;
}
