/* Cameras that move. */
#ifndef BENCH_SCENE_CAMERA_PATH_H
#define BENCH_SCENE_CAMERA_PATH_H

#include "camera.h"

enum { MAX_PATH_FRAMES = 100000 };

/* `*frame_count` cameras along `orbit`, `approach`, or the key frames in a file. Unless the user
 * gave that count, it is raised to one frame a key. */
bench_camera *camera_path(const char *spec, const bench_camera *start, bool is_count_given,
                          uint32_t *frame_count);

#endif
