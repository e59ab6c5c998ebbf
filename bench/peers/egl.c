#include "egl.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static EGLDisplay display;
static EGLContext context;
static uint32_t context_threads;

/* Mesa's software device, by name: the default display is a GPU's wherever there is one, and
 * another vendor's library heeds none of Mesa's variables. */
static EGLDisplay software_display(void) {
    /* Mesa warns of this one where a device is named. */
    unsetenv("LIBGL_ALWAYS_SOFTWARE");
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    unsetenv("MESA_LOADER_DRIVER_OVERRIDE");
    PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC describe_device =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    enum { MOST_DEVICES = 64 };
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!list_devices || !describe_device || !list_devices(MOST_DEVICES, devices, &count))
        count = 0;
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = describe_device(devices[i], EGL_EXTENSIONS);
        if (extensions && strstr(extensions, "EGL_MESA_device_software"))
            return eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
    }
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
}

static const char *refuse_other_renderers(void) {
    static char refusal[256];
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    if (renderer && strncmp(renderer, "llvmpipe", strlen("llvmpipe")) == 0)
        return NULL;
    snprintf(refusal, sizeof refusal,
             "EGL gives the renderer '%s', and not llvmpipe; install libegl-mesa0 and "
             "libgl1-mesa-dri",
             renderer ? renderer : "");
    return refusal;
}

const char *use_context(uint32_t threads) {
    if (context && threads == context_threads)
        return refuse_other_renderers();
    if (context) {
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display, context);
        eglTerminate(display);
    }
    /* With no workers llvmpipe draws on the calling thread, which spares it the hand-over. */
    char workers[16];
    snprintf(workers, sizeof workers, "%u", threads == 1 ? 0 : threads);
    setenv("LP_NUM_THREADS", workers, 1);
    context_threads = threads;
    display = software_display();
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return "EGL has no headless OpenGL; install libegl-mesa0 and libgl1-mesa-dri";
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                     EGL_NONE};
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return "the driver has no OpenGL 3.3 context";
    return refuse_other_renderers();
}
