/* Samplers that only the harness has: the controls, which are wrong on purpose, and supersampling.
 */
#include "quality/transfer.h"
#include "run/trial.h"

#include <math.h>

float *distort_derivatives(task control, const uv_buffer *uvs, const graze_texture_desc *desc,
                           graze_frame *frame) {
    size_t count = (size_t)(frame->height - 1) * uvs->width + frame->width;
    float *distorted = allocate(4 * count * sizeof(float), "a control's derivatives");
    graze_coordinates *at = &frame->coordinates;
    const float **arrays[] = {&at->dudx, &at->dvdx, &at->dudy, &at->dvdy};
    float width = (float)desc->width;
    float height = (float)desc->height;
    for (size_t i = 0; i < count; i++) {
        if (control == TASK_LOD_PLUS_ONE) {
            for (size_t k = 0; k < 4; k++)
                distorted[k * count + i] = 2 * (*arrays[k])[i];
            continue;
        }
        float along_u = width * sqrtf(at->dudx[i] * at->dudx[i] + at->dudy[i] * at->dudy[i]);
        float along_v = height * sqrtf(at->dvdx[i] * at->dvdx[i] + at->dvdy[i] * at->dvdy[i]);
        float both = control == TASK_RIP_MAJOR ? MAX(along_u, along_v) : MIN(along_u, along_v);
        distorted[i] = both / width;
        distorted[3 * count + i] = both / height;
    }
    for (size_t k = 0; k < 4; k++)
        *arrays[k] = distorted + k * count;
    return distorted;
}

enum { SIDE = 8, SAMPLES = SIDE * SIDE };

static void place_samples(const uv_buffer *uvs, size_t pixel, float u[SAMPLES], float v[SAMPLES]) {
    float at[AT_COUNT];
    for (int k = 0; k < AT_COUNT; k++)
        at[k] = uvs->at[k][pixel];
    for (int i = 0; i < SAMPLES; i++) {
        int row = i / SIDE;
        float s = ((float)(i % SIDE) + 0.5f) / SIDE - 0.5f;
        float t = ((float)row + 0.5f) / SIDE - 0.5f;
        float per_w = 1 / (1 + at[AT_SLOPE_X] * s + at[AT_SLOPE_Y] * t);
        u[i] = at[AT_U] + (at[AT_DUDX] * s + at[AT_DUDY] * t) * per_w;
        v[i] = at[AT_V] + (at[AT_DVDX] * s + at[AT_DVDY] * t) * per_w;
    }
}

static void write_mean(const image *samples, const double *linear, graze_color color, image *canvas,
                       size_t pixel) {
    uint32_t sums[4] = {0};
    for (size_t i = 0; i < SAMPLES; i++)
        for (int c = 0; c < 4; c++)
            sums[c] += get_code(samples, i, c);
    for (int c = 0; c < 4; c++)
        set_code(canvas, pixel, c, (sums[c] + SAMPLES / 2) / SAMPLES);
    for (int c = 0; c < 3 && color == GRAZE_COLOR_SRGB; c++) {
        double sum = 0;
        for (size_t i = 0; i < SAMPLES; i++)
            sum += linear[get_code(samples, i, c)];
        set_code(
            canvas, pixel, c,
            (unsigned)(encode_linear(sum / SAMPLES, color) * largest_code(canvas->format) / 255 +
                       0.5));
    }
}

void supersample(const graze_texture *texture, const graze_execution *execution,
                 const double *linear, const bench_workload *workload, size_t first_pixel,
                 size_t count) {
    static const graze_sampler bilinear = {.method = GRAZE_METHOD_BILINEAR};
    float u[SAMPLES], v[SAMPLES];
    uint16_t texels[4 * SAMPLES];
    const image samples = {SAMPLES, 1, workload->canvas->format, (uint8_t *)texels};
    const graze_coordinates at = {.u = u, .v = v};
    for (size_t pixel = first_pixel; pixel < first_pixel + count; pixel++) {
        place_samples(workload->uvs, pixel, u, v);
        require_ok(graze_sample(texture, &bilinear, &at, SAMPLES, texels, execution),
                   "supersample");
        write_mean(&samples, linear, workload->textured->materials[0].desc.color, workload->canvas,
                   pixel);
    }
}
