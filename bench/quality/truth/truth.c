/* What each pixel should be: the weighted mean of bilinear level 0 over it. The integrals share no
 * code with the library that they judge. */
#include "truth.h"

#include "cube.h"
#include "image/transfer.h"
#include "integrators.h"
#include "lattices.h"

#include <omp.h>

const char *const REFERENCE_NAMES[] = {"box", "gaussian", NULL};

typedef struct material_job {
    const uv_buffer *uvs;
    const region *part;
    reference weighting;
    texel_grid texels;
    lattice_set lattices;
} material_job;

static bool linear_mean(const material_job *job, const pixel_map *map, double density,
                        box_scratch *scratch, quad *mean) {
    if (job->weighting == REFERENCE_BOX)
        return box_mean(&job->texels, map, density, scratch, mean);
    double spacing[2];
    widest_spacing(map, density, spacing);
    return gaussian_mean(&job->texels, lattice_for(&job->lattices, spacing), map, density, mean);
}

/* False if the pixel is left out. */
static bool integrate_pixel(const material_job *job, size_t pixel, double density,
                            box_scratch *scratch, double rgba[4]) {
    pixel_map map = map_of_pixel(job->uvs, pixel, &job->texels);
    quad mean;
    if (!is_bounded(&map, job->weighting) ||
        !(linear_mean(job, &map, density, scratch, &mean) ||
          sampled_mean(&job->texels, &map, job->weighting, density, &mean)))
        return false;
    store_mean(&job->texels, &mean, rgba);
    return true;
}

static void fill_lattices_for(material_job *job, const GArray *pixels, double density) {
    size_t users[LATTICE_LEVELS] = {0};
    for (size_t i = 0; i < pixels->len; i++) {
        pixel_map map = map_of_pixel(job->uvs, g_array_index(pixels, uint32_t, i), &job->texels);
        double spacing[2];
        widest_spacing(&map, density, spacing);
        int index = lattice_index(&job->lattices, spacing);
        if (index >= 0 && is_bounded(&map, job->weighting))
            users[index]++;
    }
    fill_wanted_lattices(&job->lattices, &job->texels, users);
}

/* In upright strips, so that pixels that are near in the list read the same texels. */
static GArray *pixels_of(const material_job *job) {
    enum { STRIP = 16 };
    const region *part = job->part;
    GArray *pixels = g_array_sized_new(false, false, sizeof(uint32_t), (unsigned)part->count);
    for (uint32_t left = 0; left < part->width; left += STRIP)
        for (uint32_t y = 0; y < part->height; y++)
            for (uint32_t x = left; x < MIN(left + STRIP, part->width); x++) {
                uint32_t pixel = (uint32_t)pixel_of(job->uvs, part, x, y);
                if (region_has(part, x, y))
                    g_array_append_val(pixels, pixel);
            }
    return pixels;
}

/* Spread by the golden ratio, which keeps in step with no pattern. */
static GArray *few_of(const GArray *pixels) {
    uint32_t count = MIN(pixels->len, CLAMP(pixels->len / 256, 24, 256));
    GArray *few = g_array_sized_new(false, false, sizeof(uint32_t), count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t share = (i + 1) * 0x9e3779b9U;
        g_array_append_val(few,
                           g_array_index(pixels, uint32_t, (uint64_t)share * pixels->len >> 32));
    }
    return few;
}

/* Whether a finer density moves these pixels' colour, or their alpha, by little on average. */
static bool is_settled(const material_job *job, const GArray *few, double density, double finer) {
    const double tolerance = 0.03;
    g_autofree double(*moved)[2] = g_malloc0_n(few->len, sizeof *moved);
    size_t judged = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : judged)
    for (size_t i = 0; i < few->len; i++) {
        size_t pixel = g_array_index(few, uint32_t, i);
        double rough[4];
        double fine[4];
        if (!integrate_pixel(job, pixel, density, NULL, rough) ||
            !integrate_pixel(job, pixel, finer, NULL, fine))
            continue;
        for (int c = 0; c < 4; c++)
            moved[i][c / 3] += fabs(rough[c] - fine[c]) / (c < 3 ? job->texels.colours : 1);
        judged++;
    }
    /* In order, as the sum must not depend on the threads. */
    for (size_t i = 1; i < few->len; i++)
        for (int k = 0; k < 2; k++)
            moved[0][k] += moved[i][k];
    return MAX(moved[0][0], moved[0][1]) <= tolerance * (double)judged;
}

/* A lattice cannot see detail finer than itself, which only the Gaussian's cut responds to. That
 * seldom matters, but does for stripes that run along the cut; so try a few pixels first. */
static double settle_gaussian(material_job *job, const GArray *pixels, double least) {
    const double finest = 3 * least;
    g_autoptr(GArray) few = few_of(pixels);
    double density = least;
    fill_lattices_for(job, pixels, density);
    fill_lattices_for(job, few, finest);
    while (density < finest && !is_settled(job, few, density, finest)) {
        density = MIN(1.45 * density, finest);
        fill_lattices_for(job, pixels, density);
    }
    return density;
}

/* Sets the pixels that show it, or counts them as left out. */
static void integrate_material(const bench_workload *workload, size_t index, reference weighting,
                               double density, truth *exact) {
    enum { SHARE = 128 };
    const bench_material *material = &workload->textured->materials[index];
    g_autoptr(image) widened_texels = widen_texels(material);
    const image *picture = widened_texels ? widened_texels : material->picture;
    g_autofree double *linear = linear_table(picture->format, material->desc.color);
    material_job job = {.uvs = workload->uvs,
                        .part = &workload->regions[index],
                        .weighting = weighting,
                        .texels = texels_of(material, picture, linear)};
    if (material->desc.is_cube) {
        integrate_cube(&job.texels, job.uvs, weighting, density, exact);
        return;
    }
    g_autoptr(GArray) pixels = pixels_of(&job);
    lattice_set_init(&job.lattices, &job.texels);
    if (weighting == REFERENCE_GAUSSIAN)
        density = settle_gaussian(&job, pixels, density);
    size_t left_out = 0;
#pragma omp parallel reduction(+ : left_out)
    {
        g_autofree box_scratch *scratch = weighting == REFERENCE_BOX ? box_scratch_new() : NULL;
#pragma omp for schedule(dynamic, SHARE)
        for (size_t i = 0; i < pixels->len; i++) {
            if (omp_get_thread_num() == 0 && i % SHARE == 0)
                show_progress("truth, pixel", i, pixels->len);
            size_t pixel = g_array_index(pixels, uint32_t, i);
            left_out += !integrate_pixel(&job, pixel, density, scratch, exact->rgba[pixel]);
        }
    }
    exact->left_out += left_out;
    lattice_set_clear(&job.lattices);
}

truth *truth_new(const bench_workload *workload, reference weighting, double density) {
    size_t pixels = uv_buffer_pixels(workload->uvs);
    truth *exact = g_new0(truth, 1);
    exact->rgba = allocate(pixels * sizeof *exact->rgba, "truth");
    for (size_t i = 0; i < pixels; i++)
        exact->rgba[i][0] = NAN;
    for (size_t i = 0; i < workload->textured->material_count; i++)
        if (workload->regions[i].count)
            integrate_material(workload, i, weighting, density, exact);
    return exact;
}

void truth_free(truth *exact) {
    release(exact->rgba);
    g_free(exact);
}

void draw_truth(const truth *exact, image *picture) {
    double codes_a_unit = largest_code(picture->format) / 255.0;
    for (size_t i = 0; i < pixel_count(picture); i++)
        for (int c = 0; c < 4 && !isnan(exact->rgba[i][0]); c++)
            if (is_float(picture->format))
                set_unit(picture, i, c, expand_range(exact->rgba[i][c]) / 255);
            else
                set_code(picture, i, c, (unsigned)(codes_a_unit * exact->rgba[i][c] + 0.5));
}
