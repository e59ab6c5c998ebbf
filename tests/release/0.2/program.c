/* A program written against 0.2, which calls every function that that release added. */
#include <graze/graze.h>

#include <assert.h>

static void run_in_turn(void *context, graze_task *task, void *job, uint32_t count) {
    ++*(int *)context;
    for (uint32_t index = 0; index < count; index++)
        task(job, index);
}

static bool premultiplies_on_a_pool(void) {
    static uint8_t texels[64][64][4];
    texels[63][63][0] = 200;
    texels[63][63][3] = 51;
    int runs = 0;
    const graze_thread_pool pool = {.run = run_in_turn, .context = &runs};
    const graze_execution execution = {.threads = 2, .cache_bytes = 256, .pool = &pool};
    graze_status status =
        graze_premultiply(&(graze_texture_desc){.width = 64, .height = 64},
                          (graze_const_pixels){texels, 0}, (graze_pixels){texels, 0}, &execution);
    return !status && texels[63][63][0] == 40 && runs > 0;
}

static bool updates_and_shades(void) {
    const float texels[] = {0, 0}, bright = 8;
    const graze_texture_desc desc = {.width = 2, .height = 1, .format = GRAZE_FORMAT_R32F};
    const graze_sampler sampler = {.method = GRAZE_METHOD_TRILINEAR,
                                   .address_u = GRAZE_ADDRESS_CLAMP};
    graze_texture *texture;
    graze_prepared prepared;
    if (graze_texture_create(&desc, (graze_const_pixels){texels, 0}, NULL, &texture) ||
        graze_prepare(texture, &sampler, GRAZE_OUTPUT_PLANAR, NULL, &prepared) ||
        graze_texture_update(texture, &(graze_rect){1, 0, 1, 1}, (graze_const_pixels){&bright, 0},
                             NULL))
        return false;
    const float u[] = {0.25f, 0.5f, 0.25f, 0.5f}, v[4] = {0};
    float pixel[4], quad[4][4], run[4][2];
    graze_sample_pixel(&prepared, 5, 0, 0, 0, 0, 0, 0, pixel);
    graze_sample_quad(&prepared, u, v, NULL, quad);
    graze_sample_run(&prepared, &(graze_coordinates){.u = u, .v = v}, 2, run);
    graze_texture_destroy(texture);
    return pixel[0] == 8 && quad[0][0] == 0 && quad[0][3] == 4 && run[0][1] == 4 && run[3][1] == 1;
}

int main(void) {
    static_assert(GRAZE_BACKEND_PORTABLE == GRAZE_BACKEND_NEON + 1, "back ends can be counted");
    return !(graze_has_openmp() && premultiplies_on_a_pool() && updates_and_shades());
}
