/* Render passes and pipelines. States share them, as a driver compiles each anew. */
#ifndef PEERS_VULKAN_PIPELINES_H
#define PEERS_VULKAN_PIPELINES_H

#include "formats.h"

typedef enum draw_purpose { FOR_DEPTH, FOR_SAMPLING, FOR_QUERY, PURPOSE_COUNT } draw_purpose;

/* As the shaders declare them. */
typedef struct push_constants {
    float matrix[16], least_alpha;
} push_constants;
enum { PUSHED_STAGES = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT };

typedef struct pipeline_set {
    VkFormat colour;
    bool has_depth;
    VkRenderPass pass; /* which keeps what its targets hold */
    VkDescriptorSetLayout bindings;
    VkPipelineLayout layout;
    VkPipeline by_purpose[PURPOSE_COUNT];
} pipeline_set;

const char *find_pipelines(VkFormat colour, bool has_depth, const pipeline_set **found);
/* Before the device is closed. */
void forget_pipelines(void);

#endif
