/* A floor, a wall and a sign that share one sRGB texture and a lamp, and a mirrored ball, under a
 * sky. The picture is written as a PPM. */
#include "raster.h"
#include "sky.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 360, TEXTURE_SIDE = 256, SQUARE_SIDE = 32, MARK_SIDE = 48 };
enum { U, V, WORLD_X }; /* the varyings: y and z follow x */

/* ---- The scene: x is to the right, y up and z ahead ---- */

typedef struct surface {
    float corner[3], along_u[3], along_v[3], normal[3];
    float first_uv[2], last_uv[2];
    graze_sampler wrapping;
} surface;

static const surface SURFACES[] = {
    /* The sign's coordinates overshoot the texture, so the border frames it. */
    {.corner = {2, 2, 5},
     .along_u = {1.6f, 0, -1.2f},
     .along_v = {0, -2, 0},
     .normal = {-0.6f, 0, -0.8f},
     .first_uv = {-0.1f, -0.1f},
     .last_uv = {1.1f, 1.1f},
     .wrapping = {GRAZE_WRAP_U(BORDER), GRAZE_WRAP_V(BORDER), .border = {0.4f, 0.15f, 0.04f, 1}}},
    /* The wall and the floor run behind the eye, and get clipped. */
    {.corner = {-2, 3, -4},
     .along_u = {0, 0, 48},
     .along_v = {0, -3, 0},
     .normal = {1, 0, 0},
     .last_uv = {24, 1.5f},
     .wrapping = {GRAZE_WRAP_U(MIRROR), GRAZE_WRAP_V(MIRROR)}},
    {.corner = {-40, 0, 44},
     .along_u = {80, 0, 0},
     .along_v = {0, 0, -48},
     .normal = {0, 1, 0},
     .last_uv = {40, 24},
     .wrapping = {GRAZE_WRAP_U(REPEAT), GRAZE_WRAP_V(REPEAT)}},
};
static const float EYE[3] = {0, 1, 0}, LAMP[3] = {1, 3, 2}, BALL[3] = {0.3f, 0.6f, 3.6f};
static const float YAW = 0.2f, FOCAL_LENGTH = 1.2f, AMBIENT = 0.35f, LAMP_POWER = 6;
static const float BALL_RADIUS = 0.6f, SKY_DISTANCE = 100;

static vertex vertex_at(const float world[3]) {
    vertex v = {0};
    float seen[3];
    for (int axis = 0; axis < 3; axis++) {
        v.varying[WORLD_X + axis] = world[axis];
        seen[axis] = world[axis] - EYE[axis];
    }
    v.x = (seen[0] * cosf(YAW) - seen[2] * sinf(YAW)) * FOCAL_LENGTH;
    v.y = seen[1] * FOCAL_LENGTH * WIDTH / HEIGHT;
    v.w = seen[0] * sinf(YAW) + seen[2] * cosf(YAW);
    return v;
}

static vertex corner_of(const surface *face, float s, float t) {
    float world[3];
    for (int axis = 0; axis < 3; axis++)
        world[axis] = face->corner[axis] + s * face->along_u[axis] + t * face->along_v[axis];
    vertex v = vertex_at(world);
    v.varying[U] = face->first_uv[0] + s * (face->last_uv[0] - face->first_uv[0]);
    v.varying[V] = face->first_uv[1] + t * (face->last_uv[1] - face->first_uv[1]);
    return v;
}

/* `bands` run from pole to pole, and there are twice as many round the equator. */
static void draw_sphere(const framebuffer *target, const float centre[3], float radius, int bands,
                        shader *shade, const void *uniforms) {
    const float step = 3.14159265f / (float)bands;
    for (int patch = 0; patch < 2 * bands * bands; patch++) {
        vertex strip[4];
        for (int corner = 0; corner < 4; corner++) {
            const int row = patch % bands + corner % 2,
                      column = (patch / bands + corner / 2) % (2 * bands);
            const float ring = radius * sinf(step * (float)row);
            strip[corner] =
                vertex_at((const float[]){centre[0] + ring * cosf(step * (float)column),
                                          centre[1] + radius * cosf(step * (float)row),
                                          centre[2] + ring * sinf(step * (float)column)});
        }
        draw_triangle(target, &strip[0], shade, uniforms);
        draw_triangle(target, &strip[1], shade, uniforms);
    }
}

/* ---- The texture ---- */

/* Squares that turn from blue to yellow along u, so that mirroring shows. */
static graze_status make_squares(graze_pyramid pyramid, graze_texture **texture) {
    static uint8_t texels[TEXTURE_SIDE][TEXTURE_SIDE][4];
    for (int y = 0; y < TEXTURE_SIDE; y++)
        for (int x = 0; x < TEXTURE_SIDE; x++) {
            const uint8_t dark[4] = {30, 30, 40, 255};
            const uint8_t light[4] = {(uint8_t)(128 + x / 2), 220, (uint8_t)(255 - x / 2), 255};
            memcpy(texels[y][x], (x / SQUARE_SIDE + y / SQUARE_SIDE) % 2 ? dark : light, 4);
        }
    const graze_texture_desc desc = {.width = TEXTURE_SIDE,
                                     .height = TEXTURE_SIDE,
                                     .color = GRAZE_COLOR_SRGB,
                                     .pyramid = pyramid};
    return graze_texture_create(&desc, (graze_const_pixels){texels, 0}, NULL, texture);
}

/* As a game paints a decal: only the texels above it are built again. */
static graze_status paint_mark(graze_texture *texture) {
    uint8_t texels[MARK_SIDE * MARK_SIDE][4];
    for (int i = 0; i < MARK_SIDE * MARK_SIDE; i++)
        memcpy(texels[i], (const uint8_t[]){230, 60, 30, 255}, 4);
    const graze_rect where = {.x = 40, .y = 72, .width = MARK_SIDE, .height = MARK_SIDE};
    return graze_texture_update(texture, &where, (graze_const_pixels){texels, 0}, NULL);
}

/* ---- Shading ---- */

typedef struct material {
    graze_prepared color_map;
    const float *normal;
} material;

static void shade(const void *uniforms, quad_batch *pixels) {
    const material *surface_material = uniforms;
    const int count = QUAD * pixels->quads;
    float albedo[4 * BATCH_PIXELS]; /* every red, then green, blue and alpha, in linear light */
    graze_sample_quads(&surface_material->color_map, pixels->varying[U], pixels->varying[V], NULL,
                       (size_t)pixels->quads, albedo);
    for (int i = 0; i < count; i++) {
        float facing = 0, squared_distance = 0;
        for (int axis = 0; axis < 3; axis++) {
            float to_lamp = LAMP[axis] - pixels->varying[WORLD_X + axis][i];
            facing += to_lamp * surface_material->normal[axis];
            squared_distance += to_lamp * to_lamp;
        }
        float cosine = fmaxf(facing, 0) / sqrtf(squared_distance);
        for (int c = 0; c < 3; c++)
            pixels->rgb[c][i] =
                albedo[c * count + i] * (AMBIENT + LAMP_POWER * cosine / squared_distance);
    }
}

static graze_status draw_surface(const framebuffer *target, const surface *face,
                                 const graze_texture *texture, graze_method method) {
    graze_sampler sampler = face->wrapping;
    sampler.method = method;
    material uniforms = {.normal = face->normal};
    graze_status status =
        graze_prepare(texture, &sampler, GRAZE_OUTPUT_PLANAR, NULL, &uniforms.color_map);
    if (status != GRAZE_OK)
        return status;
    const vertex strip[] = {corner_of(face, 0, 0), corner_of(face, 1, 0), corner_of(face, 0, 1),
                            corner_of(face, 1, 1)};
    draw_triangle(target, &strip[0], shade, &uniforms);
    draw_triangle(target, &strip[1], shade, &uniforms);
    return GRAZE_OK;
}

/* A direction need not have unit length, and its derivatives come from the quad. */
static void look_up_sky(const graze_prepared *sky, float direction[3][BATCH_PIXELS],
                        quad_batch *pixels) {
    const int count = QUAD * pixels->quads;
    float light[4 * BATCH_PIXELS];
    graze_sample_quads_uvw(sky, direction[0], direction[1], direction[2], NULL,
                           (size_t)pixels->quads, light);
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < count; i++)
            pixels->rgb[c][i] = light[c * count + i];
}

static void shade_sky(const void *sky, quad_batch *pixels) {
    float view[3][BATCH_PIXELS] = {{0}};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < QUAD * pixels->quads; i++)
            view[axis][i] = pixels->varying[WORLD_X + axis][i] - EYE[axis];
    look_up_sky(sky, view, pixels);
}

static void shade_mirror(const void *sky, quad_batch *pixels) {
    float reflected[3][BATCH_PIXELS] = {{0}};
    for (int i = 0; i < QUAD * pixels->quads; i++) {
        float view[3], normal[3], facing = 0, squared_normal = 0;
        for (int axis = 0; axis < 3; axis++) {
            view[axis] = pixels->varying[WORLD_X + axis][i] - EYE[axis];
            normal[axis] = pixels->varying[WORLD_X + axis][i] - BALL[axis];
            facing += view[axis] * normal[axis];
            squared_normal += normal[axis] * normal[axis];
        }
        for (int axis = 0; axis < 3; axis++)
            reflected[axis][i] = view[axis] - 2 * facing / squared_normal * normal[axis];
    }
    look_up_sky(sky, reflected, pixels);
}

static graze_status draw_sky_and_ball(const framebuffer *target, graze_method method) {
    /* A cube map has no ripmap. */
    const graze_sampler sampler = {.method = method == GRAZE_METHOD_RIPMAP ? GRAZE_METHOD_TRILINEAR
                                                                           : method};
    graze_texture *cube;
    graze_prepared sky;
    graze_status status = make_sky(&cube);
    if (status == GRAZE_OK)
        status = graze_prepare(cube, &sampler, GRAZE_OUTPUT_PLANAR, NULL, &sky);
    if (status == GRAZE_OK) {
        draw_sphere(target, BALL, BALL_RADIUS, 48, shade_mirror, &sky);
        draw_sphere(target, EYE, SKY_DISTANCE, 4, shade_sky, &sky);
    }
    graze_texture_destroy(cube);
    return status;
}

static graze_status draw_scene(const framebuffer *target, graze_method method) {
    graze_texture *texture;
    graze_status status = make_squares(graze_get_method_info(method)->pyramid, &texture);
    if (status == GRAZE_OK)
        status = paint_mark(texture);
    for (size_t i = 0; status == GRAZE_OK && i < sizeof SURFACES / sizeof *SURFACES; i++)
        status = draw_surface(target, &SURFACES[i], texture, method);
    graze_texture_destroy(texture);
    return status == GRAZE_OK ? draw_sky_and_ball(target, method) : status;
}

/* ---- The program ---- */

static int srgb_code(float linear) {
    float x = fminf(linear, 1);
    return (int)lroundf(255 * (x <= 0.0031308f ? 12.92f * x : 1.055f * powf(x, 1 / 2.4f) - 0.055f));
}

static bool write_ppm(const char *path, const framebuffer *picture) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P6\n%d %d\n255\n", picture->width, picture->height);
    for (int i = 0; i < picture->width * picture->height; i++)
        for (int c = 0; c < 3; c++)
            fputc(srgb_code(picture->pixels[i].rgb[c]), file);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

static bool find_method(const char *name, graze_method *method) {
    for (*method = 0; graze_get_method_info(*method); ++*method)
        if (strcmp(name, graze_get_method_info(*method)->name) == 0)
            return true;
    return false;
}

int main(int argc, char **argv) {
    graze_method method;
    if (argc != 3 || !find_method(argv[1], &method)) {
        fprintf(stderr, "usage: rasterizer FILTER OUT.ppm\nFILTER is one of:");
        for (method = 0; graze_get_method_info(method); method++)
            fprintf(stderr, " %s", graze_get_method_info(method)->name);
        fprintf(stderr, "\n");
        return 2;
    }
    static target_pixel pixels[WIDTH * HEIGHT];
    const framebuffer target = {WIDTH, HEIGHT, pixels};
    graze_status status = draw_scene(&target, method);
    if (status != GRAZE_OK) {
        fprintf(stderr, "graze: %s\n", graze_status_text(status));
        return 1;
    }
    if (!write_ppm(argv[2], &target)) {
        perror(argv[2]);
        return 1;
    }
    return 0;
}
