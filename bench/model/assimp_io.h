/* Files for assimp, which opens a model's materials and buffers by itself. */
#ifndef BENCH_SCENE_ASSIMP_IO_H
#define BENCH_SCENE_ASSIMP_IO_H

#include <assimp/cfileio.h>

/* Notes each file that is opened as an input. */
struct aiFileIO *noting_file_io(void);

#endif
