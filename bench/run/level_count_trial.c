/* Trials that count the levels which a filter would read. */
#include "topology.h"
#include "trial.h"

static void run_counter(bench_trial *base) {
    const bench_workload *workload = base->workload;
    graze_sampler sampler = {.method = base->config.contender->method,
                             .n = base->config.n,
                             .lod_bias = base->config.lod_bias};
    graze_execution execution = execution_for(base->config.backend, base->config.threads);
    for (size_t i = 0; i < workload->textured->material_count; i++) {
        graze_frame frame = frame_of(workload->uvs, &workload->regions[i]);
        graze_level_counts counts = {0};
        if (workload->regions[i].count)
            require_ok(graze_count_levels(&workload->textured->materials[i].desc, &sampler, &frame,
                                          &execution, &counts),
                       "counting");
        memcpy(base->output + i * base->item_bytes, &counts, base->item_bytes);
    }
}

bench_trial *level_count_trial_new(const run_config *config, bench_workload *workload) {
    size_t item_bytes = offsetof(graze_level_counts, level_count);
    size_t bytes = workload->textured->material_count * item_bytes;
    bench_trial *self = trial_new(config, sizeof *self + bytes);
    self->run = run_counter;
    self->output = (uint8_t *)(self + 1);
    self->output_bytes = bytes;
    self->item_bytes = item_bytes;
    self->workload = workload;
    return self;
}
