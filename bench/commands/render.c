/* `bench render`: one frame, as a PNG. */
#include "commands.h"

#include "support/output.h"

#include <stdlib.h>

static void shade_untextured(const workload *load) {
    unsigned full = largest_code(load->canvas->format);
    for (size_t i = 0; i < view_pixels(load->seen); i++)
        for (int c = 0; c < 4 && load->seen->objects[i] != NO_OBJECT && !material_at(load, i); c++)
            set_code(load->canvas, i, c, c == 3 ? full : full / 2);
}

static int render(const flags *given) {
    const char *path = required_out(given, "a PNG file");
    shot taken = shot_of(given, "graze", frame_size(given, DEFAULT_WIDTH, DEFAULT_HEIGHT));
    workload *load = workload_new(taken.shown, taken.port, &taken.lens);
    require_coverage(load);
    paint(&taken.how, load);
    shade_untextured(load);
    png_write(stage_file(NULL, path), load->canvas);
    commit_files();
    workload_free(load);
    shot_clear(&taken);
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
