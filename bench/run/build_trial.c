/* Trials that build a pyramid. */
#include "states.h"
#include "trial.h"

typedef struct build_trial {
    bench_trial base;
    contender_job job;
    void *state;
} build_trial;

static void build_levels(bench_trial *base) {
    const build_trial *self = (const build_trial *)base;
    const bench_contender *contender = base->config.contender;
    require_call(contender, "build", contender->entry.build(self->state, self->job.chain->targets));
}

static void build_and_read(bench_trial *base) {
    const build_trial *self = (const build_trial *)base;
    const bench_contender *contender = base->config.contender;
    build_levels(base);
    require_call(contender, "read", contender->entry.read(self->state, self->job.chain->targets));
}

static void clear_build(bench_trial *base) {
    destroy_state(base->config.contender, ((build_trial *)base)->state);
}

bench_trial *build_trial_new(const run_config *config, pyramid *chain) {
    build_trial *self = trial_new(config, sizeof *self);
    self->base.run = build_levels;
    self->base.produce = config->contender->entry.read ? build_and_read : NULL;
    self->base.clear = clear_build;
    self->base.output = chain->block;
    self->base.output_bytes = chain->block_bytes;
    self->base.item_bytes = chain->layout.texel_bytes;
    self->job = job_for(config, chain, NULL);
    self->state = create_state(&self->job);
    return &self->base;
}
