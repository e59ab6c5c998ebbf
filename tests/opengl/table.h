/* The table of docs/shaders.md: from OpenGL's sampler state to a graze_sampler. */
#ifndef GRAZE_TESTS_TABLE_H
#define GRAZE_TESTS_TABLE_H

#include <graze/graze.h>

/* ROW(name after GL_TEXTURE_, usual value) */
#define FOR_EACH_PARAMETER(ROW)                                                                    \
    ROW(MAG_FILTER, GL_LINEAR)                                                                     \
    ROW(MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR)                                                       \
    ROW(MAX_ANISOTROPY, 1)                                                                         \
    ROW(WRAP_S, GL_REPEAT)                                                                         \
    ROW(WRAP_T, GL_REPEAT)                                                                         \
    ROW(BORDER_COLOR, 0.9f)                                                                        \
    ROW(LOD_BIAS, 0)                                                                               \
    ROW(MIN_LOD, -1000)                                                                            \
    ROW(MAX_LOD, 1000)                                                                             \
    ROW(BASE_LEVEL, 0)                                                                             \
    ROW(MAX_LEVEL, 1000)

typedef enum parameter {
#define ROW(name, ...) name,
    FOR_EACH_PARAMETER(ROW)
#undef ROW
        PARAMETER_COUNT
} parameter;

/* One number a parameter. The border's is its red, from which the other channels follow. */
typedef struct gl_state {
    float value[PARAMETER_COUNT];
} gl_state;

typedef struct table_row {
    parameter parameter;
    float gl_values[4];
    graze_sampler fields;
    const char *parameter_text, *values_text, *fields_text;
} table_row;

/* Trilinear, repeating, and with no limits. */
gl_state usual_state(void);

/* False past the last. Rows that hold for any number take theirs from `state`. */
bool get_row(size_t index, const gl_state *state, table_row *row);
/* The index of the row that translates this parameter of the state. */
size_t find_row(const gl_state *state, parameter which, table_row *row);
graze_sampler translate(const gl_state *state);

#endif
