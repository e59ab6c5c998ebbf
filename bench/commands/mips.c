/* `bench mips`: mip chains, exported. */
#include "mips.h"
#include "results/output.h"
#include "results/staging.h"
#include "run/topology.h"
#include "settings.h"
#include "support/workers.h"
#include "texture/texture_folder.h"

#include <stdlib.h>

/* Past any last level, which is how to ask for that. */
enum { MOST_LEVELS = 999 };

typedef struct batch {
    const GPtrArray *jobs;
    const export_settings *settings;
} batch;

static void export_one_of(size_t index, const void *data) {
    const batch *all = data;
    /* The parent's folders are not this worker's to remove. */
    finish_staging();
    export_chain(all->jobs->pdata[index], all->settings);
}

static void export_many(char **specs, const char *out, const export_settings *settings,
                        uint32_t cores) {
    if (!g_file_test(out, G_FILE_TEST_IS_DIR) &&
        has_suffix(out, "ktx2|dds|png|" UNWRITTEN_TEXTURES "|" UNWRITTEN_PICTURES))
        fail("--out: '%s' names one file; for many textures, give a folder, and --as=ktx2, "
             "--as=dds or --as=png",
             out);
    require_writable_folder(out);
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) plan = plan_exports(specs, out, settings->kind, images);
    g_autofree const char **names = g_new(const char *, plan->len);
    for (guint i = 0; i < plan->len; i++) {
        const export_job *job = plan->pdata[i];
        names[i] = job->spec;
        /* A worker that fails removes the folders that it made, which another may be about to use.
         */
        g_autofree char *folder = g_path_get_dirname(job->out);
        try_making_folders(folder);
    }
    job_list jobs = {plan->len, names, export_one_of, &(batch){plan, settings}};
    size_t failed = run_jobs(&jobs, cores);
    if (failed)
        fail("%zu of %zu textures failed, and %zu %s written", failed, jobs.count,
             jobs.count - failed, jobs.count - failed == 1 ? "was" : "were");
}

static void export_one(const flags *given, const char *out, const export_settings *settings) {
    bool is_folder = settings->kind == EXPORT_LEVELS;
    if (is_folder && !g_file_test(out, G_FILE_TEST_IS_DIR) && has_suffix(out, UNWRITTEN_TEXTURES))
        fail("--out: '%s' is in no format that is written; give a folder, or a .ktx2 or .dds file",
             out);
    export_job job = {.spec = given->operands[0], .out = out, .is_cube = given->cube};
    if (given->cube || given->array) {
        job.spec = given->cube ? "the cube map" : "the array";
        job.layers = given->operands;
    }
    export_chain(&job, settings);
}

static void read_first_level(const char *text, export_settings *settings) {
    if (!g_regex_match_simple("^([-+]?\\d[\\d.]*)?$", text, G_REGEX_RAW, 0))
        settings->advice = read_advice(text);
    else
        settings->first_level = parse_count("--first-level", text, 0, MOST_LEVELS);
}

static int export_mips(const flags *given) {
    const char *out = required_out(given, "a folder, or a .ktx2 or .dds file");
    export_kind named = has_suffix(out, "ktx2")  ? EXPORT_KTX2
                        : has_suffix(out, "dds") ? EXPORT_DDS
                                                 : EXPORT_LEVELS;
    const mip_kernel *kernel = last_kernel(given);
    if (kernel->is_file)
        fail("--kernel=file builds nothing; it is for a run, for render and for measure");
    const pyramid_kind *kind = &PYRAMIDS[last_pyramid(given)];
    if (!kind->fits_files)
        fail("--pyramid=%s cannot be exported, as no file format holds a %s; the library builds "
             "one from level 0",
             kind->name, kind->noun);
    if (given->cube && given->array)
        fail("--cube cannot go with --array, as cube map arrays are not supported");
    export_settings settings = {
        .request = with_kernel(request_but_kernel(given, GRAZE_WRAP_CLAMP), kernel),
        .has_wrap = given->wrap,
        .most_levels =
            given->levels ? parse_count("--levels", given->levels, 1, MOST_LEVELS) : MOST_LEVELS,
        .kind = given->as ? (export_kind)parse_choice("--as", given->as, EXPORT_NAMES) : named,
        /* With --as, a pattern that matches one file gives what it would with more. */
        .is_of_many = !given->cube && !given->array &&
                      (given->operands[1] || is_texture_folder(given->operands[0]) ||
                       is_model_file(given->operands[0]) || (given->as && named == EXPORT_LEVELS))};
    settings.asks_for_png = given->as && settings.kind == EXPORT_LEVELS;
    if (!settings.is_of_many && settings.kind != named)
        fail("--as=%s and --out=%s disagree%s", given->as, out,
             given->cube || given->array ? "; there is one texture, which --out names" : "");
    if (given->first_level)
        read_first_level(given->first_level, &settings);
    /* This also sizes OpenMP's default team. */
    uint32_t cores = get_topology()->threads;
    if (settings.is_of_many)
        export_many(given->operands, out, &settings, cores);
    else
        export_one(given, out, &settings);
    g_clear_pointer(&settings.advice, g_array_unref);
    return EXIT_SUCCESS;
}

const command MIPS = {
    .name = "mips",
    .operands = "IMAGE|FOLDER|MODEL...",
    .operand_count = 1,
    .takes_more_operands = true,
    .flag_names = TEXTURE_FLAGS "first-level levels as cube array out ",
    .summary =
        "Builds the mip chain of a file or a built-in texture, and writes it as level-0.png,\n"
        "level-1.png, ... in a folder (.exr for floats), or as one .ktx2 or .dds file.\n"
        "Many textures, folders of them, or a model's images go into the folder --out under\n"
        "their own paths and names; a bad one is listed, and the rest are written. Each is\n"
        "taken for colours, normals or data, and its line says why. --wrap defaults to clamp.\n"
        "--cube and --array join the inputs, in the order given, into one texture.",
    .examples =
        "  bench mips textures --as=ktx2 --out=built\n"
        "  bench mips town.glb --first-level=measured --as=ktx2 --out=built\n"
        "  bench mips leaves.tga --alpha=weighted,coverage:0.5 --out=leaves\n"
        "  bench mips bumps.png --format=rg8 --kernel=kaiser --wrap=repeat --out=bumps.dds\n"
        "  bench mips sky.hdr --format=rgba16f --wrap=repeat,clamp --out=sky.ktx2\n"
        "  bench mips px.png nx.png py.png ny.png pz.png nz.png --cube --out=sky.ktx2\n"
        "  bench mips grass.png rock.png snow.png --array --out=ground.dds\n",
    .run = export_mips};
