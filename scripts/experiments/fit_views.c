#include "fit_views.h"

#include "quality/error.h"
#include "quality/pop.h"

#include <math.h>

enum { VIEWS_PER_TEXTURE = 32, PIXELS = 192, WIDTH = 480, HEIGHT = 270 };

typedef struct fit_view {
    bench_scene scene;
    bench_workload *workload;
    truth *truths[2]; /* by reference */
} fit_view;

struct view_set {
    fit_view *views;
    size_t count;
    graze_texture **textures;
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
    double scale = focal * sin(pitch) * exp2(g_rand_double_range(random, -0.5, 3.7));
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
    set->textures = g_new0(graze_texture *, g_strv_length(textures));
    for (size_t t = 0; t < set->count / VIEWS_PER_TEXTURE; t++) {
        texture_source *texture = texture_open(textures[t]);
        for (size_t i = 0; i < VIEWS_PER_TEXTURE; i++) {
            fit_view *next = &set->views[t * VIEWS_PER_TEXTURE + i];
            double plane[9];
            random_plane(random, i, texture, plane);
            next->scene.dump = scatter(random, plane);
            textured_scene *textured =
                textured_scene_new(&next->scene, texture, &(graze_texture_desc){0});
            next->workload = workload_new(textured, (bench_viewport){0}, NULL);
            for (reference weighting = 0; REFERENCE_NAMES[weighting]; weighting++)
                next->truths[weighting] = truth_new(next->workload, weighting, 1);
        }
    }
    clear_progress();
    view_set_rebuild(set, &(graze_texture_desc){0});
    return set;
}

static const bench_material *material_of(const view_set *views, size_t texture) {
    return views->views[texture * VIEWS_PER_TEXTURE].workload->textured->materials;
}

void view_set_rebuild(view_set *views, const graze_texture_desc *desc) {
    for (size_t t = 0; t < views->count / VIEWS_PER_TEXTURE; t++) {
        graze_texture_desc own = material_of(views, t)->desc;
        own.kernel = desc->kernel;
        own.weights = desc->weights;
        own.weight_count = desc->weight_count;
        graze_texture_destroy(views->textures[t]);
        require_ok(graze_texture_create(
                       &own, (graze_const_pixels){material_of(views, t)->picture->pixels, 0}, NULL,
                       &views->textures[t]),
                   "building");
    }
}

double mean_error(const view_set *views, const graze_sampler *sampler, reference weighting) {
    double sum = 0;
    for (size_t i = 0; i < views->count; i++) {
        const bench_workload *workload = views->views[i].workload;
        graze_frame frame = frame_of(workload->uvs, workload->regions);
        require_ok(graze_sample_frame(views->textures[i / VIEWS_PER_TEXTURE], sampler, &frame,
                                      pixels_at(workload->canvas, 0, 0), NULL),
                   "sampling");
        sum += log(measure_error(workload->canvas, views->views[i].truths[weighting]).mae);
    }
    return exp(sum / (double)views->count);
}

double mean_probes(const view_set *views, const graze_sampler *sampler) {
    double sum = 0;
    for (size_t i = 0; i < views->count; i++) {
        const bench_workload *workload = views->views[i].workload;
        graze_frame frame = frame_of(workload->uvs, workload->regions);
        frame.width /= 4;
        graze_work work;
        require_ok(graze_count_work(views->textures[i / VIEWS_PER_TEXTURE], sampler, &frame, &work),
                   "counting");
        sum += log((double)work.probes / frame.width);
    }
    return exp(sum / (double)views->count);
}

typedef struct rolled_filter {
    const graze_texture *texture;
    const graze_sampler *sampler;
    graze_format format;
    float sine, cosine;
} rolled_filter;

static image *render_rolled(uv_buffer *uvs, void *data) {
    const rolled_filter *filter = data;
    for (int axis = 0; axis < 2; axis++)
        for (size_t i = 0; i < uv_buffer_pixels(uvs); i++) {
            float x = uvs->at[AT_DUDX + axis][i], y = uvs->at[AT_DUDY + axis][i];
            uvs->at[AT_DUDX + axis][i] = filter->cosine * x + filter->sine * y;
            uvs->at[AT_DUDY + axis][i] = filter->cosine * y - filter->sine * x;
        }
    image *picture = image_new(uvs->width, uvs->height, filter->format);
    graze_coordinates at = coordinates_at(uvs, 0);
    require_ok(graze_sample(filter->texture, filter->sampler, &at, uv_buffer_pixels(uvs),
                            picture->pixels, NULL),
               "sampling");
    return picture;
}

double worst_pop(const view_set *views, size_t texture, const graze_sampler *sampler) {
    static const float ROLLS[] = {0, 0.3f, 0.76f};
    const graze_texture_desc *desc = &material_of(views, texture)->desc;
    double worst = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(ROLLS); i++)
        worst = fmax(worst,
                     measure_pop(desc->width, desc->height, render_rolled,
                                 &(rolled_filter){views->textures[texture], sampler, desc->format,
                                                  sinf(ROLLS[i]), cosf(ROLLS[i])}));
    return worst;
}
