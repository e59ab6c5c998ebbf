/* Trials that build a pyramid. */
#include "trial.h"

typedef struct build_trial {
    bench_trial base;
    graze_texture_desc desc;
    pyramid *chain;
    graze_plugin_job job;
    void *state;
} build_trial;

static void build_levels(bench_trial *base) {
    const build_trial *self = (const build_trial *)base;
    require_ok(
        graze_build(&self->desc, self->chain->sources[0], self->chain->targets, &base->execution),
        "build");
}

static graze_texture *create_texture(const build_trial *self) {
    graze_texture *texture;
    require_ok(
        graze_texture_create(&self->desc, self->chain->sources[0], &self->base.execution, &texture),
        "build");
    return texture;
}

static void create_and_destroy(bench_trial *base) {
    graze_texture_destroy(create_texture((const build_trial *)base));
}

static void create_and_read(bench_trial *base) {
    const build_trial *self = (const build_trial *)base;
    require_memory(self->chain->layout.texture_bytes, "a texture");
    graze_texture *texture = create_texture(self);
    for (uint32_t level = 1; level < self->chain->layout.level_count; level++) {
        const image *copy = &self->chain->levels[level];
        graze_const_pixels made;
        require_ok(graze_texture_get_level(texture, level, &made), "build");
        for (uint32_t y = 0; y < copy->height; y++) {
            graze_pixels row = pixels_at(copy, 0, y);
            memcpy(row.data, (const uint8_t *)made.data + y * made.stride, (size_t)row.stride);
        }
    }
    graze_texture_destroy(texture);
}

/* The least that any build must do: read a byte from each cache line of level 0, and fill the rest.
 */
static void touch_memory(bench_trial *base) {
    const size_t line = 64;
    const image *source = &((const build_trial *)base)->chain->levels[0];
    size_t lines = (image_bytes(source) + line - 1) / line;
    size_t threads = base->config.threads;
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (size_t part = 0; part < threads; part++) {
        const volatile uint8_t *bytes = source->pixels;
        for (size_t i = lines * part / threads; i < lines * (part + 1) / threads; i++)
            (void)bytes[i * line];
        size_t start = base->output_bytes * part / threads;
        memset(base->output + start, 1, base->output_bytes * (part + 1) / threads - start);
    }
}

static void build_by_plugin(bench_trial *base) {
    const build_trial *self = (const build_trial *)base;
    plugin_check(base->config.contender, "build",
                 base->config.contender->plugin->build(self->state, self->chain->targets));
}

static void build_and_read(bench_trial *base) {
    const build_trial *self = (const build_trial *)base;
    build_by_plugin(base);
    plugin_check(base->config.contender, "read",
                 base->config.contender->plugin->read(self->state, self->chain->targets));
}

static void end_plugin(bench_trial *base) {
    plugin_destroy(base->config.contender, ((build_trial *)base)->state);
}

bench_trial *build_trial_new(const run_config *config, const graze_texture_desc *desc,
                             pyramid *chain) {
    const bench_contender *contender = config->contender;
    build_trial *self = trial_new(config, sizeof *self);
    self->desc = describe_image(&chain->levels[0], desc, contender->pyramid);
    self->chain = chain;
    self->base.output = chain->block;
    self->base.output_bytes = chain->block_bytes;
    self->base.item_bytes = chain->layout.texel_bytes;
    if (contender->plugin) {
        self->job = (graze_plugin_job){.texture = &self->desc,
                                       .levels = chain->sources,
                                       .level_count = chain->layout.level_count,
                                       .threads = config->threads};
        self->state = plugin_create(contender, &self->job);
        self->base.run = build_by_plugin;
        self->base.produce = contender->plugin->read ? build_and_read : NULL;
        self->base.clear = end_plugin;
    } else if (contender->task == TASK_CREATE_TEXTURE) {
        self->base.run = create_and_destroy;
        self->base.produce = create_and_read;
    } else {
        self->base.run = contender->task == TASK_BUILD ? build_levels : touch_memory;
    }
    return &self->base;
}
