/* Whichever hardware Vulkan's loader finds. */
#include "vulkan/driver.h"

#include <dlfcn.h>

#define NO_GPU "no hardware Vulkan device was found"
#define ADVICE                                                                                     \
    "Install your GPU's Vulkan driver; for software, use --plugin=swiftshader or llvmpipe"

/* Why it is passed over, or NULL. */
static const char *obstacle_of(VkPhysicalDevice physical) {
    return properties_of(physical).deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU
               ? "software"
               : device_obstacle(physical);
}

static int rank_of(VkPhysicalDevice physical) {
    VkPhysicalDeviceType type = properties_of(physical).deviceType;
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU     ? 2
           : type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU ? 1
                                                            : 0;
}

/* A device's number goes before the digits in a name. */
static bool is_asked_for(const char *wish, VkPhysicalDevice physical, uint32_t number,
                         uint32_t count) {
    guint64 wished;
    if (g_ascii_string_to_unsigned(wish, 10, 0, count - 1, &wished, NULL))
        return wished == number;
    g_autofree char *part = g_ascii_strdown(wish, -1);
    g_autofree char *name = g_ascii_strdown(properties_of(physical).deviceName, -1);
    return strstr(name, part);
}

static const char *list_names(const VkPhysicalDevice *devices, uint32_t count) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t i = 0; i < count; i++)
        g_string_append_printf(names, "%s%u for '%s'", i ? ", " : "", i,
                               properties_of(devices[i]).deviceName);
    return g_intern_string(names->str);
}

/* Moves those that can be measured to the front, or says why there is none. */
static const char *keep_hardware(VkPhysicalDevice *devices, uint32_t *count) {
    g_autoptr(GString) passed = g_string_new(NULL);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++) {
        const char *obstacle = obstacle_of(devices[i]);
        if (obstacle)
            g_string_append_printf(passed, "%s '%s', which is %s", passed->len ? ", and" : "",
                                   properties_of(devices[i]).deviceName, obstacle);
        else
            devices[kept++] = devices[i];
    }
    *count = kept;
    return kept ? NULL
                : lasting_text(NO_GPU "%s%s. " ADVICE, passed->len ? "; passed over" : "",
                               passed->str);
}

static const char *choose_among(const VkPhysicalDevice *devices, uint32_t count,
                                const char **note) {
    const char *wish = g_getenv("GRAZE_GPU");
    bool has_wish = wish && *wish;
    VkPhysicalDevice best = VK_NULL_HANDLE;
    for (uint32_t i = 0; i < count; i++)
        if ((!has_wish || is_asked_for(wish, devices[i], i, count)) &&
            (!best || rank_of(devices[i]) > rank_of(best)))
            best = devices[i];
    if (!best)
        return lasting_text("GRAZE_GPU: '%s' is no hardware device's number, nor part of its name; "
                            "give %s",
                            wish, list_names(devices, count));
    choose_device(best);
    if (count > 1 && !has_wish)
        *note = lasting_text("measuring '%s'; to choose, set GRAZE_GPU to %s",
                             device.properties.deviceName, list_names(devices, count));
    return NULL;
}

/* Letters, digits and single hyphens, which mean nothing to a shell or in a --filter. */
static const char *name_rows(const char *device_name) {
    g_autofree char *lower = g_ascii_strdown(device_name, -1);
    g_autofree char *valid = g_utf8_make_valid(lower, -1);
    g_auto(GStrv) words = g_regex_split_simple("(?:\\((?:r|tm)\\)|[^a-z0-9])+", valid, 0, 0);
    g_autofree char *spaced = g_strjoinv(" ", words);
    const char *slug = g_strdelimit(g_strstrip(spaced), " ", '-');
    return lasting_text(GPU_PREFIX "%s", *slug ? slug : "unnamed");
}

const char *find_driver(found_driver *driver) {
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    PFN_vkGetInstanceProcAddr find = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    if (!find)
        return NO_GPU ": install Vulkan's loader (libvulkan1), and your GPU's Vulkan driver";
    static VkInstance instance;
    const char *failure = start_instance(find, &instance);
    if (failure)
        return lasting_text(NO_GPU ": %s. " ADVICE, failure);
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = list_devices(instance, devices);
    TRY(keep_hardware(devices, &count));
    TRY(choose_among(devices, count, &driver->facts.note));
    driver->name = name_rows(device.properties.deviceName);
    driver->description = device.description;
    return NULL;
}

const char *use_device(G_GNUC_UNUSED uint32_t threads) {
    return device.handle ? NULL : open_device();
}
