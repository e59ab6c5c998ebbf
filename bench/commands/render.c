/* `bench render`: one frame, as a picture or as floats. */
#include "image/codecs/writers.h"
#include "image/conversion.h"
#include "render_setup.h"
#include "results/output.h"
#include "run/topology.h"
#include "run/trial.h"
#include "settings.h"
#include "workload/compositing.h"
#include "workload/settling.h"

#include <stdlib.h>

static void note_unused_by_truth(const flags *given, const graze_texture_desc *desc) {
    const struct {
        const char *name;
        bool is_given;
    } unused[] = {{"n", given->n},
                  {"lod-bias", given->lod_bias},
                  {"isa", given->isa},
                  {"uv", given->uv},
                  {"layout", given->layouts},
                  {"pyramid", given->pyramids},
                  {"plugin", given->plugins},
                  {"kernel", given->kernels},
                  {"rounding", given->rounding},
                  {"alpha", given->alpha && !is_premultiplying(desc->alpha)}};
    for (size_t i = 0; i < G_N_ELEMENTS(unused); i++)
        if (unused[i].is_given)
            warn("truth takes no filter and no level but the finest, so --%s is ignored",
                 unused[i].name);
}

typedef struct shading {
    run_config config; /* with no contender for truth */
    reference weighting;
    size_t left_out, covered;
} shading;

/* Truth is in the canvas's own depth, as a filter's frame is. */
static void shade(bench_workload *workload, bool is_packed, void *data) {
    shading *how = data;
    how->covered += workload->covered;
    if (how->config.contender) {
        render_shaded(workload, is_packed, &how->config);
        return;
    }
    place_threads(how->config.threads);
    g_autoptr(truth) exact = truth_cached(workload, how->weighting);
    clear_progress();
    draw_truth(exact, workload->canvas);
    how->left_out += exact->left_out;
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
        exr_write(stage_named_file(path), frame, NULL);
    } else if (has_suffix(path, FLOAT_FILES)) {
        g_autoptr(pyramid) lone = pyramid_new(frame, desc, GRAZE_PYRAMID_NONE);
        export_labels labels = {.texels.alpha = is_premultiplying(desc->alpha) ? PREMULTIPLIED_ALPHA
                                                                               : STRAIGHT_ALPHA};
        (has_suffix(path, "dds") ? dds_write : ktx2_write)(stage_named_file(path), lone, &labels);
    } else {
        size_t clipped;
        g_autoptr(image) shown = viewable_image(frame, desc->color, &clipped);
        png_write(stage_named_file(path), shown, NULL);
        if (clipped)
            warn("%s: a PNG holds only 0 to 1, which clips %zu value%s; end --out in .exr to keep "
                 "them",
                 path, clipped, clipped == 1 ? "" : "s");
    }
}

static int render(const flags *given) {
    const char *path = required_out(given, "a PNG file");
    render_setup setup =
        render_setup_of(given, FOR_RENDERING, frame_size(given, DEFAULT_WIDTH, DEFAULT_HEIGHT));
    textured_scene *textured = dress_for_rendering(&setup, given);
    const graze_texture_desc *desc = &textured->materials[0].desc;
    check_suffix(path, desc->format);
    if (!setup.config.contender)
        note_unused_by_truth(given, desc);
    else if (given->references)
        warn("only --method=truth has a reference, so --reference is ignored");
    check_named_file(path);
    shading how = {.config = setup.config,
                   .weighting = setup.config.contender ? REFERENCE_BOX : last_reference(given)};
    g_autoptr(image) frame =
        draw_scene(&(scene_shader){textured, shade, &how}, setup.viewport, &setup.camera);
    if (how.left_out)
        warn("truth did not converge for %zu of %zu pixels, which are left transparent black",
             how.left_out, how.covered);
    if (is_float(desc->format))
        write_floats(path, frame, desc);
    else
        png_write(stage_named_file(path), frame, NULL);
    commit_files(NULL);
    g_autofree char *choice = explain_color(setup.scene, setup.texture, &setup.request);
    if (choice)
        puts(choice);
    textured_scene_free(textured);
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
        "  bench render --method=graze-smooth --pyramid=dense --out=dense.png\n"
        "  bench render --scene=model.gltf --size=1280x720 --out=model.png\n"
        "  bench render --scene=model.glb --camera=0 --map=normal --out=normals.png\n"
        "  bench render --texture=sky.hdr --out=sky.exr\n"
        "  bench render --texture=skybox.ktx2 --scene=ball --out=ball.png\n"
        "  bench render --texture=rock.dds --kernel=file --out=as-shipped.png\n"
        "  bench render --plugin=llvmpipe --out=llvmpipe.png\n",
    .run = render};
