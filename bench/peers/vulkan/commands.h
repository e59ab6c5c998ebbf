/* Recording commands, and running them to their end. */
#ifndef PEERS_VULKAN_COMMANDS_H
#define PEERS_VULKAN_COMMANDS_H

#include "device.h"

/* They will see all that earlier ones wrote. */
const char *begin_commands(VkCommandBuffer *commands);
/* Returns when the device has finished them. */
const char *run_commands(VkCommandBuffer commands);
void free_commands(VkCommandBuffer commands);
/* Ends, runs and frees them. The host can then read what they wrote. */
const char *run_once(VkCommandBuffer commands);

#endif
