/* `bench`: checks, judges and times the selected cases. */
#include "build_info.h"
#include "cases/names.h"
#include "contenders/builtin.h"
#include "contenders/plugins.h"
#include "results/columns.h"
#include "results/run_json.h"
#include "results/table.h"
#include "run/runner.h"
#include "run/shim.h"
#include "settings.h"

#include <stdlib.h>

/* Google Benchmark's flags that the harness has to act on itself, as it owns the cases and files.
 */
typedef struct timing_flags {
    const char *json_file;
    bool lists, prints_json;
    uint32_t repetitions;
} timing_flags;

static void refuse_benchmark_flag(void) {
    fail("Google Benchmark refuses the value of a --benchmark_ flag");
}

static char *minimum_time_flag(const char *value) {
    if (BENCHMARK_HAS_TIME_SUFFIXES &&
        g_regex_match_simple("^[1-9]\\d{0,8}x$", value, G_REGEX_RAW, 0))
        return g_strconcat("--benchmark_min_time=", value, NULL);
    g_autofree char *number =
        g_strndup(value, strlen(value) - (size_t)g_str_has_suffix(value, "s"));
    double seconds;
    parse_numbers("--benchmark_min_time", number, &seconds, 1, 1);
    if (seconds < 0)
        fail("--benchmark_min_time cannot be negative");
    return g_strconcat("--benchmark_min_time=", number, BENCHMARK_HAS_TIME_SUFFIXES ? "s" : "",
                       NULL);
}

static timing_flags start_benchmark(const flags *given, selection *wanted) {
    static const char *const OUTPUT_FORMATS[] = {"console", "json", NULL};
    timing_flags own = {.repetitions = given->quick ? 6 : 9};
    g_autoptr(GPtrArray) passed = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(passed, g_strdup("bench"));
    g_ptr_array_add(passed, g_strdup("--benchmark_enable_random_interleaving=true"));
    g_ptr_array_add(passed, minimum_time_flag(given->quick ? "0.003" : "0.015"));
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **flag = given->benchmark; *flag; flag++) {
        const char *value = strchr(*flag, '=') ? strchr(*flag, '=') + 1 : "true";
        g_autofree char *name = g_strndup(*flag, strcspn(*flag, "="));
        const char *earlier = g_hash_table_lookup(values, name);
        if (earlier && !g_str_equal(name, "--benchmark_filter"))
            note_repeated_flag(name + 2, earlier, value);
        g_hash_table_insert(values, g_strdup(name), (char *)value);
        if (g_str_equal(name, "--benchmark_min_time"))
            g_ptr_array_add(passed, minimum_time_flag(value));
        else if (g_str_equal(name, "--benchmark_repetitions"))
            own.repetitions = parse_count(name, value, 1, 1000);
        else if (g_str_equal(name, "--benchmark_filter"))
            add_pattern(wanted, value);
        else if (g_str_equal(name, "--benchmark_list_tests"))
            own.lists = !g_str_equal(value, "false");
        else if (g_str_equal(name, "--benchmark_out"))
            own.json_file = value;
        else if (g_str_equal(name, "--benchmark_out_format"))
            parse_choice(name, value, OUTPUT_FORMATS + 1);
        else if (g_str_equal(name, "--benchmark_format"))
            own.prints_json = parse_choice(name, value, OUTPUT_FORMATS);
        else
            g_ptr_array_add(passed, g_strdup(*flag));
    }
    g_ptr_array_add(passed, g_strdup_printf("--benchmark_repetitions=%u", own.repetitions));
    /* Google Benchmark reorders the array, and keeps the program's name. */
    g_autofree char **arguments = g_memdup2(passed->pdata, passed->len * sizeof(char *));
    arguments[0] = "bench";
    const char *unknown = shim_initialize((int)passed->len, arguments, refuse_benchmark_flag);
    if (unknown)
        fail("Google Benchmark does not accept %s", unknown);
    return own;
}

static void write_results(const flags *given, const bench_run *run, const char *json_file,
                          const char *json, output_folder *folder) {
    g_autoptr(GString) results = results_csv(run->list);
    g_autofree char *description =
        describe_run(run->with_timing ? run->repetitions : 0, given->arguments);
    if (json_file)
        fputs(json, stage_named_file(json_file));
    fputs(results->str, stage_file(folder, "results.csv"));
    fputs(description, stage_file(folder, "run.json"));
    fputs(json, stage_file(folder, "benchmark.json"));
    details_stage(run->rules.extras, folder);
    commit_files(folder);
}

/* NULL where --benchmark_out needs no file of its own. */
static const char *checked_json_file(const char *path, const output_folder *folder) {
    const char *name = path ? output_name_of(folder, path) : NULL;
    if (name && !g_str_equal(name, "benchmark.json"))
        fail("--benchmark_out: %s is the run's own %s", path, name);
    if (path && !name)
        check_named_file(path);
    return name ? NULL : path;
}

static int run_and_write(const flags *given, case_list *list, const timing_flags *timing,
                         reference weighting) {
    const char *out = given->out ? given->out : "results/latest";
    details extras;
    details_init(&extras, given->no_quality ? NULL : list);
    output_folder *folder = output_folder_new(out, RESULT_RUN, extras.pictures->len);
    const char *json_file = checked_json_file(timing->json_file, folder);
    bench_run run = {.list = list,
                     .rules = {!given->no_quality, weighting, &extras},
                     .with_timing = !given->no_timing,
                     .repetitions = timing->repetitions};
    run_cases(&run);
    g_autofree char *json = run.mismatches ? NULL : benchmark_json();
    if (json)
        write_results(given, &run, json_file, json, folder);
    output_folder_free(folder);
    details_clear(&extras);
    if (run.mismatches)
        return EXIT_CHECK_FAILED;
    if (timing->prints_json) {
        fputs(json, stdout);
    } else {
        printf("Results: %s/results.csv\n", out);
        print_table(list);
    }
    return EXIT_SUCCESS;
}

static int run_command(const flags *given) {
    if (given->version) {
        g_autofree char *toolchain = describe_toolchain();
        printf("graze %s\n%s\n", graze_version(), toolchain);
        return EXIT_SUCCESS;
    }
    selection wanted = selection_of(given, SET_DEFAULT);
    reference weighting = given->reference
                              ? parse_choice("--reference", given->reference, REFERENCE_NAMES)
                              : REFERENCE_BOX;
    timing_flags timing = start_benchmark(given, &wanted);
    wanted.contenders = builtin_contenders();
    for (char **spec = given->plugins; spec && *spec; spec++) {
        g_autoptr(GArray) entries = load_plugin(*spec);
        g_array_append_vals(wanted.contenders, entries->data, entries->len);
    }
    case_list *list = select_cases(&wanted);
    int status = given->list || timing.lists ? print_case_names(list)
                                             : run_and_write(given, list, &timing, weighting);
    case_list_free(list);
    selection_clear(&wanted);
    return status;
}

const command RUN = {
    .flag_names = SET_FLAGS VIEW_FLAGS TEXTURE_FLAGS
    "gate isa reference plugin no-quality no-timing out version ",
    .summary =
        "Checks texture filters and pyramid builds against golden, measures their error, and "
        "times\n"
        "them. Results go to --out (results/latest). --texture, --scene and --plugin can be\n"
        "repeated, and Google Benchmark's --benchmark_ flags pass through.\n\n"
        "Other commands, each with its own --help:\n"
        "  bench render    draw one frame to a PNG\n"
        "  bench mips      export a mip chain as PNGs, KTX2 or DDS\n"
        "  bench measure   find the levels that a scene uses, and what can be dropped\n"
        "  bench pair      time two builds of a plug-in in alternating pairs\n"
        "  bench count     run a plug-in's cases once each, for callgrind",
    .examples = "  bench --filter=aniso\n"
                "  bench --filter=aniso --texture=photo.jpg --plugin=llvmpipe --quick\n"
                "  bench --filter=build/mip --isa=all --threads=1,2 --benchmark_repetitions=21\n",
    .run = run_command};
