#include "egl.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>

static EGLDisplay display;
static EGLContext context;
static uint32_t context_threads;

const char *use_context(uint32_t threads) {
    if (context && threads == context_threads)
        return NULL;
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
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return "EGL has no headless OpenGL; install libegl-mesa0 and libgl1-mesa-dri";
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                     EGL_NONE};
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return "the driver has no OpenGL 3.3 context";
    return NULL;
}
