#include "trial.h"

#include "contenders/faults.h"
#include "topology.h"

void *trial_new(const run_config *config, size_t size) {
    bench_trial *self = g_malloc0(size);
    self->config = *config;
    return self;
}

void trial_free(bench_trial *self) {
    if (self->clear)
        self->clear(self);
    g_free(self);
}

void trial_produce(bench_trial *self) {
    (self->produce ? self->produce : self->run)(self);
}

bool is_first_refusal(const bench_contender *contender, const char *of_what) {
    static GHashTable *noted;
    if (!noted)
        noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return g_hash_table_add(noted, g_strdup_printf("%p %s", (const void *)contender, of_what));
}

static void produce_over(bench_trial *self, uint8_t fill) {
    memset(self->output, fill, self->output_bytes);
    gint64 start = g_get_monotonic_time();
    trial_produce(self);
    self->check_us = g_get_monotonic_time() - start;
}

static _Noreturn void fail_unwritten(const bench_trial *self, const char *deed) {
    fail("%s", describe_fault(self->config.contender, self->config.case_name, deed));
}

uint64_t trial_check(bench_trial *self) {
    const bench_contender *contender = self->config.contender;
    const uint8_t other_fill = 0xa5;
    uint8_t *before = NULL;
    if (has_trait(contender, COPIES_FILE))
        return hash_bytes(0, self->output, self->output_bytes);
    place_threads(self->config.threads);
    if (!has_trait(contender, HAS_GOLDEN)) {
        produce_over(self, other_fill);
        before = memcpy(allocate(self->output_bytes, "a plug-in's output"), self->output,
                        self->output_bytes);
    }
    produce_over(self, 0);
    /* A byte that kept both fills was never written. */
    for (size_t i = 0; before && i < self->output_bytes; i++) {
        size_t item = i / self->item_bytes;
        if (before[i] != other_fill || self->output[i] != 0)
            continue;
        if (!self->workload)
            fail_unwritten(self, "left texels of its levels unwritten");
        if (material_at(self->workload, item))
            fail_unwritten(self, g_strdup_printf("left pixels unwritten, first at (%zu, %zu)",
                                                 item % self->workload->uvs->width,
                                                 item / self->workload->uvs->width));
    }
    release(before);
    return hash_bytes(0, self->output, self->output_bytes);
}

uint32_t untimed_threads(const run_config *config, const bench_workload *workload) {
    const size_t pixels_worth_sharing = 1 << 15;
    return has_trait(config->contender, HAS_GOLDEN) && workload &&
                   workload->covered >= pixels_worth_sharing
               ? get_topology()->threads
               : config->threads;
}

void render_once(const run_config *config, bench_workload *workload) {
    g_autoptr(bench_trial) trial = sampler_trial_new(config, workload);
    trial_check(trial);
}

void render_shaded(bench_workload *workload, bool is_packed, void *config) {
    run_config own = *(const run_config *)config;
    /* Packed fragments are not neighbours, so they have no differences. */
    if (is_packed && own.uv != UV_ARRAYS) {
        own.uv = UV_ARRAYS;
        own.batch = 0;
    }
    render_once(&own, workload);
}
