#include "calls.h"

#define DEFINE_CALL(name) PFN_##name name;
EACH_CALL(DEFINE_CALL)

const char *lasting_text(const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    return g_intern_string(text);
}

const char *failure_of(VkResult result, const char *call) {
    if (result == VK_SUCCESS)
        return NULL;
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return "the texture or the frame needs more memory than the driver can give";
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return "there is no compatible Vulkan driver";
    return lasting_text("%.*s gave Vulkan's error %d", (int)strcspn(call, "("), call, result);
}

const char *start_instance(PFN_vkGetInstanceProcAddr find, VkInstance *instance) {
    PFN_vkCreateInstance vkCreateInstance = (PFN_vkCreateInstance)find(NULL, "vkCreateInstance");
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pApplicationName = "graze",
                                           .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    TRY_VK(vkCreateInstance(&info, NULL, instance));
    const char *missing = NULL;
#define FIND_CALL(name)                                                                            \
    name = (PFN_##name)find(*instance, #name);                                                     \
    missing = name ? missing : #name;
    EACH_CALL(FIND_CALL)
    return missing ? lasting_text("Vulkan 1.1 is needed, and %s is missing", missing) : NULL;
}
