/* `bench measure`: the levels that a scene uses, and what can be dropped. */
#include "measure/level_report.h"
#include "measure/path_gaps.h"
#include "render_setup.h"
#include "run/run_json.h"
#include "scene/camera_path.h"
#include "settings.h"

#include <stdlib.h>

static count_way choose_way(const flags *given, const bench_contender *contender) {
    static const char *const WAYS[] = {"derivatives", "calibration", "occlusion", NULL};
    bool has_method = has_trait(contender, HAS_METHOD);
    graze_pyramid given_kind = contender->entry.pyramid;
    if (!PYRAMIDS[given_kind].fits_files || has_trait(contender, IS_YARDSTICK) ||
        (!has_method && given_kind != GRAZE_PYRAMID_MIP))
        fail("'%s' cannot be measured: it is not a filter that is given a mip chain",
             contender->entry.name);
    count_way way = given->count ? (count_way)parse_choice("--count", given->count, WAYS)
                    : has_method ? COUNT_DERIVATIVES
                                 : COUNT_CALIBRATION;
    if (way == COUNT_DERIVATIVES && !has_method)
        fail("--count=derivatives knows only the library's filters; a plug-in needs calibration");
    if (way == COUNT_OCCLUSION && !(contender->entry.draw && contender->entry.count_fragments))
        fail("--count=occlusion needs a plug-in with occlusion queries, such as --plugin=llvmpipe");
    return way;
}

static uint32_t path_setting(const flags *given, const char *flag, const char *text, uint32_t low,
                             uint32_t fallback) {
    if (text && !given->path)
        fail("%s needs --path", flag);
    return text ? parse_count(flag, text, low, MAX_PATH_FRAMES) : fallback;
}

static int measure(const flags *given) {
    const char *out = given->out ? given->out : "results/measure";
    measure_settings settings = {
        .threshold = 0.15,
        .drops_unseen = given->drop_unseen,
        .viewport = frame_size(given, 1920, 1080),
        .frame_count = path_setting(given, "--frames", given->frames, 2, given->path ? 120 : 1),
        .budget = path_setting(given, "--budget", given->budget, 1, 1),
        .latency = path_setting(given, "--latency", given->latency, 0, 3),
        .hysteresis = path_setting(given, "--hysteresis", given->hysteresis, 0, 30)};
    if (given->threshold)
        parse_numbers("--threshold", given->threshold, &settings.threshold, 1, 1);
    if (settings.threshold < 0 || settings.threshold > 1)
        fail("--threshold is a share from 0 to 1, such as 0.15");
    render_setup setup = render_setup_of(given, FOR_MEASURING, settings.viewport);
    if (given->path && !setup.scene->model)
        fail("--path moves a camera, which only a mesh has");
    g_autofree bench_camera *path =
        given->path ? camera_path(given->path, &setup.camera, given->frames, &settings.frame_count)
                    : NULL;
    if (path && !g_str_equal(given->path, "orbit"))
        note_path_gaps(setup.scene, path, settings.frame_count);
    settings.config = setup.config;
    settings.way = choose_way(given, setup.config.contender);
    settings.path = path ? path : &setup.camera;
    inventory *contents =
        inventory_new(setup.scene, setup.texture, &setup.request, setup.has_file_levels, &settings);
    for (size_t i = 0; i < contents->texture_count; i++)
        require_no_obstacle(&setup, &contents->textures[i].material.desc);
    output_folder *folder = output_folder_new(out, RESULT_MEASUREMENT, 0);
    level_report *report = level_report_new(contents);
    g_autofree char *description =
        describe_run(&(run_facts){.command = "measure", .arguments = given->arguments});
    write_level_report(report, description, folder);
    output_folder_free(folder);
    printf("Results: %s\n\n", out);
    print_level_report(report);
    level_report_free(report);
    inventory_free(contents);
    render_setup_clear(&setup);
    return EXIT_SUCCESS;
}

const command MEASURE = {
    .name = "measure",
    .flag_names = VIEW_FLAGS TEXTURE_FLAGS
    "method n isa threads plugin threshold drop-unseen count path frames budget latency hysteresis "
    "out ",
    .summary =
        "Finds which mip levels a scene uses, in every map of its materials, which can be\n"
        "dropped, and at what error. The frame is 1920x1080, and --out results/measure. The\n"
        "default method, ellipse, keeps what any driver may read at 16x anisotropy.",
    .examples = "  bench measure --scene=model.gltf --out=model-levels\n"
                "  bench measure --scene=model.glb --camera=0 --threshold=0\n"
                "  bench measure --scene=terrain --path=orbit --size=960x540 --method=graze\n"
                "  bench measure --scene=terrain --plugin=llvmpipe --n=1 --count=occlusion\n",
    .run = measure};
