/* Writes OpenEXR, in plain scan lines. */
#ifndef BENCH_IMAGE_EXR_WRITE_H
#define BENCH_IMAGE_EXR_WRITE_H

#include "image.h"

/* Where each such file gives its last column and row, as two 32-bit numbers. */
enum { EXR_LAST_TEXEL_AT = 62 };

/* Takes any float format, and keeps every bit. A lone channel is written as grey. */
void exr_write(FILE *file, const image *picture);

#endif
