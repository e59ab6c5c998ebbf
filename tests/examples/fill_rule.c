/* The example rasterizer covers each pixel of a mesh exactly once. Its picture cannot show that. */
#include "../../examples/rasterizer/raster.h"
#include "../library/fixtures.h"

/* Odd, so that the last quads hang over the edges. */
enum { WIDTH = 31, HEIGHT = 23, CELLS = 6, CELL_SIDE = 8 };

static void leave_black(const void *uniforms, quad_batch *pixels) {
    (void)uniforms;
    memset(pixels->rgb, 0, sizeof pixels->rgb);
}

static void count_covered(vertex a, vertex b, vertex c, int *counts) {
    target_pixel pixels[WIDTH * HEIGHT] = {0};
    draw_triangle(&(framebuffer){WIDTH, HEIGHT, pixels}, (vertex[]){a, b, c}, leave_black, NULL);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        counts[i] += pixels[i].nearness > 0;
}

/* On a pixel's centre, so that many more centres lie exactly on edges. */
static vertex jittered(rng *random, int column, int row) {
    float x = (float)((column - 1) * CELL_SIDE + (int)below(random, 3)) + 0.5f;
    float y = (float)((row - 1) * CELL_SIDE + (int)below(random, 3)) + 0.5f;
    float w = between(random, 1, 4);
    return (vertex){.x = (2 * x / WIDTH - 1) * w, .y = (1 - 2 * y / HEIGHT) * w, .w = w};
}

TEST(a_clipped_mesh_of_both_faces_has_no_crack_and_no_overlap) {
    rng random = {1};
    for (int round = 0; round < 50; round++) {
        vertex grid[CELLS + 1][CELLS + 1];
        for (int row = 0; row <= CELLS; row++)
            for (int column = 0; column <= CELLS; column++)
                grid[row][column] = jittered(&random, column, row);
        int counts[WIDTH * HEIGHT] = {0};
        for (int y = 0; y < CELLS; y++)
            for (int x = 0; x < CELLS; x++) {
                count_covered(grid[y][x], grid[y][x + 1], grid[y + 1][x], counts);
                count_covered(grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1], counts);
            }
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_int_equal(counts[i], 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clipped_mesh_of_both_faces_has_no_crack_and_no_overlap)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
