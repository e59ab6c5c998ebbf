/* Every flag's name and help. */
#include "flags.h"

#include "contenders/builtin.h"
#include "measure/ellipse.h"
#include "texture/textures.h"
#include "workload/scene.h"

#include <stdlib.h>

/* Read as file names, so that their bytes arrive unchanged in any locale. */
#define TEXT(name, field, form, help)                                                              \
    { name, 0, 0, G_OPTION_ARG_FILENAME, &given->field, help, form }
#define TEXTS(name, field, form, help)                                                             \
    { name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given->field, help, form }
#define SWITCH(name, field, help)                                                                  \
    { name, 0, 0, G_OPTION_ARG_NONE, &given->field, help, NULL }

void note_repeated_flag(const char *name, const char *earlier, const char *later) {
    if (!g_str_equal(earlier, later))
        warn("--%s=%s is ignored, as --%s=%s follows it", name, earlier, name, later);
}

static void keep_last_value(const GOptionEntry *entry, char **values) {
    char **field = entry->arg_data;
    for (char **value = values; value && *value; value++) {
        if (*field)
            note_repeated_flag(entry->long_name, *field, *value);
        g_free(*field);
        *field = *value;
    }
    g_free(values);
}

static GArray *entries_of(const command *chosen, flags *given) {
    const GOptionEntry all[] = {
        TEXTS("filter", patterns, "REGEX", "Only cases with a match anywhere in their name"),
        SWITCH("list", list, "Print the cases' names, and run nothing"),
        SWITCH("quick", quick, "One texture and scene, briefly timed"),
        SWITCH("full", full, "Every back end, size, texture, scene and variant"),
        SWITCH("gate", gate, "The regression gate's cases"),
        TEXTS("texture", textures, "T",
              "An image, a DDS or KTX2, a folder of them, or a built-in with an optional size: "
              "noise:1920x1080"),
        TEXTS("scene", scenes, "S", "A built-in, a mesh, a .npy dump, or plane:a,b,c,d,e,f,g,h,i"),
        TEXT("size", size, "WxH", "The frame, up to 16384 a side"),
        TEXT("method", method, "M", "The filter, or the plug-in's entry"),
        TEXT("n", n, "N", "The filter's N, from 1 to 16 (16)"),
        TEXT("lod-bias", lod_bias, "B",
             "Levels added to a filter's own, from -16 to 16; below 0 sharpens (0)"),
        TEXT("isa", isa, "LIST", "Back ends, best or all"),
        TEXT("threads", threads, "LIST", "Thread counts, or all"),
        TEXT("batch", batch, "LIST",
             "Pixels a call, in place of whole frames; whole quads with --uv=quads"),
        TEXT("uv", uv, "SOURCE",
             "Where footprints come from: arrays, plane, differences or quads (arrays)"),
        TEXTS("reference", references, "R", "Truth's pixel filter: box or gaussian (box)"),
        TEXTS("plugin", plugins, "NAME|FILE",
              "llvmpipe, swiftshader, gpu, oiio, libyuv, or your own .so"),
        SWITCH("only-plugins", only_plugins, "Leave out what is built in"),
        SWITCH("no-quality", no_quality, "Skip truth, and the columns that need it"),
        SWITCH("no-timing", no_timing, "Check and judge, but time nothing"),
        SWITCH("no-sweep", no_sweep, "Skip the sweep of error against rotation"),
        TEXT("wrap", wrap, "W",
             "repeat, clamp, mirror, border or border:R,G,B,A; or U,V, with one for each axis (a "
             "model's own, or repeat)"),
        TEXT("color", color, "C",
             "linear filters values as stored, srgb decodes them first, normal keeps unit vectors, "
             "and named is what a DDS or KTX2 names, or else linear (what each texture seems to "
             "be)"),
        TEXT("format", format, "F", "One of the formats below (the texture's own)"),
        TEXTS("layout", layouts, "L",
              "compact, or fast, which also keeps 8-bit sRGB decoded (compact)"),
        TEXTS("pyramid", pyramids, "P",
              "What the graze filters read: mip, or dense, for less error in more memory (mip)"),
        TEXTS("kernel", kernels, "K",
              "The mip kernel: one of those below, or weights:A,B,... (box)"),
        TEXT("rounding", rounding, "R", "nearest or floor (nearest)"),
        TEXT("alpha", alpha, "A",
             "independent, weighted, premultiply or coverage:CUTOFF, or two at once: "
             "weighted,coverage:0.5 (independent; for a chain that ships, what suits it)"),
        TEXT("first-level", first_level, "K|FILE",
             "Leave out the levels finer than K, or than measure's residency.csv advises (0)"),
        TEXT("levels", levels, "N", "Write no more than N levels (all)"),
        TEXT("as", as, "KIND",
             "What each texture becomes in the folder --out: ktx2, dds, or png for a folder of "
             "levels (png)"),
        SWITCH("cube", cube, "Make one cube map of six images: +X -X +Y -Y +Z -Z"),
        SWITCH("array", array, "Make one array, with a layer for each image"),
        TEXT("map", map, "ROLE",
             "Which of a model's maps is shown: normal, occlusion and so on (base-color)"),
        TEXT("camera", camera, "NAME|INDEX", "One of the model's own cameras"),
        TEXT("eye", eye, "X,Y,Z", "Where a mesh's camera stands (the model is framed)"),
        TEXT("look-at", look_at, "X,Y,Z", "What it looks at"),
        TEXT("up", up, "X,Y,Z", "Its up vector (0,1,0)"),
        TEXT("fov", fov, "DEGREES", "Its vertical field of view (50)"),
        TEXT("threshold", threshold, "SHARE",
             "Keep levels that this share of an object uses, 0 to 1 (0.15)"),
        SWITCH("drop-unseen", drop_unseen, "A texture that no view saw keeps only its last level"),
        TEXT("count", count, "WAY",
             "derivatives, calibration or occlusion (the first that applies)"),
        TEXT("path", path, "PATH",
             "orbit, approach, or a file with an eye and a target on each line"),
        TEXT("frames", frames, "N", "Frames along the path (120)"),
        TEXT("budget", budget, "N", "Objects that the scheduler may measure a frame (1)"),
        TEXT("latency", latency, "FRAMES", "How late its answers arrive (3)"),
        TEXT("hysteresis", hysteresis, "FRAMES",
             "How long the priority policy waits to drop levels (30)"),
        TEXT("milliseconds", milliseconds, "MS", "Time spent on each case (20)"),
        TEXT("cases", cases, "FILE", "Only the cases that it names, one on each line"),
        SWITCH("no-check", no_check, "Time without comparing the outputs first"),
        SWITCH("dump", dump, "Have callgrind count each call alone, and dump that"),
        TEXT("shrink", shrink, "WxH", "Run frames at this size, under their own names"),
        TEXT("shard", shard, "I/N",
             "One share of the cases, from 1/N to N/N; graze-merge joins them"),
        SWITCH("resume", resume, "Keep the finished cases of an interrupted run in --out"),
        SWITCH("by-texture", by_texture, "Also summarise each texture apart"),
        SWITCH("details", details, "Also print every figure, back end and variant"),
        SWITCH("csv", csv, "Print summary.csv, or with --by-texture, summary-by-texture.csv"),
        TEXT("revision", revision, "ID", "Your own commit, which graze-history names the run by"),
        TEXT("out", out, "PATH", "Where the results go"),
        SWITCH("version", version, "Print the version and the toolchain"),
    };
    GArray *entries = g_array_new(FALSE, FALSE, sizeof *all);
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (lists_word(chosen->flag_names, all[i].long_name))
            g_array_append_val(entries, all[i]);
    return g_array_append_vals(entries,
                               &(GOptionEntry)TEXTS(G_OPTION_REMAINING, operands, NULL, NULL), 1);
}

static char *describe_choices(const command *chosen) {
    GString *text = g_string_new(NULL);
    if (lists_word(chosen->flag_names, "scene")) {
        g_autoptr(GArray) contenders = builtin_contenders();
        g_autofree char *methods = sampler_names(contenders, " ");
        g_string_append_printf(text, "Methods:  %s%s\nTextures:", methods,
                               chosen == &RENDER    ? " truth"
                               : chosen == &MEASURE ? " " ELLIPSE_METHOD
                                                    : "");
        for (size_t i = 0; builtin_texture_name(i); i++)
            g_string_append_printf(text, " %s", builtin_texture_name(i));
        g_autofree char *scenes = builtin_scene_names(" ");
        g_string_append_printf(text, "\nScenes:   %s\n", scenes);
    }
    g_autofree char *formats = g_strjoinv(" ", (char **)FORMAT_NAMES);
    g_string_append_printf(
        text, "Files:    PNG JPEG TGA BMP TIFF WebP HDR EXR DDS KTX2\nFormats:  %s\n", formats);
    g_string_append(text, "Kernels: ");
    for (size_t i = 0; KERNEL_NAMES[i]; i++)
        if (i != GRAZE_KERNEL_CUSTOM && (i != KERNEL_FILE || chosen != &MIPS))
            g_string_append_printf(text, " %s", KERNEL_NAMES[i]);
    g_string_append(text, "\n\n");
    if (lists_word(chosen->flag_names, "isa")) {
        g_autofree char *backends = backend_names();
        g_string_append_printf(text, "Back ends: %s\n\n", backends);
    }
    g_string_append_printf(
        text, "Examples:\n%s\nExit status: 0 success, 1 a check failed, 2 bad usage or input.",
        chosen->examples);
    return g_string_free(text, FALSE);
}

/* Moves Google Benchmark's flags aside, each joined to its value. */
static char **split_off_benchmark_flags(const command *chosen, char **arguments, flags *given) {
    g_autoptr(GStrvBuilder) own = g_strv_builder_new();
    g_autoptr(GStrvBuilder) passed = g_strv_builder_new();
    g_autofree char *title = g_strjoin(" ", program_name(), chosen->name, NULL);
    g_strv_builder_add(own, title);
    for (char **argument = arguments; *argument; argument++) {
        if (chosen != &RUN || !g_str_has_prefix(*argument, "--benchmark_")) {
            g_strv_builder_add(own, *argument);
            continue;
        }
        bool value_follows = !strchr(*argument, '=') && argument[1] && argument[1][0] != '-';
        g_autofree char *joined =
            g_strjoin("=", *argument, value_follows ? argument[1] : NULL, NULL);
        g_strv_builder_add(passed, joined);
        argument += value_follows;
    }
    given->benchmark = g_strv_builder_end(passed);
    return g_strv_builder_end(own);
}

/* GLib's own --help would put a question mark for each character that the C locale lacks. */
static void print_help(GOptionContext *context) {
    g_autofree char *text = g_option_context_get_help(context, TRUE, NULL);
    g_auto(GStrv) around_names = g_strsplit(text, " bench ", -1);
    g_autofree char *name = g_strdup_printf(" %s ", program_name());
    g_autofree char *help = g_strjoinv(name, around_names);
    fputs(help, stdout);
    flush_output();
}

void read_flags(const command *chosen, char **arguments, flags *given) {
    given->arguments = arguments;
    g_auto(GStrv) own = split_off_benchmark_flags(chosen, arguments, given);
    g_autoptr(GOptionContext) context = g_option_context_new(chosen->operands);
    g_autofree char *description = describe_choices(chosen);
    g_set_prgname(own[0]);
    g_option_context_set_summary(context, chosen->summary);
    g_option_context_set_description(context, description);
    g_option_context_set_help_enabled(context, FALSE);
    g_autoptr(GArray) entries = entries_of(chosen, given);
    /* A flag that takes one value is read as a list too, so that a repeat can be noted. */
    g_autofree char ***lists = g_new0(char **, entries->len);
    for (size_t i = 0; i < entries->len; i++) {
        GOptionEntry entry = g_array_index(entries, GOptionEntry, i);
        if (entry.arg == G_OPTION_ARG_FILENAME) {
            entry.arg = G_OPTION_ARG_FILENAME_ARRAY;
            entry.arg_data = &lists[i];
        }
        g_option_context_add_main_entries(context, (GOptionEntry[]){entry, {0}}, NULL);
    }
    if (g_strv_contains((const char *const *)own, "--help") ||
        g_strv_contains((const char *const *)own, "-h")) {
        print_help(context);
        exit(EXIT_SUCCESS);
    }
    GError *error = NULL;
    if (!g_option_context_parse_strv(context, &own, &error))
        fail("%s; see --help", error->message);
    for (size_t i = 0; i < entries->len; i++)
        keep_last_value(&g_array_index(entries, GOptionEntry, i), lists[i]);
    size_t count = given->operands ? g_strv_length(given->operands) : 0;
    if (count > chosen->operand_count && !chosen->takes_more_operands)
        fail("unexpected argument '%s'; see --help", given->operands[chosen->operand_count]);
    if (count < chosen->operand_count)
        fail("%s needs %s; see --help", chosen->name, chosen->operands);
}
