/* What an array costs over separate textures, and what a cube map costs, in each kind of call. It
 * needs only libgraze. Each figure is a median over interleaved rounds. Usage: layer_speed
 * [BACKEND] */
#include <graze/graze.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE = 256, LAYERS = GRAZE_CUBE_FACES, WIDTH = 256, PIXELS = WIDTH * WIDTH, ROUNDS = 41 };
enum { U, V, W, DUDX, DVDX, DWDX, DUDY, DVDY, DWDY, INPUTS };

/* Each 256 pixels read the next of six textures, or the next layer of an array; or each quad does.
 */
typedef enum subject { TEXTURES, LAYER_A_CALL, LAYER_A_QUAD, CUBE, SUBJECTS } subject;
typedef enum call { MANY_QUADS, FOUR_QUADS, ONE_QUAD, RUN, ONE_PIXEL, CALLS } call;
static const char *const CALL_NAMES[] = {"64 quads", "4 quads", "1 quad", "run of 256", "1 pixel"};

/* Quad by quad. */
static float inputs[SUBJECTS][INPUTS][PIXELS];
static uint32_t texels[LAYERS * SIDE * SIDE], out[PIXELS];

/* A floor, or a reflection in a bowl. */
static void look_at(subject seen, float x, float y, float at[3]) {
    const float s = 2 * x / WIDTH - 1, t = 2 * y / WIDTH - 1, depth = 1 / (t + 1.2f);
    at[U] = seen == CUBE ? 2 * s : (0.9f * s + 0.4f) * depth;
    at[V] = seen == CUBE ? 2 * t : (0.9f - 0.4f * s) * depth;
    at[W] = 1 - s * s - t * t;
}

static void fill_inputs(subject seen) {
    for (int i = 0; i < PIXELS; i++) {
        const int x = i / 2 % WIDTH / 2 * 2 + i % 2, y = i / (2 * WIDTH) * 2 + i / 2 % 2;
        float at[3], right[3], below[3];
        look_at(seen, (float)x, (float)y, at);
        look_at(seen, (float)x + 1, (float)y, right);
        look_at(seen, (float)x, (float)y + 1, below);
        for (int k = 0; k < 3; k++) {
            inputs[seen][U + k][i] = at[k];
            inputs[seen][DUDX + k][i] = right[k] - at[k];
            inputs[seen][DUDY + k][i] = below[k] - at[k];
        }
        const int layer = i / (seen == LAYER_A_QUAD ? 4 : WIDTH) % LAYERS;
        if (seen != CUBE)
            inputs[seen][W][i] = (float)layer;
    }
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void sample_row(const graze_prepared *prepared, subject seen, call how, int first) {
    float(*in)[PIXELS] = inputs[seen];
    const int end = first + WIDTH, count = how == ONE_QUAD ? 4 : how == FOUR_QUADS ? 16 : WIDTH;
    for (int i = first; how == ONE_PIXEL && seen == TEXTURES && i < end; i++)
        graze_sample_pixel(prepared, in[U][i], in[V][i], in[DUDX][i], in[DVDX][i], in[DUDY][i],
                           in[DVDY][i], 0, out + i);
    for (int i = first; how == ONE_PIXEL && seen != TEXTURES && i < end; i++)
        graze_sample_pixel_uvw(prepared, (float[]){in[U][i], in[V][i], in[W][i]},
                               (float[]){in[DUDX][i], in[DVDX][i], in[DWDX][i]},
                               (float[]){in[DUDY][i], in[DVDY][i], in[DWDY][i]}, 0, out + i);
    for (int i = first; how == RUN && i < end; i += count)
        graze_sample_run(prepared,
                         &(graze_coordinates){in[U] + i, in[V] + i, in[DUDX] + i, in[DVDX] + i,
                                              in[DUDY] + i, in[DVDY] + i,
                                              .w = seen == TEXTURES ? NULL : in[W] + i,
                                              .dwdx = in[DWDX] + i, .dwdy = in[DWDY] + i},
                         WIDTH, out + i);
    for (int i = first; how < RUN && i < end; i += count)
        if (seen == TEXTURES)
            graze_sample_quads(prepared, in[U] + i, in[V] + i, NULL, (size_t)count / 4, out + i);
        else
            graze_sample_quads_uvw(prepared, in[U] + i, in[V] + i, in[W] + i, NULL,
                                   (size_t)count / 4, out + i);
}

/* The separate textures come after one for each other subject. */
static double time_once(const graze_prepared *prepared, subject seen, call how) {
    const double start = nanoseconds();
    for (int row = 0; row < PIXELS / WIDTH; row++)
        sample_row(&prepared[seen == TEXTURES ? SUBJECTS + row % LAYERS : (int)seen], seen, how,
                   row * WIDTH);
    return (nanoseconds() - start) / PIXELS;
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double values[ROUNDS]) {
    qsort(values, ROUNDS, sizeof *values, by_size);
    return values[ROUNDS / 2];
}

static void check(graze_status status) {
    if (status != GRAZE_OK) {
        fprintf(stderr, "layer_speed: %s\n", graze_status_text(status));
        exit(1);
    }
}

static void measure(graze_method method, graze_color color, const graze_execution *execution) {
    graze_texture *textures[SUBJECTS + LAYERS];
    graze_prepared prepared[SUBJECTS + LAYERS];
    for (int i = LAYER_A_CALL; i < SUBJECTS + LAYERS; i++) {
        const graze_texture_desc desc = {SIDE, SIDE, .color = color,
                                         .layer_count = i < SUBJECTS ? LAYERS : 1,
                                         .is_cube = i == CUBE};
        check(graze_texture_create(&desc, (graze_const_pixels){texels, 0}, NULL, &textures[i]));
        check(graze_prepare(textures[i], &(graze_sampler){.method = method}, GRAZE_OUTPUT_TEXELS,
                            execution, &prepared[i]));
    }
    for (call how = 0; how < CALLS; how++) {
        double figures[SUBJECTS][ROUNDS];
        for (int round = 0; round < ROUNDS; round++)
            for (subject seen = 0; seen < SUBJECTS; seen++) {
                time_once(prepared, seen, how); /* to fill the caches */
                const double time = time_once(prepared, seen, how);
                figures[seen][round] = seen == LAYER_A_CALL || seen == LAYER_A_QUAD
                                           ? time / figures[TEXTURES][round]
                                           : time;
            }
        printf("%-10s %-7s %-11s %8.2f ns %8.3fx %8.3fx %8.2f ns\n",
               graze_get_method_info(method)->name, color ? "sRGB" : "linear", CALL_NAMES[how],
               median(figures[TEXTURES]), median(figures[LAYER_A_CALL]),
               median(figures[LAYER_A_QUAD]), median(figures[CUBE]));
    }
    for (int i = LAYER_A_CALL; i < SUBJECTS + LAYERS; i++)
        graze_texture_destroy(textures[i]);
}

int main(int argc, char **argv) {
    graze_execution execution = {.backend = argc > 1 ? GRAZE_BACKEND_GOLDEN : graze_backend_best()};
    while (argc > 1 && graze_backend_name(execution.backend) &&
           strcmp(graze_backend_name(execution.backend), argv[1]) != 0)
        execution.backend++;
    check(graze_backend_available(execution.backend) ? GRAZE_OK : GRAZE_ERROR_BACKEND);
    /* No filter's time depends on the texels. */
    for (uint32_t i = 0; i < LAYERS * SIDE * SIDE; i++)
        texels[i] = i * 2654435761U;
    for (subject seen = 0; seen < SUBJECTS; seen++)
        fill_inputs(seen);
    printf("%-30s %11s %9s %9s %11s\n", graze_backend_name(execution.backend), "textures",
           "by call", "by quad", "cube map");
    for (int i = 0; i < 4; i++)
        measure(i < 2 ? GRAZE_METHOD_GRAZE : GRAZE_METHOD_TRILINEAR,
                i % 2 ? GRAZE_COLOR_SRGB : GRAZE_COLOR_LINEAR, &execution);
    return 0;
}
