#include "fit_views.h"

#include "quality/error.h"
#include "quality/viewless.h"

#include <math.h>

enum { VIEWS_PER_TEXTURE = 32, PIXELS = 192, WIDTH = 480, HEIGHT = 270, FRAME_SIDE = 40 };
enum { STILL, FOR_FLICKER, FOR_SHIMMER, SHIFTS };

typedef struct fit_view {
    bench_scene scene;
    bench_workload *workload;
    truth *truths[2]; /* by reference */
} fit_view;

struct view_set {
    fit_view *views;
    fit_view (*frames)[SHIFTS]; /* of each texture */
    size_t count;
    graze_texture **textures;
    line_chart chart;
    image *faint_lines;
    graze_texture *chart_texture, *faint_texture;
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

static void start_view(fit_view *view, texture_source *texture, bench_viewport viewport) {
    textured_scene *textured = textured_scene_new(&view->scene, texture, &(graze_texture_desc){0});
    view->workload = workload_new(textured, viewport, NULL);
    for (reference weighting = 0; REFERENCE_NAMES[weighting]; weighting++)
        view->truths[weighting] = truth_cached(view->workload, weighting);
}

/* The middle of the plane's frame. */
static void start_frames(fit_view frames[SHIFTS], texture_source *texture, const double plane[9]) {
    const double shifts[SHIFTS][2] = {[FOR_FLICKER] = {FLICKER_SHIFT_X, FLICKER_SHIFT_Y},
                                      [FOR_SHIMMER] = {SHIMMER_SHIFT, SHIMMER_SHIFT}};
    for (int i = 0; i < SHIFTS; i++) {
        memcpy(frames[i].scene.plane, plane, sizeof frames[i].scene.plane);
        start_view(&frames[i], texture,
                   (bench_viewport){FRAME_SIDE, FRAME_SIDE, WIDTH / 2.0 + shifts[i][0],
                                    HEIGHT / 2.0 + shifts[i][1]});
    }
}

/* Wide enough apart for the largest footprints, and at different phases of the coarse levels. */
static const uint32_t FAINT_COLUMNS[] = {256, 771, 1285, 1806};

/* In floats, as on coarse levels a line is too faint for 8 bits. */
static image *draw_faint_lines(void) {
    image *lines = image_new(2048, 256, GRAZE_FORMAT_R32F);
    for (uint32_t y = 0; y < lines->height; y++)
        for (size_t i = 0; i < G_N_ELEMENTS(FAINT_COLUMNS); i++)
            *(float *)pixels_at(lines, FAINT_COLUMNS[i], y).data = 1;
    return lines;
}

view_set *view_set_new(char **textures, uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    view_set *set = g_new0(view_set, 1);
    set->count = (size_t)VIEWS_PER_TEXTURE * g_strv_length(textures);
    set->views = g_new0(fit_view, set->count);
    set->textures = g_new0(graze_texture *, g_strv_length(textures));
    set->frames = g_malloc0_n(g_strv_length(textures), sizeof *set->frames);
    set->chart = line_chart_new(AT_U, 3);
    set->faint_lines = draw_faint_lines();
    for (size_t t = 0; t < set->count / VIEWS_PER_TEXTURE; t++) {
        texture_source *texture = texture_open(textures[t]);
        for (size_t i = 0; i < VIEWS_PER_TEXTURE; i++) {
            fit_view *next = &set->views[t * VIEWS_PER_TEXTURE + i];
            double plane[9];
            random_plane(random, i, texture, plane);
            next->scene.dump = scatter(random, plane);
            start_view(next, texture, (bench_viewport){0});
            if (i == t % VIEWS_PER_TEXTURE)
                start_frames(set->frames[t], texture, plane);
        }
    }
    clear_progress();
    view_set_rebuild(set, &(graze_texture_desc){0});
    return set;
}

static const bench_material *material_of(const view_set *views, size_t texture) {
    return views->views[texture * VIEWS_PER_TEXTURE].workload->textured->materials;
}

static void rebuild(graze_texture **texture, const image *picture, const graze_texture_desc *desc) {
    const bool is_dense = desc->pyramid == GRAZE_PYRAMID_DENSE;
    g_autoptr(pyramid) levels =
        pyramid_build(picture, is_dense ? &(graze_texture_desc){0} : desc, desc->pyramid, NULL);
    if (is_dense && desc->kernel) {
        const graze_texture_desc chain = describe_image(picture, desc, GRAZE_PYRAMID_MIP);
        require_ok(graze_build(&chain, levels->sources[1], levels->targets + 1, NULL), "building");
    }
    graze_texture_destroy(*texture);
    require_ok(graze_texture_from_levels(&levels->desc, levels->sources, texture), "building");
}

void view_set_rebuild(view_set *views, const graze_texture_desc *desc) {
    for (size_t t = 0; t < views->count / VIEWS_PER_TEXTURE; t++)
        rebuild(&views->textures[t], material_of(views, t)->picture, desc);
    rebuild(&views->chart_texture, views->chart.texture, desc);
    rebuild(&views->faint_texture, views->faint_lines, desc);
}

static const image *drawn(const fit_view *view, const graze_texture *texture,
                          const graze_sampler *sampler) {
    const bench_workload *workload = view->workload;
    graze_frame frame = frame_of(workload->uvs, workload->regions);
    graze_pixels target = pixels_at(workload->canvas, workload->regions->x, workload->regions->y);
    require_ok(graze_sample_frame(texture, sampler, &frame, target, NULL), "sampling");
    return workload->canvas;
}

static image *sampled(const uv_buffer *uvs, const graze_texture *texture,
                      const graze_sampler *sampler) {
    image *picture = image_new(uvs->width, uvs->height, GRAZE_FORMAT_RGBA8);
    graze_coordinates at = coordinates_at(uvs, 0);
    require_ok(graze_sample(texture, sampler, &at, uv_buffer_pixels(uvs), picture->pixels, NULL),
               "sampling");
    return picture;
}

double mean_error(const view_set *views, const graze_sampler *sampler, reference weighting) {
    double sum = 0;
    for (size_t i = 0; i < views->count; i++) {
        const fit_view *view = &views->views[i];
        const image *picture = drawn(view, views->textures[i / VIEWS_PER_TEXTURE], sampler);
        sum += log(measure_error(picture, view->truths[weighting]).mae);
    }
    return exp(sum / (double)views->count);
}

frame_figures mean_frame_figures(const view_set *views, const graze_sampler *sampler,
                                 reference weighting) {
    frame_figures means = {0};
    const size_t count = views->count / VIEWS_PER_TEXTURE;
    for (size_t t = 0; t < count; t++) {
        const fit_view *frames = views->frames[t];
        const image *pictures[SHIFTS];
        for (int i = 0; i < SHIFTS; i++)
            pictures[i] = drawn(&frames[i], views->textures[t], sampler);
        const truth *exact = frames[STILL].truths[weighting];
        means.flicker += measure_flicker(pictures[STILL], exact, pictures[FOR_FLICKER],
                                         frames[FOR_FLICKER].truths[weighting]) /
                         (double)count;
        means.shimmer +=
            measure_shimmer(frames[STILL].workload, frames[FOR_SHIMMER].workload) / (double)count;
        means.dissimilarity += (1 - measure_ssim(pictures[STILL], exact)) / (double)count;
    }
    return means;
}

double fine_dropout(const view_set *views, const graze_sampler *sampler) {
    g_autoptr(image) picture = sampled(views->chart.samples, views->chart_texture, sampler);
    return measure_dropout(&views->chart, picture);
}

/* Of a line's light, by a row of pixels across it. */
static double share_found(const view_set *views, const graze_sampler *sampler, double column,
                          double across, double along) {
    enum { ROW = 6 };
    const double width = views->faint_lines->width, start = column - across * ROW / 2;
    const float plane[9] = {(float)(across / width),
                            0,
                            (float)(start / width),
                            0,
                            (float)(along / views->faint_lines->height),
                            0,
                            0,
                            0,
                            1};
    float row[ROW];
    require_ok(graze_sample_frame(views->faint_texture, sampler,
                                  &(graze_frame){.width = ROW, .height = 1, .plane = plane},
                                  (graze_pixels){row, 0}, NULL),
               "sampling");
    double sum = 0;
    for (int i = 0; i < ROW; i++)
        sum += row[i];
    return sum * across;
}

double coarse_dropout(const view_set *views, const graze_sampler *sampler) {
    enum { FOOTPRINTS = 3000, PHASES = 24 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double least = 1;
    for (size_t i = 0; i < FOOTPRINTS; i++) {
        double across = exp2(g_rand_double_range(random, 3, 6));
        double along = fmin(across * exp2(g_rand_double_range(random, -5, 3)), 64);
        double column = FAINT_COLUMNS[i % G_N_ELEMENTS(FAINT_COLUMNS)];
        for (int phase = 0; phase < PHASES; phase++)
            least = fmin(least, share_found(views, sampler, column + across * phase / PHASES,
                                            across, along));
    }
    return 1 - least;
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
        sum += (double)work.probes / frame.width;
    }
    return sum / (double)views->count;
}

/* `pop`'s own paths keep their shape, so these change them. */
typedef struct path_change {
    float roll;
    float shorter_side; /* in texels; 0 leaves it, and any other makes the growth a stretch */
    double weight;
} path_change;

typedef struct changed_filter {
    const graze_texture *texture;
    const graze_sampler *sampler;
    const image *picture;
    path_change change;
} changed_filter;

static image *render_changed(uv_buffer *uvs, void *data) {
    const changed_filter *filter = data;
    const float sine = sinf(filter->change.roll), cosine = cosf(filter->change.roll);
    const float sizes[] = {(float)filter->picture->width, (float)filter->picture->height};
    for (size_t i = 0; i < uv_buffer_pixels(uvs); i++) {
        float squares[2] = {0};
        for (int axis = 0; axis < 2; axis++) {
            float *x = &uvs->at[AT_DUDX + axis][i], *y = &uvs->at[AT_DUDY + axis][i];
            float rolled_x = cosine * *x + sine * *y;
            *y = cosine * *y - sine * *x;
            *x = rolled_x;
            squares[0] += *x * *x * sizes[axis] * sizes[axis];
            squares[1] += *y * *y * sizes[axis] * sizes[axis];
        }
        int shorter = squares[0] < squares[1] ? AT_DUDX : AT_DUDY;
        for (int axis = 0; axis < 2 && filter->change.shorter_side > 0; axis++)
            uvs->at[shorter + axis][i] *=
                filter->change.shorter_side / sqrtf(MIN(squares[0], squares[1]));
    }
    return sampled(uvs, filter->texture, filter->sampler);
}

double worst_pop(const view_set *views, size_t texture, const graze_sampler *sampler) {
    /* A stretch cuts new cells, which a zoom seldom does, so it may step further: about one code.
     */
    static const path_change CHANGES[] = {{0, 0, 1}, {0.3f, 0, 1}, {0.76f, 0, 1}, {0, 2.3f, 0.35}};
    const image *picture = material_of(views, texture)->picture;
    double worst = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(CHANGES); i++) {
        changed_filter filter = {views->textures[texture], sampler, picture, CHANGES[i]};
        worst = fmax(worst, CHANGES[i].weight * measure_pop(picture->width, picture->height,
                                                            render_changed, &filter));
    }
    return worst;
}
