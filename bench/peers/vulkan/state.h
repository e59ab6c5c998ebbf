/* A case on the device, and the two kinds of work that it can be. */
#ifndef PEERS_VULKAN_STATE_H
#define PEERS_VULKAN_STATE_H

#include "pipelines.h"
#include "resources.h"

typedef struct vulkan_state {
    const graze_plugin_job *job;
    device_image texture;
    VkCommandBuffer timed; /* recorded once */
    /* The rest is a sampler's. */
    const pipeline_set *pipelines;
    device_image colour, depth;
    device_buffer vertices;
    VkFramebuffer framebuffer;
    VkSampler sampler;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet descriptors;
    VkQueryPool query;
} vulkan_state;

/* These two take a state with its texture, and record its timed commands. */
const char *prepare_drawing(vulkan_state *self);
const char *prepare_blits(vulkan_state *self);
void clear_drawing(vulkan_state *self);

/* As plugin.h has them. */
const char *read_frame(void *state, const graze_pixels *targets);
const char *count_fragments(void *state, float alpha, uint64_t *count);
const char *read_levels(void *state, const graze_pixels *targets);

#endif
