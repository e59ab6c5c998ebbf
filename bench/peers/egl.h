/* One headless OpenGL context of llvmpipe's, shared by all of the plug-in's states. */
#ifndef PEERS_EGL_H
#define PEERS_EGL_H

#include <stdint.h>

/* Makes it current, starting it afresh if the thread count has changed. Returns NULL, or what
 * failed. */
const char *use_context(uint32_t threads);

#endif
