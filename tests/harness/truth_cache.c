/* What truth's cache is keyed by, and that a hit is a miss's bits. tests/cli/test_truth.py has what
 * a user can do to its folder. */
#include "stage.h"

#include "../library/fixtures.h"

#include <glib/gstdio.h>

static char *folder;

/* How many there were. */
static size_t visit_files(int (*action)(const char *path)) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    size_t count = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing)); count++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (action)
            action(path);
    }
    return count;
}

static stage usual_stage(graze_texture_desc settings) {
    texture_source *texture = random_texture(16, 8, GRAZE_FORMAT_RGBA8, 1);
    uv_buffer *uvs = random_footprints(texture, 50, 4, 2);
    uvs->objects[3] = NO_OBJECT;
    uvs->at[AT_DUDX][4] = NAN;
    return stage_of_uvs(texture, uvs, settings);
}

/* Takes the stage. Whether the cache had to store it; either way, it must give truth's own bits. */
static bool is_new(stage made, reference weighting) {
    size_t before = visit_files(NULL);
    g_autoptr(truth) computed = truth_new(made.workload, weighting, 1);
    for (int turn = 0; turn < 2; turn++) {
        g_autoptr(truth) cached = truth_cached(made.workload, weighting);
        assert_true(are_same_bits(cached, computed, made.workload->uvs));
    }
    assert_int_equal(computed->left_out, 1);
    stage_clear(&made);
    return visit_files(NULL) > before;
}

TEST(the_key_holds_all_that_truth_depends_on) {
    const graze_texture_desc changes[] = {{0},
                                          {.color = GRAZE_COLOR_SRGB},
                                          {.format = GRAZE_FORMAT_RGBA16},
                                          {.wrap_u = GRAZE_WRAP_BORDER},
                                          {.wrap_v = GRAZE_WRAP_BORDER},
                                          {.wrap_v = GRAZE_WRAP_BORDER, .border = {[3] = 1}}};
    visit_files(g_unlink);
    for (size_t i = 0; i < 2 * COUNT_OF(changes); i++)
        assert_true(is_new(usual_stage(changes[i / 2]), i % 2));
    for (int k = 0; k < AT_COUNT; k++) {
        stage made = usual_stage(changes[0]);
        made.workload->uvs->at[k][49] += 0.01f;
        assert_true(is_new(made, REFERENCE_BOX));
    }
    stage repainted = usual_stage(changes[0]);
    repainted.texture->file->levels[0]->pixels[16 * 8 * 4 - 1]++;
    assert_true(is_new(repainted, REFERENCE_BOX));
    stage reshaped = usual_stage(changes[0]);
    reshaped.texture->file->levels[0]->width = reshaped.textured->materials[0].desc.width = 8;
    reshaped.texture->file->levels[0]->height = reshaped.textured->materials[0].desc.height = 16;
    assert_true(is_new(reshaped, REFERENCE_BOX));
    stage uncovered = usual_stage(changes[0]);
    uncovered.scene->dump->objects[9] = NO_OBJECT;
    workload_free(uncovered.workload);
    uncovered.workload = workload_new(uncovered.textured, (bench_viewport){0}, NULL);
    assert_true(is_new(uncovered, REFERENCE_BOX));
}

TEST(the_key_holds_nothing_else) {
    const graze_texture_desc changes[] = {{.kernel = GRAZE_KERNEL_LANCZOS},
                                          {.rounding = GRAZE_ROUNDING_FLOOR},
                                          {.alpha = GRAZE_ALPHA_WEIGHTED},
                                          {.border = {9}}};
    visit_files(g_unlink);
    assert_true(is_new(usual_stage((graze_texture_desc){0}), REFERENCE_BOX));
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_false(is_new(usual_stage(changes[i]), REFERENCE_BOX));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_key_holds_all_that_truth_depends_on),
        cmocka_unit_test(the_key_holds_nothing_else),
    };
    g_autofree char *home = g_dir_make_tmp("graze-XXXXXX", NULL);
    if (!home)
        return 1;
    g_setenv("XDG_CACHE_HOME", home, true);
    g_unsetenv("GRAZE_CACHE_MB");
    folder = g_build_filename(home, "graze", NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    visit_files(g_unlink);
    g_rmdir(folder);
    g_rmdir(home);
    return failures;
}
