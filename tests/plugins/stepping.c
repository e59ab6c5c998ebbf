/* A sampler of each kind that gives half the nearest texel, and adds JUMP where WHEN holds: so that
 * is its pop. WHEN may use u, v, and the pixel's sides in texels. With BOX, it is instead a box
 * filter for sides that lie along the axes, whose light is halved where WHEN holds. */
#include <graze/plugin.h>

#include <math.h>
#include <string.h>

#ifndef JUMP
#define JUMP 40
#endif
#ifndef WHEN
#define WHEN (fabs(x_u * y_v - x_v * y_u) > 50)
#endif

#ifndef BOX
#define BOX 0
#endif

/* The mean red over some texels of a row or a column, about a place in it. */
static double mean_along(const uint32_t *texels, long count, long step, double at, double length) {
    double sum = 0, low = at - length / 2, high = at + length / 2;
    for (long i = (long)floor(low); (double)i < high; i++)
        sum += (fmin((double)i + 1, high) - fmax((double)i, low)) *
               (texels[(i % count + count) % count * step] & 0xff);
    return sum / length;
}

static uint32_t shade(const graze_plugin_job *job, double u, double v, const double slopes[4]) {
    uint32_t width = job->texture->width, height = job->texture->height;
    double x_u = slopes[0] * width, x_v = slopes[1] * height;
    double y_u = slopes[2] * width, y_v = slopes[3] * height;
    size_t x = (size_t)((u - floor(u)) * width) % width;
    size_t y = (size_t)((v - floor(v)) * height) % height;
    const uint32_t *texels = job->levels[0].data;
    uint32_t texel = texels[y * width + x];
    if (BOX) {
        /* On a texture of lines, one of the two means is the texel itself. */
        double mean = mean_along(texels + y * width, width, 1, u * width, fabs(x_u) + 1e-9) +
                      mean_along(texels + x, height, width, v * height, fabs(y_v) + 1e-9) -
                      (texel & 0xff);
        return (uint32_t)lround(fmin(fmax(mean, 0), 255) / (WHEN ? 2 : 1)) * 0x010101U + 0xff000000;
    }
    return (texel >> 1 & 0x7f7f7f) + (WHEN ? JUMP * 0x010101U : 0) + 0xff000000;
}

static const char *sample(void *state, const graze_coordinates *at, size_t count, void *pixels) {
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)pixels)[i] =
            shade(state, at->u[i], at->v[i],
                  (double[]){at->dudx[i], at->dvdx[i], at->dudy[i], at->dvdy[i]});
    return NULL;
}

static const char *sample_frame(void *state, const graze_frame *frame, graze_pixels target) {
    const graze_coordinates *at = &frame->coordinates;
    for (size_t y = 0; y < frame->height; y++) {
        size_t i = y * frame->stride / sizeof(float);
        graze_coordinates row = {.u = at->u + i,
                                 .v = at->v + i,
                                 .dudx = at->dudx + i,
                                 .dvdx = at->dvdx + i,
                                 .dudy = at->dudy + i,
                                 .dvdy = at->dvdy + i};
        sample(state, &row, frame->width, (char *)target.data + y * target.stride);
    }
    return NULL;
}

/* This and the rasterizer know no perspective. */
static const char *sample_plane(void *state, const graze_frame *frame, graze_pixels target) {
    double p[6];
    for (int i = 0; i < 6; i++)
        p[i] = frame->plane[i] / frame->plane[8];
    for (uint32_t row = 0; row < frame->height; row++)
        for (uint32_t column = 0; column < frame->width; column++) {
            double x = column + 0.5, y = row + 0.5;
            ((uint32_t *)((char *)target.data + row * target.stride))[column] =
                shade(state, p[0] * x + p[1] * y + p[2], p[3] * x + p[4] * y + p[5],
                      (double[]){p[0], p[3], p[1], p[4]});
        }
    return NULL;
}

static void rasterize(const graze_plugin_job *job, const graze_plugin_vertex *at,
                      uint32_t *pixels) {
    double x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = (at[i].x / at[i].z + 1.0) / 2 * job->frame_width;
        y[i] = (at[i].y / at[i].z + 1.0) / 2 * job->frame_height;
    }
    double area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    const double per_x[] = {(y[2] - y[0]) / area, (y[0] - y[1]) / area};
    const double per_y[] = {(x[0] - x[2]) / area, (x[1] - x[0]) / area};
    const double u[] = {at[1].u - at[0].u, at[2].u - at[0].u};
    const double v[] = {at[1].v - at[0].v, at[2].v - at[0].v};
    const double slopes[] = {u[0] * per_x[0] + u[1] * per_x[1], v[0] * per_x[0] + v[1] * per_x[1],
                             u[0] * per_y[0] + u[1] * per_y[1], v[0] * per_y[0] + v[1] * per_y[1]};
    long right = lround(fmax(x[0], fmax(x[1], x[2]))),
         bottom = lround(fmax(y[0], fmax(y[1], y[2])));
    for (long row = lround(fmin(y[0], fmin(y[1], y[2]))); row < bottom; row++)
        for (long column = lround(fmin(x[0], fmin(x[1], x[2]))); column < right; column++) {
            double dx = (double)column + 0.5 - x[0], dy = (double)row + 0.5 - y[0];
            double s = dx * per_x[0] + dy * per_y[0], t = dx * per_x[1] + dy * per_y[1];
            if (s > -1e-9 && t > -1e-9 && s + t < 1 + 1e-9)
                pixels[row * job->frame_width + column] = shade(
                    job, at[0].u + s * u[0] + t * u[1], at[0].v + s * v[0] + t * v[1], slopes);
        }
}

static const char *draw(void *state) {
    (void)state;
    return NULL;
}

static const char *read_frame(void *state, const graze_pixels *targets) {
    const graze_plugin_job *job = state;
    memset(targets[0].data, 128, 4UL * job->frame_width * job->frame_height);
    const float *matrix = job->triangles->matrix;
    bool has_planes_matrix = matrix[0] == 1 && matrix[5] == 1 && matrix[11] == 1;
    for (size_t i = 0; has_planes_matrix && i < job->triangles->vertex_count; i += 3)
        rasterize(job, job->triangles->vertices + i, targets[0].data);
    return NULL;
}

const graze_plugin *graze_get_plugin(void) {
    static const graze_plugin_entry entries[] = {
        {.name = "runs", .sample = sample},
        {.name = "frames", .sample_frame = sample_frame},
        {.name = "planes", .flags = GRAZE_PLUGIN_NEEDS_PLANE, .sample_frame = sample_plane},
        {.name = "triangles", .draw = draw, .read = read_frame}};
    static const graze_plugin plugin = {GRAZE_PLUGIN_VERSION, 4, entries};
    return &plugin;
}
