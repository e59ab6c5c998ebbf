/* Trials that count the levels which a filter would read. */
#include "topology.h"
#include "trial.h"

static void run_counter(bench_trial *self) {
    const bench_workload *workload = self->workload;
    graze_sampler sampler = {.method = self->config.contender->method,
                             .n = self->config.n,
                             .lod_bias = self->config.lod_bias};
    graze_execution execution = execution_for(self->config.backend, self->config.threads);
    for (size_t i = 0; i < workload->textured->material_count; i++) {
        graze_frame frame = frame_of(workload->uvs, &workload->regions[i]);
        graze_level_counts counts = {0};
        graze_texture_desc desc = workload->textured->materials[i].desc;
        desc.pyramid = self->config.contender->entry.pyramid;
        if (workload->regions[i].count)
            require_ok(graze_count_levels(&desc, &sampler, &frame, &execution, &counts),
                       "counting");
        memcpy(self->output + i * self->item_bytes, &counts, self->item_bytes);
    }
}

bench_trial *level_count_trial_new(const run_config *config, const bench_workload *workload) {
    size_t item_bytes = offsetof(graze_level_counts, level_count);
    size_t bytes = workload->textured->material_count * item_bytes;
    bench_trial *self = g_malloc0(sizeof *self + bytes);
    *self = (bench_trial){.config = *config,
                          .run = run_counter,
                          .output = (uint8_t *)(self + 1),
                          .output_bytes = bytes,
                          .item_bytes = item_bytes,
                          .workload = workload};
    return self;
}
