#include "fit_views.h"

#include "quality/error.h"

#include <math.h>

enum { VIEWS_PER_TEXTURE = 32, PIXELS = 384, WIDTH = 480, HEIGHT = 270 };

typedef struct fit_view {
    bench_scene scene;
    const graze_texture *texture;
    bench_workload *still, *shifted;
    truth *box, *gaussian, *shifted_box;
} fit_view;

struct view_set {
    fit_view *views;
    size_t count;
};

static void turn(double first[3], double second[3], double angle) {
    for (int i = 0; i < 3; i++) {
        double turned = cos(angle) * first[i] + sin(angle) * second[i];
        second[i] = cos(angle) * second[i] - sin(angle) * first[i];
        first[i] = turned;
    }
}

/* A ground plane under a camera. Half are rolled, a quarter steep, and a quarter sheared. */
static void random_plane(GRand *random, size_t index, const texture_source *texture, double p[9]) {
    double focal = WIDTH * g_rand_double_range(random, 0.5, 1.4);
    double *right = p, *ahead = p + 3, *down = p + 6;
    memcpy(p, (double[]){1, 0, -WIDTH / 2.0, 0, 0, focal, 0, 1, -HEIGHT / 2.0}, 9 * sizeof *p);
    turn(right, down, index % 2 ? g_rand_double_range(random, -G_PI_2, G_PI_2) : 0);
    double pitch = index % 8 < 2 ? g_rand_double_range(random, 0.6, G_PI_2)
                                 : g_rand_double_range(random, 0.12, 0.5);
    turn(down, ahead, pitch);
    turn(right, ahead, index % 16 == 2 ? 0 : g_rand_double_range(random, 0, G_PI));
    double shear = index % 16 >= 12 ? g_rand_double_range(random, -1, 1) : 0;
    double scale = focal * sin(pitch) * exp2(g_rand_double_range(random, -0.7, 2.3));
    for (int i = 0; i < 3; i++) {
        right[i] = (right[i] + shear * ahead[i]) * scale / texture->width;
        ahead[i] *= scale / texture->height;
    }
}

/* Some of a frame's pixels, each moved to a random place in the texture. */
static uv_buffer *scatter(GRand *random, const double plane[9]) {
    g_autoptr(uv_buffer) frame =
        plane_uvs(plane, (bench_viewport){.width = WIDTH, .height = HEIGHT});
    uv_buffer *chosen = uv_buffer_new(PIXELS, 1);
    for (size_t i = 0; i < PIXELS;) {
        int pixel = g_rand_int_range(random, 0, WIDTH * HEIGHT);
        if (frame->objects[pixel] == NO_OBJECT)
            continue;
        for (int k = 0; k < AT_COUNT; k++)
            chosen->at[k][i] = k <= AT_V ? (float)g_rand_double(random) : frame->at[k][pixel];
        chosen->objects[i++] = 0;
    }
    return chosen;
}

view_set *view_set_new(char **textures, uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    view_set *set = g_new(view_set, 1);
    set->count = (size_t)VIEWS_PER_TEXTURE * g_strv_length(textures);
    set->views = g_new0(fit_view, set->count);
    for (size_t t = 0; textures[t]; t++) {
        texture_source *texture = texture_open(textures[t]);
        for (size_t i = 0; i < VIEWS_PER_TEXTURE; i++) {
            fit_view *next = &set->views[t * VIEWS_PER_TEXTURE + i];
            double plane[9];
            random_plane(random, i, texture, plane);
            next->scene.dump = scatter(random, plane);
            textured_scene *textured =
                textured_scene_new(&next->scene, texture, &(graze_texture_desc){0});
            next->texture =
                i ? next[-1].texture
                  : pyramid_texture(material_chain(textured->materials, GRAZE_PYRAMID_MIP));
            next->still = workload_new(textured, (bench_viewport){0}, NULL);
            next->shifted =
                workload_new(textured, (bench_viewport){.shift_x = 0.3, .shift_y = 0.2}, NULL);
            next->box = truth_new(next->still, REFERENCE_BOX, 1);
            next->gaussian = truth_new(next->still, REFERENCE_GAUSSIAN, 1);
            next->shifted_box = truth_new(next->shifted, REFERENCE_BOX, 1);
        }
    }
    clear_progress();
    return set;
}

static graze_frame render_with_golden(const fit_view *fitted, const bench_workload *workload,
                                      const graze_sampler *sampler) {
    graze_frame frame = frame_of(workload->uvs, workload->regions);
    require_ok(graze_sample_frame(fitted->texture, sampler, &frame,
                                  pixels_at(workload->canvas, 0, 0),
                                  &(graze_execution){.backend = GRAZE_BACKEND_GOLDEN}),
               "sampling");
    return frame;
}

score score_filter(const view_set *views, graze_method method, uint32_t n) {
    graze_sampler sampler = {.method = method, .n = n};
    double box = 0, gaussian = 0, flicker = 0, probes = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : box, gaussian, flicker, probes)
    for (size_t i = 0; i < views->count; i++) {
        const fit_view *fitted = &views->views[i];
        graze_frame frame = render_with_golden(fitted, fitted->still, &sampler);
        render_with_golden(fitted, fitted->shifted, &sampler);
        graze_work work;
        require_ok(graze_count_work(fitted->texture, &sampler, &frame, &work), "counting");
        box += log(measure_error(fitted->still->canvas, fitted->box).mae);
        gaussian += log(measure_error(fitted->still->canvas, fitted->gaussian).mae);
        flicker += log(measure_flicker(fitted->still->canvas, fitted->box, fitted->shifted->canvas,
                                       fitted->shifted_box));
        probes += log((double)work.probes / PIXELS);
    }
    double count = (double)views->count;
    return (score){exp(box / count), exp(gaussian / count), exp(flicker / count),
                   exp(probes / count)};
}
