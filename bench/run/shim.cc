#include "shim.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>
#include <string_view>

namespace {

using Reporter = benchmark::BenchmarkReporter;

std::vector<Reporter::Run> untaken_runs;

class Collector : public Reporter {
  public:
    std::map<std::string, const shim_case *> cases;

    bool ReportContext(const Context &) override { return true; }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (Run run : runs) {
            /* A case has one name, however often it is repeated. */
            run.run_name.repetitions.clear();
            const shim_case *timed = cases.at(run.run_name.function_name);
            if (run.run_type == Run::RT_Iteration)
                timed->record(timed->data,
                              run.real_accumulated_time / static_cast<double>(run.iterations));
            /* JSON has no NaN, which a spread over times of zero would be. */
            if (std::isfinite(run.real_accumulated_time + run.cpu_accumulated_time))
                untaken_runs.push_back(run);
        }
    }
};

void time_case(benchmark::State &state, const shim_case *timed) {
    timed->warm_up(timed->data);
    while (state.KeepRunning())
        timed->run(timed->data);
    state.SetItemsProcessed(
        static_cast<int64_t>(timed->items * static_cast<double>(state.iterations())));
}

/* From 1.7 on, a bad value goes to a callback. The last argument prefers this overload. */
template <typename Callback>
auto initialize(int *argc, char **argv, Callback on_bad_value, int)
    -> decltype(benchmark::Initialize(argc, argv, on_bad_value)) {
    benchmark::Initialize(argc, argv, on_bad_value);
}

/* 1.6 would print its usage and exit 0. Of the flags that reach it, only this one can cause that.
 */
template <typename Callback> void initialize(int *argc, char **argv, Callback on_bad_value, long) {
    if (std::count(argv, argv + *argc, std::string_view("--benchmark_color=")))
        on_bad_value();
    benchmark::Initialize(argc, argv);
}

} // namespace

const char *shim_initialize(int argc, char **argv, void (*on_bad_value)(void)) {
    initialize(&argc, argv, on_bad_value, 0);
    return argc > 1 ? argv[1] : nullptr;
}

void shim_time(const shim_case *cases, size_t count) {
    Collector collector;
    for (const shim_case *timed = cases; timed < cases + count; timed++) {
        collector.cases[timed->name] = timed;
        benchmark::RegisterBenchmark(timed->name, time_case, timed)
            ->UseRealTime()
            ->Repetitions(timed->repetitions)
            ->DisplayAggregatesOnly(false);
    }
    if (count > 0)
        benchmark::RunSpecifiedBenchmarks(&collector, ".");
    benchmark::ClearRegisteredBenchmarks();
}

const char *shim_take_json(void) {
    static std::string text;
    std::ostringstream out;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&out);
    reporter.ReportContext(Reporter::Context());
    reporter.ReportRuns(untaken_runs);
    reporter.Finalize();
    untaken_runs.clear();
    text = out.str();
    return text.c_str();
}
