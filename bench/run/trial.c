#include "trial.h"

#include "contenders/faults.h"
#include "states.h"
#include "topology.h"
#include "trial_part.h"

static void run_parts(bench_trial *self) {
    for (size_t i = 0; i < self->part_count; i++)
        run_part(&self->parts[i]);
}

bench_trial *trial_new(bench_trial fields) {
    fields.run = run_parts;
    fields.parts =
        g_new(trial_part, fields.workload ? fields.workload->textured->material_count : 1);
    return g_memdup2(&fields, sizeof fields);
}

trial_part *trial_add_part(bench_trial *self, pyramid *chain) {
    trial_part *part = &self->parts[self->part_count++];
    *part = (trial_part){
        .trial = self,
        .job = job_for(&self->config, chain, self->workload ? self->workload->uvs : NULL)};
    part->job.refusal = self->refusal;
    return part;
}

bench_trial *build_trial_new(const run_config *config, pyramid *chain) {
    bench_trial *self = trial_new((bench_trial){.config = *config,
                                                .output = chain->block,
                                                .output_bytes = chain->block_bytes,
                                                .item_bytes = chain->layout.texel_bytes});
    create_state(&trial_add_part(self, chain)->job);
    return self;
}

void trial_free(bench_trial *self) {
    for (size_t i = 0; i < self->part_count; i++) {
        trial_part *part = &self->parts[i];
        destroy_state(&part->job);
        g_clear_pointer(&part->runs, g_array_unref);
        release(part->own_mask);
        release(part->own_vertices);
        release(part->quads);
        release(part->quad_coordinates);
    }
    g_free(self->parts);
    g_free(self);
}

bool is_first_refusal(const bench_contender *contender, const char *of_what) {
    static GHashTable *noted;
    if (!noted)
        noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return g_hash_table_add(noted, g_strdup_printf("%p %s", (const void *)contender, of_what));
}

static void produce_over(bench_trial *self, uint8_t fill) {
    place_threads(self->config.threads);
    memset(self->output, fill, self->output_bytes);
    gint64 start = g_get_monotonic_time();
    if (self->config.contender->role == ROLE_LEVEL_COUNTER)
        self->run(self);
    for (size_t i = 0; i < self->part_count; i++)
        produce_part(&self->parts[i]);
    self->check_us = g_get_monotonic_time() - start;
}

void trial_produce(bench_trial *self) {
    if (!self->refusal || !*self->refusal)
        produce_over(self, 0);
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
    g_autoptr(bench_trial) trial = sampler_trial_new(config, workload, NULL);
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

static void add_work(const contender_job *job, const graze_frame *frame, graze_work *total) {
    graze_work work = {0};
    enter_call(job, "counting");
    leave_call(job, job->contender->count_work(job->state, frame, &work));
    total->pixels += work.pixels;
    total->probes += work.probes;
    total->texels += work.texels;
}

graze_work trial_work(const bench_trial *self) {
    graze_work total = {0};
    for (const trial_part *part = self->parts; part < self->parts + self->part_count; part++) {
        if (!part->quads)
            add_work(&part->job, &part->frame, &total);
        /* A frame of 2x2 with no derivatives takes the differences that a quad does. */
        for (size_t i = 0; i < part->quad_count; i++) {
            graze_coordinates corners =
                part->quad_coordinates
                    ? quad_coordinates_at(part, i)
                    : (graze_coordinates){.u = part->quads[i].u, .v = part->quads[i].v};
            add_work(&part->job, &(graze_frame){.width = 2, .height = 2, .coordinates = corners},
                     &total);
        }
    }
    return total;
}

double trial_reported_overhead(const bench_trial *self) {
    const bench_contender *contender = self->config.contender;
    double bytes = 0, level0_bytes = 0;
    for (size_t i = 0; i < self->part_count && contender->get_bytes; i++) {
        const contender_job *job = &self->parts[i].job;
        enter_call(job, "graze_get_plugin_bytes");
        size_t own = contender->get_bytes(contender->loaded_entry, job->state);
        leave_call(job, NULL);
        bytes += (double)own;
        level0_bytes += own ? (double)image_bytes(&job->chain->levels[0]) : 0;
    }
    return bytes > 0 ? bytes / level0_bytes : 0;
}
