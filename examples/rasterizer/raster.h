/* Perspective-correct triangles, shaded in 2x2 quads. Nothing here knows about graze. */
#ifndef RASTER_H
#define RASTER_H

/* A quad's pixels are top left, top right, bottom left and bottom right. */
enum { QUAD = 4, VARYINGS = 5 };
/* A sampler is quickest on many quads at once, so they are shaded in batches. */
enum { BATCH_QUADS = 64, BATCH_PIXELS = QUAD * BATCH_QUADS };

/* In clip space: the picture spans -w to w along x and y, with y up, and w is the depth. */
typedef struct vertex {
    float x, y, w;
    float varying[VARYINGS];
} vertex;

typedef struct target_pixel {
    float rgb[3];   /* linear light */
    float nearness; /* 1 / w, so a cleared pixel has 0 */
} target_pixel;

typedef struct framebuffer {
    int width, height;
    target_pixel *pixels;
} framebuffer;

/* One quad after another. */
typedef struct quad_batch {
    int quads;
    float varying[VARYINGS][BATCH_PIXELS];
    float rgb[3][BATCH_PIXELS]; /* the shader's result */
} quad_batch;

/* Gets all four pixels of each quad, even those that are hidden or lie outside the triangle. These
 * helpers are there to give derivatives, and their colours are thrown away. */
typedef void shader(const void *uniforms, quad_batch *pixels);

/* Clips, and draws either face, with a depth test. */
void draw_triangle(const framebuffer *target, const vertex corners[3], shader *shade,
                   const void *uniforms);

#endif
