/* SwiftShader, as a browser ships it. It is opened without Vulkan's loader, so that no other
 * driver, no layer and no VK_ variable can come between. */
#include "swiftshader_threads.h"
#include "vulkan/driver.h"
#include "vulkan/pipelines.h"

#include <dlfcn.h>
#include <glob.h>

#define FILE_NAME "libvk_swiftshader.so"

static const char *path;
static void *library;
static VkInstance instance;
static uint32_t device_threads;

static const char *find_file(void) {
    const char *named = g_getenv("GRAZE_SWIFTSHADER");
    if (named && *named) {
        g_autofree char *whole = g_canonicalize_filename(named, NULL);
        path = lasting_text("%s%s", whole,
                            g_file_test(whole, G_FILE_TEST_IS_DIR) ? "/" FILE_NAME : "");
        return g_file_test(path, G_FILE_TEST_IS_REGULAR)
                   ? NULL
                   : lasting_text("GRAZE_SWIFTSHADER names %s, which is no file; name a " FILE_NAME
                                  ", or unset it to use that of Chromium",
                                  path);
    }
    glob_t found;
    if (glob("{/usr/lib*/chromium*,/opt/google/chrome*}/" FILE_NAME, GLOB_BRACE, NULL, &found) == 0)
        path = g_intern_string(found.gl_pathv[0]);
    globfree(&found);
    return path
               ? NULL
               : "SwiftShader is not installed. Install chromium-common (Debian, Fedora), chromium "
                 "(Arch) or Google Chrome, or set GRAZE_SWIFTSHADER to a " FILE_NAME;
}

static const char *load(void) {
    library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return lasting_text("SwiftShader cannot be loaded: %s", dlerror());
    PFN_vkGetInstanceProcAddr find = dlsym(library, "vk_icdGetInstanceProcAddr");
    VkResult (*negotiate)(uint32_t *) = dlsym(library, "vk_icdNegotiateLoaderICDInterfaceVersion");
    /* Before version 5 of a loader's interface, a driver must refuse all but Vulkan 1.0. */
    if (!find || !negotiate || negotiate(&(uint32_t){5}) != VK_SUCCESS)
        return lasting_text("%s is no Vulkan driver", path);
    TRY(start_instance(find, &instance));
    VkPhysicalDevice found[MOST_DEVICES];
    if (list_devices(instance, found) == 0 || device_obstacle(found[0]) ||
        !g_str_has_prefix(properties_of(found[0]).deviceName, "SwiftShader"))
        return lasting_text("%s is another driver than SwiftShader", path);
    choose_device(found[0]);
    return NULL;
}

static void unload(void) {
    forget_pipelines();
    close_device();
    vkDestroyInstance(instance, NULL);
    dlclose(library);
}

const char *find_driver(found_driver *driver) {
    TRY(find_file());
    TRY(load());
    /* Its own version has been 5.0.0 for years, so only the file tells two builds apart. */
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file)
        return lasting_text("%s cannot be read", path);
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    driver->description = lasting_text("%s; SHA-256 %.16s", device.description, digest);
    driver->name = "swiftshader";
    driver->flags = GRAZE_PLUGIN_THREADS;
    driver->facts.file = path;
    return NULL;
}

const char *use_device(uint32_t threads) {
    if (threads == device_threads)
        return NULL;
    device_threads = 0;
    /* It reads its settings only once after it is loaded. */
    if (device.handle) {
        unload();
        TRY(load());
    }
    TRY(open_device_on_threads(threads));
    device_threads = threads;
    return NULL;
}
