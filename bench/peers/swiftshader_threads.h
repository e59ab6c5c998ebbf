/* Gives SwiftShader as many threads as the library, on the same cores. */
#ifndef PEERS_SWIFTSHADER_THREADS_H
#define PEERS_SWIFTSHADER_THREADS_H

#include <stdint.h>

/* As open_device, for a SwiftShader that was just loaded. Its workers get the caller's cores. */
const char *open_device_on_threads(uint32_t threads);

#endif
