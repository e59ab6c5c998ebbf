/* Buffers and images in the device's own memory, and copies to and from them. Each starts as
 * zeros, and can be cleared whether or not it was made. */
#ifndef PEERS_VULKAN_RESOURCES_H
#define PEERS_VULKAN_RESOURCES_H

#include "formats.h"

typedef struct device_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *mapped; /* only of one for staging */
} device_buffer;

typedef struct device_image {
    texel_format texels;
    uint32_t width, height, level_count;
    VkImageUsageFlags usage;
    /* The rest is filled in by make_image. */
    VkImageLayout layout; /* the best for its usage, in which it lies between commands */
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
} device_image;

const char *make_vertex_buffer(device_buffer *buffer, const void *bytes, size_t size);
void clear_buffer(device_buffer *buffer);

const char *make_image(device_image *image);
/* With the levels that the job gives. */
const char *make_texture(device_image *image, const graze_plugin_job *job);
void clear_image(device_image *image);
void change_layout(VkCommandBuffer commands, const device_image *image, uint32_t level,
                   VkImageLayout from, VkImageLayout to);
/* Keeps the first `bytes` of each texel. */
const char *read_level(const device_image *image, uint32_t level, uint32_t bytes, void *texels);

#endif
