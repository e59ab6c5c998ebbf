#include <graze/graze.h>

const char *graze_version(void) {
    return GRAZE_VERSION;
}

const char *graze_status_text(graze_status status) {
    switch (status) {
    case GRAZE_OK:
        return "success";
    case GRAZE_ERROR_NULL:
        return "a required pointer is null, such as one derivative among others, or a cube map's w";
    case GRAZE_ERROR_EMPTY:
        return "a size or count is 0";
    case GRAZE_ERROR_TOO_LARGE:
        return "a side is past the limit of 32768, or 16384 for a ripmap or a dense pyramid, or "
               "8192 for a cube map; or an array has too many layers";
    case GRAZE_ERROR_STRIDE:
        return "a stride is shorter than its row, or splits a value";
    case GRAZE_ERROR_OPTION:
        return "an option is out of range, a reserved field is not 0, or a pool has 0 threads: "
               "graze_check_desc and graze_check_sampler say which";
    case GRAZE_ERROR_WEIGHTS:
        return "a custom kernel needs 1 to 32 finite weights, whose sum is at least 1/16 of "
               "the sum of their magnitudes";
    case GRAZE_ERROR_LEVEL:
        return "the level or layer does not exist or has been dropped";
    case GRAZE_ERROR_PYRAMID:
        return "the texture has the wrong kind of pyramid for this method, call or kernel: only "
               "the `graze` filters read a dense one, and it takes no mip kernel";
    case GRAZE_ERROR_BACKEND:
        return "this CPU or build lacks the back end";
    case GRAZE_ERROR_MEMORY:
        return "out of memory";
    case GRAZE_ERROR_RECT:
        return "the rectangle reaches outside the texture, or overlaps its source at another "
               "stride";
    case GRAZE_ERROR_FORMAT:
        return "this build leaves out the format: see GRAZE_FORMATS";
    }
    return "unknown status";
}
