/* The levels are copied into a texture once, which all the cases of an input share. */
#include "filters.h"

library_sampler library_sampler_for(const graze_plugin_job *job) {
    const contender_job *whole = whole_job(job);
    library_sampler self = {
        .texture = pyramid_texture(whole->chain, job->texture->layout),
        .sampler = {.method = whole->contender->method, .n = job->n, .lod_bias = job->lod_bias},
        .execution = whole->execution};
    require_ok(library_prepare(&self, job->texture), whole->contender->entry.name);
    return self;
}

static const char *create(const graze_plugin_job *job, void **state) {
    library_sampler *self = *state = g_new(library_sampler, 1);
    *self = library_sampler_for(job);
    return NULL;
}

const char *count_library_work(void *state, const graze_frame *frame, graze_work *work) {
    const library_sampler *self = state;
    return failure_of(graze_count_work(self->texture, &self->sampler, frame, work));
}

bench_contender filter_contender(graze_method method) {
    bench_contender filter =
        contender_of(library_entry(method), "filter", HAS_BACKENDS | HAS_GOLDEN | HOLDS_TEXTURE);
    filter.method = method;
    filter.count_work = count_library_work;
    return filter;
}

static bench_contender whole_filter(graze_method method) {
    bench_contender filter = filter_contender(method);
    filter.entry.create = create;
    filter.entry.destroy = g_free;
    filter.shader = library_shader_calls();
    filter.sample_quad_batches = library_sample_quad_batches;
    filter.sample_cube_quads = library_sample_cube_quads;
    filter.traits |= HAS_METHOD | (lacks_levels(&filter) ? 0 : IN_SWEEP);
    return filter;
}

/* The cheapest answer to a blurry filter: the same probes, one level finer. */
static void add_sharpened_vulkan(GArray *contenders) {
    bench_contender sharp = whole_filter(GRAZE_METHOD_VULKAN);
    sharp.entry.name = "vulkan-sharp";
    sharp.own_bias = -1;
    sharp.traits |= HAS_SLOW_GOLDEN;
    g_array_append_val(contenders, sharp);
}

static void add_on_pyramids(GArray *contenders, bench_contender contender) {
    graze_pyramid kinds[2];
    for (size_t i = 0; i < pyramids_of(contender.method, kinds); i++) {
        contender.entry.pyramid = kinds[i];
        g_array_append_val(contenders, contender);
    }
}

void add_filters(GArray *contenders) {
    for (graze_method method = 0; graze_get_method_info(method); method++) {
        bench_contender filter = whole_filter(method);
        if (method == GRAZE_METHOD_FELINE)
            filter.traits |= HAS_SLOW_GOLDEN;
        if (method == GRAZE_METHOD_GRAZE || method == GRAZE_METHOD_GRAZE_SMOOTH)
            filter.traits |= PLANS_QUADS;
        add_on_pyramids(contenders, filter);
        if (method == GRAZE_METHOD_VULKAN)
            add_sharpened_vulkan(contenders);
    }
}

void add_level_counters(GArray *contenders) {
    for (graze_method method = 0; graze_get_method_info(method); method++) {
        graze_plugin_entry filter = library_entry(method);
        bench_contender counter = {
            .entry = {.name = filter.name, .flags = filter.flags & ~GRAZE_PLUGIN_LAYOUT},
            .role = ROLE_LEVEL_COUNTER,
            .family = "measure",
            .origin = "filter",
            .traits = HAS_BACKENDS | HAS_GOLDEN | HAS_METHOD | IS_UNJUDGED,
            .method = method};
        if (filter.pyramid == GRAZE_PYRAMID_MIP)
            add_on_pyramids(contenders, counter);
    }
}
