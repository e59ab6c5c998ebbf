/* The scenes for cube maps and their truth, against definitions that are written out again here. */
#include "image/transfer.h"
#include "stage.h"

#include "../library/fixtures.h"

#include <omp.h>

static const char *const SCENES[] = {"panorama", "ball"};

static stage cube_stage(uint32_t side, const char *scene, uint32_t width, uint32_t height,
                        graze_texture_desc settings) {
    g_autofree char *spec = g_strdup_printf("cube-grid:%u", side);
    texture_source *texture = texture_open(spec);
    const image *faces = texture_contents(texture)->levels[0];
    fill_random(&(rng){side}, faces->pixels, image_bytes(faces));
    return stage_of(texture, scene, width, height, settings);
}

/* False where the ball is not. */
static bool direction_at(const stage *made, double x, double y, double direction[3]) {
    double width = made->workload->uvs->width, height = made->workload->uvs->height;
    if (made->scene->directions == GRAZE_PLUGIN_PANORAMA) {
        double longitude = 2 * M_PI * (x / width - 0.5), latitude = M_PI * (0.5 - y / height);
        direction[0] = cos(latitude) * sin(longitude);
        direction[1] = sin(latitude);
        direction[2] = cos(latitude) * cos(longitude);
        return true;
    }
    double normal[3] = {(2 * x - width) / fmin(width, height),
                        (height - 2 * y) / fmin(width, height)};
    normal[2] = -sqrt(1 - normal[0] * normal[0] - normal[1] * normal[1]);
    /* A ray along +Z, reflected. */
    for (int k = 0; k < 3; k++)
        direction[k] = (k == 2) - 2 * normal[2] * normal[k];
    return normal[2] < 0;
}

/* Vulkan's table: the axis and the sign of each face's s, and of its t. */
static const int AXES[6][2] = {{2, 1}, {2, 1}, {0, 2}, {0, 2}, {0, 1}, {0, 1}};
static const int SIGNS[6][2] = {{-1, -1}, {1, -1}, {1, 1}, {1, -1}, {1, -1}, {-1, -1}};

/* Returns the face. `place` is in texels from its corner. */
static int project_on_cube(const double direction[3], int side, double place[2]) {
    int major = 0;
    for (int k = 1; k < 3; k++)
        major = fabs(direction[k]) > fabs(direction[major]) ? k : major;
    int face = 2 * major + (direction[major] < 0);
    for (int k = 0; k < 2; k++)
        place[k] =
            side * (SIGNS[face][k] * direction[AXES[face][k]] / fabs(direction[major]) + 1) / 2;
    return face;
}

/* The texel that is seen towards this one's centre, which may lie past one edge. */
static double seen_texel(const bench_material *material, int face, int x, int y, int channel) {
    const image *faces = material->picture;
    int side = (int)faces->width;
    double direction[3], place[2];
    direction[face / 2] = face % 2 ? -side : side;
    direction[AXES[face][0]] = SIGNS[face][0] * (2 * x + 1 - side);
    direction[AXES[face][1]] = SIGNS[face][1] * (2 * y + 1 - side);
    size_t row = (size_t)project_on_cube(direction, side, place) * faces->height;
    double value =
        get_unit(faces, (row + (size_t)place[1]) * faces->width + (size_t)place[0], channel);
    if (material->desc.color != GRAZE_COLOR_SRGB || channel == 3)
        return value;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double bilinear(const bench_material *material, const double direction[3], int channel) {
    int side = (int)material->picture->width;
    double place[2], sum = 0;
    int face = project_on_cube(direction, side, place);
    for (int i = 0; i < 4; i++) {
        int x = (int)floor(place[0] - 0.5) + i % 2, y = (int)floor(place[1] - 0.5) + i / 2;
        int inner_x = CLAMP(x, 0, side - 1), inner_y = CLAMP(y, 0, side - 1);
        double texel = x == inner_x || y == inner_y
                           ? seen_texel(material, face, x, y, channel)
                           : (seen_texel(material, face, inner_x, y, channel) +
                              seen_texel(material, face, x, inner_y, channel) +
                              seen_texel(material, face, inner_x, inner_y, channel)) /
                                 3;
        sum += texel * (1 - fabs(place[0] - 0.5 - x)) * (1 - fabs(place[1] - 0.5 - y));
    }
    return sum;
}

static double by_definition(const stage *made, size_t index, reference weighting, int channel) {
    enum { SAMPLES = 150 };
    const bench_material *material = made->textured->materials;
    size_t column = index % made->workload->uvs->width, row = index / made->workload->uvs->width;
    double span = weighting == REFERENCE_BOX ? 1 : 3, sum = 0, total = 0;
    for (int j = 0; j < SAMPLES; j++)
        for (int i = 0; i < SAMPLES; i++) {
            double s = span * ((i + 0.5) / SAMPLES - 0.5), t = span * ((j + 0.5) / SAMPLES - 0.5);
            double direction[3];
            if (!direction_at(made, (double)column + 0.5 + s, (double)row + 0.5 + t, direction))
                continue;
            double weight = weighting == REFERENCE_BOX ? 1 : exp(-2 * (s * s + t * t));
            sum += weight * bilinear(material, direction, channel);
            total += weight;
        }
    return encode_linear(255 * sum / total,
                         channel == 3 ? GRAZE_COLOR_LINEAR : material->desc.color);
}

/* Takes the stage. */
static void assert_converged(stage made) {
    enum { PIXELS = 40 };
    const uv_buffer *uvs = made.workload->uvs;
    for (reference weighting = REFERENCE_BOX; weighting <= REFERENCE_GAUSSIAN; weighting++) {
        g_autoptr(truth) exact = truth_new(made.workload, weighting, 1);
        double sum = 0;
        rng random = {1};
        for (int done = 0; done < PIXELS;) {
            size_t index = below(&random, (uint32_t)uv_buffer_pixels(uvs));
            assert_int_equal(!isnan(exact->rgba[index][0]), uvs->objects[index] != NO_OBJECT);
            if (uvs->objects[index] == NO_OBJECT)
                continue;
            int channel = done++ % 4;
            sum +=
                fabs(exact->rgba[index][channel] - by_definition(&made, index, weighting, channel));
        }
        assert_near(sum / PIXELS, 0, 0.05);
    }
    stage_clear(&made);
}

TEST(noise_is_converged_from_magnified_to_minified) {
    for (int i = 0; i < 2; i++) {
        assert_converged(cube_stage(1, SCENES[i], 24, 12, (graze_texture_desc){0}));
        assert_converged(cube_stage(3, SCENES[i], 40, 30, (graze_texture_desc){0}));
        assert_converged(cube_stage(64, SCENES[i], 64, 48, (graze_texture_desc){0}));
    }
}

TEST(srgb_and_floats_are_converged) {
    assert_converged(
        cube_stage(4, "panorama", 32, 16, (graze_texture_desc){.color = GRAZE_COLOR_SRGB}));
    assert_converged(
        cube_stage(8, "ball", 32, 32, (graze_texture_desc){.format = GRAZE_FORMAT_RGBA16F}));
}

TEST(pixels_have_the_direction_of_their_centre_and_its_derivatives) {
    const double step = 1e-6, shift[] = {0.3, 0.2};
    for (int i = 0; i < 2; i++) {
        stage made = cube_stage(1, SCENES[i], 21, 14, (graze_texture_desc){0});
        g_autoptr(uv_buffer) uvs =
            scene_uvs(made.scene, (bench_viewport){21, 14, shift[0], shift[1]}, NULL);
        for (size_t index = 0; index < uv_buffer_pixels(uvs); index++) {
            size_t row = index / uvs->width;
            double x = (double)(index % uvs->width) + 0.5 + shift[0],
                   y = (double)row + 0.5 + shift[1];
            double centre[3], right[3], down[3];
            bool is_covered = direction_at(&made, x, y, centre);
            assert_int_equal(uvs->objects[index] != NO_OBJECT, is_covered);
            direction_at(&made, x + step, y, right);
            direction_at(&made, x, y + step, down);
            graze_coordinates at = coordinates_at(uvs, index);
            const float found[3][3] = {{*at.u, *at.dudx, *at.dudy},
                                       {*at.v, *at.dvdx, *at.dvdy},
                                       {*at.w, *at.dwdx, *at.dwdy}};
            for (int k = 0; k < 3 && is_covered; k++) {
                assert_near(found[k][0], centre[k], 1e-6);
                assert_near(found[k][1], (right[k] - centre[k]) / step, 1e-3);
                assert_near(found[k][2], (down[k] - centre[k]) / step, 1e-3);
            }
        }
        stage_clear(&made);
    }
}

/* After a deliberate change, set CUBE_TRUTH_VERSION to what this prints. */
TEST(every_machine_and_thread_count_gives_the_bits_of_this_version) {
    int usual = omp_get_max_threads();
    for (int threads = 1; threads <= 3; threads += 2) {
        omp_set_num_threads(threads);
        uint64_t hash = 0;
        for (int i = 0; i < 8; i++) {
            stage made = cube_stage(9, SCENES[i % 2], 20, 12, (graze_texture_desc){.color = i / 4});
            g_autoptr(truth) exact = truth_new(made.workload, i / 2 % 2, 1);
            hash = hash_bytes(hash, exact->rgba,
                              uv_buffer_pixels(made.workload->uvs) * sizeof *exact->rgba);
            stage_clear(&made);
        }
        assert_int_equal(hash, CUBE_TRUTH_VERSION);
    }
    omp_set_num_threads(usual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_is_converged_from_magnified_to_minified),
        cmocka_unit_test(srgb_and_floats_are_converged),
        cmocka_unit_test(pixels_have_the_direction_of_their_centre_and_its_derivatives),
        cmocka_unit_test(every_machine_and_thread_count_gives_the_bits_of_this_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
