/* `bench`: checks, judges and times the selected cases. */
#include "cases/names.h"
#include "contenders/builtin.h"
#include "contenders/plugins.h"
#include "results/columns.h"
#include "results/stored_run.h"
#include "run/run_json.h"
#include "run/runner.h"
#include "shortfalls.h"
#include "summary/summary.h"
#include "support/stopping.h"
#include "timing_flags.h"

#include <stdlib.h>

/* What the flags ask for, beyond the cases. */
typedef struct run_request {
    const flags *given;
    const char *out;
    timing_flags timing;
    run_facts facts;
} run_request;

/* Returns the rows as they are stored. */
static GPtrArray *write_results(const bench_run *run, const run_facts *facts, const char *json_file,
                                const char *json, output_folder *folder) {
    g_autoptr(GString) results = results_csv(run->list);
    GPtrArray *rows = parse_results(results->str, "results.csv");
    g_autoptr(GString) summary = summary_csv(rows, false);
    g_autoptr(GString) by_texture = summary_csv(rows, true);
    g_autofree char *description = describe_run(facts);
    if (json_file)
        fputs(json, stage_named_file(json_file));
    fputs(results->str, stage_file(folder, "results.csv"));
    fputs(summary->str, stage_file(folder, "summary.csv"));
    fputs(by_texture->str, stage_file(folder, "summary-by-texture.csv"));
    stage_description(folder, description);
    fputs(json, stage_file(folder, "benchmark.json"));
    details_stage(run->rules.extras, folder);
    defer_stop();
    commit_files(folder);
    journal_remove(run->journal);
    allow_stop();
    return rows;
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

/* Of the flags that change a row but not its name, and of the references and layouts, which a
 * shard's plan leaves out of the names. */
static uint64_t hash_settings(const run_request *request, const selection *wanted) {
    const flags *given = request->given;
    const char *texts[] = {given->isa, given->threads,  given->eye,    given->look_at, given->up,
                           given->fov, given->revision, given->camera, given->map,     given->wrap};
    const double numbers[] = {given->no_quality, given->no_sweep, request->facts.repetitions,
                              given->no_timing ? 0 : request->timing.plan.least_seconds,
                              given->no_timing ? 0 : request->timing.plan.rule};
    uint64_t hash = hash_bytes(0, numbers, sizeof numbers);
    hash = hash_bytes(hash, wanted->references, sizeof wanted->references);
    if (wanted->layouts)
        hash = hash_bytes(hash, wanted->layouts->data, wanted->layouts->len * sizeof(uint32_t));
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        hash = hash_bytes(hash, texts[i], texts[i] ? strlen(texts[i]) : 0);
    return hash;
}

/* A scheduler may start a job again that had already ended. */
static bool is_finished(const run_request *request, const run_journal *journal) {
    g_autofree char *description = read_own_file(request->out, RESULT_RUN, "run.json");
    g_autofree char *results = read_own_file(request->out, RESULT_RUN, "results.csv");
    return journal_count(journal) == 0 && results && description &&
           describes_run(description, request->facts.fingerprint) && !request->timing.json_file &&
           !request->timing.prints_json;
}

/* The summary has one back end, thread count and batch size for a filter, so it cannot answer one
 * who asks for several. */
static bool wants_details(const flags *given) {
    const char *lists[] = {given->isa, given->threads, given->batch};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (lists[i] && (strchr(lists[i], ',') || g_str_equal(lists[i], "all")))
            return true;
    return given->details;
}

/* Returns an exit status. */
static int finish_run(const run_request *request, bench_run *run, output_folder *folder) {
    const flags *given = request->given;
    const char *json_file = checked_json_file(request->timing.json_file, folder);
    size_t kept = journal_count(run->journal);
    if (given->resume && is_finished(request, run->journal)) {
        take_folder(folder);
        journal_remove(run->journal);
        printf("This run is already finished.\nResults: %s/results.csv\n", request->out);
        return EXIT_SUCCESS;
    }
    if (kept)
        warn("resuming: %zu of %u cases are kept", kept, run->list->cases->len);
    else if (given->resume)
        warn("%s has no finished case of this run to resume, so all of them will run",
             request->out);
    run_cases(run);
    if (run->mismatches)
        return EXIT_CHECK_FAILED;
    g_autofree char *json = benchmark_json(run->rules.extras->timings);
    g_autoptr(GPtrArray) rows = write_results(run, &request->facts, json_file, json, folder);
    if (request->timing.prints_json) {
        fputs(json, stdout);
    } else {
        printf("Results: %s/results.csv\n", request->out);
        print_answer(rows, given->by_texture, wants_details(given));
    }
    return EXIT_SUCCESS;
}

static int run_and_write(run_request *request, case_list *list) {
    const flags *given = request->given;
    details extras;
    details_init(&extras, given->no_quality ? NULL : list);
    output_folder *folder = output_folder_new(request->out, RESULT_RUN, extras.pictures->len);
    const shard *share = &request->facts.share;
    const uint64_t settings[] = {share->plan, share->index, share->count};
    fingerprint print = fingerprint_of(list, hash_bytes(0, settings, sizeof settings));
    request->facts.fingerprint = hash_fingerprint(&print);
    bench_run run = {.list = list,
                     .rules = {.with_quality = !given->no_quality, .extras = &extras},
                     .with_sweep = !given->no_quality && !given->no_sweep,
                     .timing = given->no_timing ? NULL : &request->timing.plan,
                     .journal = journal_open(request->out, &print, given->resume, list, &extras)};
    int status = finish_run(request, &run, folder);
    journal_close(run.journal);
    output_folder_free(folder);
    details_clear(&extras);
    return status;
}

static GArray *contenders_of(const flags *given) {
    if (given->only_plugins && !given->plugins)
        fail("--only-plugins needs --plugin");
    GArray *contenders = given->only_plugins ? g_array_new(FALSE, FALSE, sizeof(bench_contender))
                                             : builtin_contenders();
    for (char **spec = given->plugins; spec && *spec; spec++) {
        g_autoptr(GArray) entries = load_plugin(*spec);
        g_array_append_vals(contenders, entries->data, entries->len);
    }
    return contenders;
}

static void drop_references(selection *wanted) {
    warn("--no-quality skips truth, so --reference is ignored");
    for (int kind = 0; kind < REFERENCE_KINDS; kind++)
        wanted->references[kind] = kind == REFERENCE_BOX;
}

static int run_command(const flags *given) {
    if (given->version) {
        g_autofree char *toolchain = describe_toolchain();
        printf("graze %s\n%s\n", graze_version(), toolchain);
        return EXIT_SUCCESS;
    }
    selection wanted = selection_of(given, SET_DEFAULT);
    run_request request = {.given = given,
                           .out = given->out ? given->out : "results/latest",
                           .timing = start_benchmark(given, &wanted),
                           .facts = {.arguments = given->arguments,
                                     .revision = given->revision,
                                     .share = parse_shard(given->shard)}};
    if (given->no_quality && given->references)
        drop_references(&wanted);
    wanted.contenders = contenders_of(given);
    case_list *list = select_cases(&wanted);
    note_shortfalls(&wanted, list);
    request.facts.repetitions = given->no_timing ? 0 : request.timing.plan.repetitions;
    request.facts.list = list;
    request.facts.share.plan = hash_settings(&request, &wanted);
    if (given->shard)
        keep_shard(list, &request.facts.share);
    int status = given->list || request.timing.lists ? print_case_names(list)
                                                     : run_and_write(&request, list);
    case_list_free(list);
    selection_clear(&wanted);
    return status;
}

const command RUN = {
    .flag_names = SET_FLAGS VIEW_FLAGS TEXTURE_FLAGS
    "gate isa reference plugin no-quality no-timing out "
    "no-sweep version only-plugins shard resume by-texture details revision ",
    .summary =
        "Checks texture filters and pyramid builds against golden, measures their error, and "
        "times\n"
        "them. Results go to --out (results/latest). --texture, --scene, --plugin, --kernel,\n"
        "--layout, --pyramid and --reference can be repeated. Google Benchmark's --benchmark_\n"
        "flags pass through.\n\n"
        "Other commands, each with its own --help:\n"
        "  bench summary   print a stored run's tables\n"
        "  bench render    draw one frame to a PNG\n"
        "  bench mips      export a mip chain as PNGs, KTX2 or DDS\n"
        "  bench measure   find the levels that a scene uses, and what can be dropped\n"
        "  bench pair      time two builds of a plug-in in alternating pairs\n"
        "  bench count     run a plug-in's cases once each, for callgrind",
    .examples = "  bench --filter=aniso\n"
                "  bench --filter=aniso --texture=photo.jpg --plugin=llvmpipe --quick\n"
                "  bench --filter=aniso --quick --reference=box,gaussian --kernel=box,lanczos\n"
                "  bench --filter=aniso/graze --texture=photo.jpg --pyramid=mip,dense\n"
                "  bench --filter=build/mip --isa=all --threads=1,2 --benchmark_repetitions=21\n"
                "  bench --full --shard=2/8 --resume --out=shard-2\n",
    .run = run_command};
