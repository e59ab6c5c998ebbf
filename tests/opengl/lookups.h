/* GLSL's lookups, made by llvmpipe and by graze on the same texels and coordinates. */
#ifndef GRAZE_TESTS_LOOKUPS_H
#define GRAZE_TESTS_LOOKUPS_H

#include "table.h"

/* Quads lie side by side in a picture that is two pixels high. */
enum { QUADS = 256, PIXELS = 4 * QUADS };

typedef enum lookup { TEXTURE, TEXTURE_GRAD, TEXTURE_LOD, LOOKUP_COUNT } lookup;

/* A quad's four pixels in turn, as graze_sample_quad takes them. */
typedef struct inputs {
    float u[PIXELS], v[PIXELS], lod[PIXELS];
    float dudx[PIXELS], dvdx[PIXELS], dudy[PIXELS], dvdy[PIXELS];
} inputs;

typedef struct colors {
    float of[LOOKUP_COUNT][PIXELS][4];
} colors;

/* Returns the driver's name and version. */
const char *start_llvmpipe(void);
/* Gives llvmpipe the inputs and the texture's levels. */
void load_llvmpipe(const graze_texture *texture, const graze_texture_desc *desc, const inputs *at);
void look_up_in_llvmpipe(const gl_state *state, colors *found);

void look_up_in_graze(const graze_texture *texture, const gl_state *state, const inputs *at,
                      colors *found);

#endif
