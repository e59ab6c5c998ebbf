#include "differences.h"

#include <math.h>

/* Coordinates that were stored in 8 bits are this uneven. */
#define UNEVENNESS (1.0f / 128)

/* One coordinate along a row or a column. */
typedef struct line {
    const float *values;
    const int32_t *objects;
    ptrdiff_t pitch, length;
} line;

static line line_through(const uv_buffer *uvs, int axis, bool is_column, size_t index) {
    size_t first = is_column ? index : index * uvs->width;
    return (line){uvs->at[AT_U + axis] + first, uvs->objects + first, is_column ? uvs->width : 1,
                  is_column ? uvs->height : uvs->width};
}

static bool is_covered(const line *along, ptrdiff_t at) {
    return at >= 0 && at < along->length && along->objects[at * along->pitch] != NO_OBJECT;
}

static bool has_step(const line *along, ptrdiff_t from) {
    return is_covered(along, from) && is_covered(along, from + 1);
}

static float step_from(const line *along, ptrdiff_t from) {
    return along->values[(from + 1) * along->pitch] - along->values[from * along->pitch];
}

/* A wrap runs against the step beside it, and is like that step once its whole repeats are gone.
 * On a plane a coordinate never turns back, so no honest derivative passes, however large. */
static bool is_wrap(float step, float beside) {
    float rest = step - roundf(step);
    bool continues = fabsf(beside) < 0.5f && fabsf(rest - beside) <= fabsf(beside) / 2 + UNEVENNESS;
    return step * beside <= 0 && (continues || fabsf(rest) <= UNEVENNESS);
}

static bool wraps_from(const line *along, ptrdiff_t from) {
    float step = step_from(along, from);
    if (!(fabsf(step) > 0.5f))
        return false;
    return (has_step(along, from - 1) && is_wrap(step, step_from(along, from - 1))) ||
           (has_step(along, from + 1) && is_wrap(step, step_from(along, from + 1)));
}

static float derivative_at(const line *along, ptrdiff_t at) {
    ptrdiff_t from = has_step(along, at) ? at : at - 1;
    if (!is_covered(along, at) || !has_step(along, from))
        return 0;
    float step = step_from(along, from);
    return wraps_from(along, from) ? step - roundf(step) : step;
}

void take_differences(uv_buffer *uvs) {
    for (int axis = 0; axis < 2; axis++)
        for (uint32_t y = 0; y < uvs->height; y++) {
            line row = line_through(uvs, axis, false, y);
            for (uint32_t x = 0; x < uvs->width; x++) {
                line column = line_through(uvs, axis, true, x);
                size_t pixel = (size_t)y * uvs->width + x;
                uvs->at[AT_DUDX + axis][pixel] = derivative_at(&row, x);
                uvs->at[AT_DUDY + axis][pixel] = derivative_at(&column, y);
            }
        }
}

bool has_wraps(const uv_buffer *uvs) {
    for (int axis = 0; axis < 2; axis++)
        for (uint32_t y = 0; y < uvs->height; y++) {
            line row = line_through(uvs, axis, false, y);
            for (uint32_t x = 0; x < uvs->width; x++) {
                line column = line_through(uvs, axis, true, x);
                if ((has_step(&row, x) && wraps_from(&row, x)) ||
                    (has_step(&column, y) && wraps_from(&column, y)))
                    return true;
            }
        }
    return false;
}
