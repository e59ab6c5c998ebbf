/* A Vulkan driver that is the SwiftShader in $WRAPPED_DRIVER, but has the name -DNAME and the type
 * -DTYPE. Like a card's, its own memory cannot be mapped; images fit nowhere else. It does not
 * filter RGBA32F, and stops at N = 8. */
#if __has_include(<vulkan/vulkan_core.h>)
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#ifndef NAME
#define NAME "GPU"
#define TYPE VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU
#endif

enum { HOST_MEMORY, CARD_MEMORY };

static PFN_vkGetInstanceProcAddr find_real;
static VkInstance instance;
static VkDeviceMemory last_on_card;

#define REAL(call) ((PFN_vk##call)find_real(instance, "vk" #call))

static void disguise(VkPhysicalDeviceProperties *properties) {
    snprintf(properties->deviceName, sizeof properties->deviceName, "%s", NAME);
    properties->deviceType = TYPE;
    properties->limits.maxSamplerAnisotropy = 8;
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *out) {
    REAL(GetPhysicalDeviceProperties)(device, out);
    disguise(out);
}

static void GetPhysicalDeviceFormatProperties(VkPhysicalDevice device, VkFormat format,
                                              VkFormatProperties *out) {
    REAL(GetPhysicalDeviceFormatProperties)(device, format, out);
    if (format == VK_FORMAT_R32G32B32A32_SFLOAT)
        out->optimalTilingFeatures &= ~VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
}

static void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice device,
                                              VkPhysicalDeviceMemoryProperties *out) {
    REAL(GetPhysicalDeviceMemoryProperties)(device, out);
    out->memoryTypeCount = 2;
    out->memoryTypes[HOST_MEMORY].propertyFlags &= ~VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    out->memoryTypes[CARD_MEMORY] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
}

static void GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer,
                                        VkMemoryRequirements *out) {
    REAL(GetBufferMemoryRequirements)(device, buffer, out);
    out->memoryTypeBits = 1 << HOST_MEMORY | 1 << CARD_MEMORY;
}

static void GetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *out) {
    REAL(GetImageMemoryRequirements)(device, image, out);
    out->memoryTypeBits = 1 << HOST_MEMORY | 1 << CARD_MEMORY;
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *heap, VkDeviceMemory *memory) {
    VkMemoryAllocateInfo only_type = *info;
    only_type.memoryTypeIndex = 0;
    VkResult result = REAL(AllocateMemory)(device, &only_type, heap, memory);
    last_on_card = info->memoryTypeIndex == CARD_MEMORY ? *memory : VK_NULL_HANDLE;
    return result;
}

static VkResult BindImageMemory(VkDevice device, VkImage image, VkDeviceMemory memory,
                                VkDeviceSize offset) {
    return memory == last_on_card ? REAL(BindImageMemory)(device, image, memory, offset)
                                  : VK_ERROR_UNKNOWN;
}

static VkResult MapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                          VkDeviceSize size, VkMemoryMapFlags flags, void **bytes) {
    return memory == last_on_card ? VK_ERROR_MEMORY_MAP_FAILED
                                  : REAL(MapMemory)(device, memory, offset, size, flags, bytes);
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name);

static PFN_vkVoidFunction own_or(PFN_vkVoidFunction real, const char *name) {
#define OFFER(call)                                                                                \
    if (strcmp(name, "vk" #call) == 0)                                                             \
    return (PFN_vkVoidFunction)call
    OFFER(GetPhysicalDeviceProperties);
    OFFER(GetPhysicalDeviceFormatProperties);
    OFFER(GetPhysicalDeviceMemoryProperties);
    OFFER(GetBufferMemoryRequirements);
    OFFER(GetImageMemoryRequirements);
    OFFER(AllocateMemory);
    OFFER(BindImageMemory);
    OFFER(MapMemory);
    OFFER(GetDeviceProcAddr);
    return real;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name) {
    return own_or(REAL(GetDeviceProcAddr)(device, name), name);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance of, const char *name) {
    instance = of ? of : instance;
    return own_or(find_real(of, name), name);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    void *library = dlopen(getenv("WRAPPED_DRIVER"), RTLD_NOW);
    find_real = dlsym(library, "vk_icdGetInstanceProcAddr");
    VkResult (*negotiate)(uint32_t *) = dlsym(library, __func__);
    return negotiate(version);
}

/* The loader insists on this one. There is nothing that it must find. */
PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance of, const char *name) {
    (void)of, (void)name;
    return NULL;
}
#endif
