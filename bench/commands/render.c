/* `bench render`: one frame, as a PNG. */
#include "render_setup.h"
#include "results/output.h"
#include "run/trial.h"
#include "settings.h"

#include <stdlib.h>

static void shade_untextured(const bench_workload *workload) {
    unsigned full = largest_code(workload->canvas->format);
    for (size_t i = 0; i < uv_buffer_pixels(workload->uvs); i++)
        for (int c = 0;
             c < 4 && workload->uvs->objects[i] != NO_OBJECT && !material_at(workload, i); c++)
            set_code(workload->canvas, i, c, c == 3 ? full : full / 2);
}

static int render(const flags *given) {
    const char *path = required_out(given, "a PNG file");
    if (has_suffix(path, "ktx2|dds|" UNWRITTEN_TEXTURES "|" UNWRITTEN_PICTURES))
        fail("--out: '%s' would hold a PNG, which is all that render writes; end it in .png", path);
    render_setup setup =
        render_setup_of(given, "graze", frame_size(given, DEFAULT_WIDTH, DEFAULT_HEIGHT));
    check_named_file(path);
    bench_workload *workload = workload_new(setup.textured, setup.viewport, &setup.camera);
    require_covered_pixel(workload);
    render_once(&setup.config, workload);
    shade_untextured(workload);
    png_write(stage_named_file(path), workload->canvas);
    commit_files(NULL);
    workload_free(workload);
    render_setup_clear(&setup);
    return EXIT_SUCCESS;
}

const command RENDER = {
    .name = "render",
    .flag_names = VIEW_FLAGS TEXTURE_FLAGS "method n isa threads uv plugin out ",
    .summary = "Draws one frame to a PNG: by default brick on the floor, at 480x270, with graze.\n"
               "Uncovered pixels are transparent black, and surfaces with no texture are grey.",
    .examples =
        "  bench render --texture=checker --scene=floor-rolled --method=vulkan --n=8 --out=v.png\n"
        "  bench render --scene=model.gltf --size=1280x720 --color=srgb --out=model.png\n"
        "  bench render --plugin=llvmpipe --out=llvmpipe.png\n",
    .run = render};
