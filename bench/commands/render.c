/* `bench render`: one frame, as a picture or as floats. */
#include "image/exr_write.h"
#include "image/viewing.h"
#include "render_setup.h"
#include "results/output.h"
#include "run/topology.h"
#include "run/trial.h"
#include "settings.h"

#include <math.h>
#include <stdlib.h>

static void shade_untextured(const bench_workload *workload) {
    graze_format format = workload->canvas->format;
    /* Floats hold linear light, in which this looks the same. */
    double grey =
        is_float(format) ? 0.212 : floor(largest_code(format) / 2.0) / largest_code(format);
    for (size_t i = 0; i < uv_buffer_pixels(workload->uvs); i++)
        for (int c = 0;
             c < 4 && workload->uvs->objects[i] != NO_OBJECT && !material_at(workload, i); c++)
            set_unit(workload->canvas, i, c, c == 3 ? 1 : grey);
}

static void note_unused_by_truth(const flags *given, const graze_texture_desc *desc) {
    const struct {
        const char *name;
        bool is_given;
    } unused[] = {{"n", given->n},
                  {"lod-bias", given->lod_bias},
                  {"isa", given->isa},
                  {"uv", given->uv},
                  {"layout", given->layouts},
                  {"plugin", given->plugins},
                  {"kernel", given->kernels},
                  {"rounding", given->rounding},
                  {"alpha", given->alpha && !is_premultiplying(desc->alpha)}};
    for (size_t i = 0; i < G_N_ELEMENTS(unused); i++)
        if (unused[i].is_given)
            warn("truth takes no filter and no level but the finest, so --%s is ignored",
                 unused[i].name);
}

/* In the canvas's own depth, as a filter's frame is. */
static void render_truth(const bench_workload *workload, reference weighting, uint32_t threads) {
    place_threads(threads);
    g_autoptr(truth) exact = truth_cached(workload, weighting);
    clear_progress();
    draw_truth(exact, workload->canvas);
    if (exact->left_out)
        warn("truth did not converge for %zu of %zu pixels, which are left transparent black",
             exact->left_out, workload->covered);
}

#define FLOAT_FILES "exr|ktx2|dds"

static void check_suffix(const char *path, graze_format format) {
    if (has_suffix(path, FLOAT_FILES) && !is_float(format))
        fail("--out: '%s' is for floats, and a frame in %s is written as a PNG; end it in .png, or "
             "give --format=rgba32f",
             path, FORMAT_NAMES[format]);
    if (!has_suffix(path, FLOAT_FILES) &&
        has_suffix(path, UNWRITTEN_TEXTURES "|" UNWRITTEN_PICTURES))
        fail("--out: '%s' would hold a PNG; end it in .png for a PNG, or for floats in .exr, .ktx2 "
             "or .dds",
             path);
}

static void write_floats(const char *path, const image *frame, const graze_texture_desc *desc) {
    if (has_suffix(path, "exr")) {
        exr_write(stage_named_file(path), frame);
    } else if (has_suffix(path, FLOAT_FILES)) {
        g_autoptr(pyramid) lone = pyramid_new(frame, desc, GRAZE_PYRAMID_NONE);
        (has_suffix(path, "dds") ? dds_write : ktx2_write)(stage_named_file(path), lone);
    } else {
        size_t clipped;
        g_autoptr(image) shown = viewable_image(frame, desc->color, &clipped);
        png_write(stage_named_file(path), shown);
        if (clipped)
            warn("%s: a PNG holds only 0 to 1, which clips %zu value%s; end --out in .exr to keep "
                 "them",
                 path, clipped, clipped == 1 ? "" : "s");
    }
}

static int render(const flags *given) {
    const char *path = required_out(given, "a PNG file");
    render_setup setup =
        render_setup_of(given, "graze", true, frame_size(given, DEFAULT_WIDTH, DEFAULT_HEIGHT));
    const graze_texture_desc *desc = &setup.textured->materials[0].desc;
    check_suffix(path, desc->format);
    if (!setup.config.contender)
        note_unused_by_truth(given, desc);
    else if (given->references)
        warn("only --method=truth has a reference, so --reference is ignored");
    check_named_file(path);
    bench_workload *workload = workload_new(setup.textured, setup.viewport, &setup.camera);
    require_covered_pixel(workload);
    if (setup.config.contender)
        render_once(&setup.config, workload);
    else
        render_truth(workload, last_reference(given), setup.config.threads);
    shade_untextured(workload);
    if (is_float(desc->format))
        write_floats(path, workload->canvas, desc);
    else
        png_write(stage_named_file(path), workload->canvas);
    commit_files(NULL);
    workload_free(workload);
    render_setup_clear(&setup);
    return EXIT_SUCCESS;
}

const command RENDER = {
    .name = "render",
    .flag_names = VIEW_FLAGS TEXTURE_FLAGS "method reference n isa threads uv layout plugin out ",
    .summary =
        "Draws one frame to a PNG: by default brick on the floor, at 480x270, with graze.\n"
        "Uncovered pixels are transparent black, and surfaces with no texture are grey.\n"
        "--method=truth draws what error is measured against. Floats become\n"
        "an sRGB picture, unless --out ends in .exr, .ktx2 or .dds, which keep their values.",
    .examples =
        "  bench render --texture=checker --scene=floor-rolled --method=vulkan --n=8 --out=v.png\n"
        "  bench render --texture=checker --method=truth --reference=gaussian --out=truth.png\n"
        "  bench render --scene=model.gltf --size=1280x720 --color=srgb --out=model.png\n"
        "  bench render --texture=sky.hdr --out=sky.exr\n"
        "  bench render --texture=rock.dds --kernel=file --out=as-shipped.png\n"
        "  bench render --plugin=llvmpipe --out=llvmpipe.png\n",
    .run = render};
