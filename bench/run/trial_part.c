#include "trial_part.h"

#include "contenders/faults.h"
#include "guards.h"

static const graze_plugin_entry *entry_of(const trial_part *part) {
    return &part->job.contender->entry;
}

static bool is_shaded(const trial_part *part) {
    return part->job.contender->shader && (part->trial->config.batch || part->quads);
}

static uint8_t *pixels_of(const trial_part *part, pixel_run pixels) {
    return part->trial->output + pixels.first * part->trial->item_bytes;
}

static void shade_batches(const trial_part *part) {
    const run_config *config = &part->trial->config;
#pragma omp parallel for schedule(dynamic, 4) num_threads(config->threads) if (config->threads > 1)
    for (size_t i = 0; i < part->runs->len; i++) {
        pixel_run pixels = g_array_index(part->runs, pixel_run, i);
        graze_coordinates at = coordinates_at(part->job.uvs, pixels.first);
        config->contender->shader->sample_batches(part->job.state, &at, pixels.count, config->batch,
                                                  pixels_of(part, pixels));
    }
}

graze_coordinates quad_coordinates_at(const trial_part *part, size_t quad) {
    const float *u = part->quad_coordinates + QUAD_PIXELS * quad;
    size_t pitch = QUAD_PIXELS * part->quad_count;
    return (graze_coordinates){
        .u = u, .v = u + pitch, .w = part->job.uvs->w ? u + 2 * pitch : NULL};
}

static void shade_quads(const trial_part *part) {
    const run_config *config = &part->trial->config;
    const size_t batch = config->batch / QUAD_PIXELS;
    const size_t turn = MOST_QUADS_A_CALL - (batch ? MOST_QUADS_A_CALL % batch : 0);
    graze_pixels frame = pixels_at(part->trial->workload->canvas, 0, 0);
#pragma omp parallel for schedule(dynamic) num_threads(config->threads) if (config->threads > 1)
    for (size_t i = 0; i < part->quad_count; i += turn) {
        size_t count = MIN(turn, part->quad_count - i);
        if (!part->quad_coordinates) {
            config->contender->shader->sample_quads(part->job.state, part->quads + i, count, frame);
            continue;
        }
        graze_coordinates at = quad_coordinates_at(part, i);
        quad_list list = {part->quads + i, at.u, at.v, count};
        if (at.w)
            config->contender->sample_cube_quads(part->job.state, list, at.w, MAX(batch, 1), frame);
        else
            config->contender->sample_quad_batches(part->job.state, list, batch, frame);
    }
}

static const char *sample_between_guards(const trial_part *part, pixel_run pixels, guarded *copy) {
    graze_coordinates at = coordinates_at(part->job.uvs, pixels.first);
    guarded_fill(copy, pixels_of(part, pixels), pixels.count * part->trial->item_bytes);
    const char *failure = entry_of(part)->sample(part->job.state, &at, pixels.count, copy->bytes);
    guarded_check(copy);
    return failure;
}

/* Through `copy`, unless that is NULL. */
static const char *sample_run(const trial_part *part, pixel_run pixels, guarded *copy) {
    uint32_t batch = part->trial->config.batch ? part->trial->config.batch : pixels.count;
    const char *failure = NULL;
    for (uint32_t done = 0; done < pixels.count && !failure; done += batch) {
        pixel_run next = {pixels.first + done, MIN(batch, pixels.count - done)};
        if (copy) {
            failure = sample_between_guards(part, next, copy);
            memcpy(pixels_of(part, next), copy->bytes, copy->size);
        } else {
            graze_coordinates at = coordinates_at(part->job.uvs, next.first);
            failure =
                entry_of(part)->sample(part->job.state, &at, next.count, pixels_of(part, next));
        }
    }
    return failure;
}

/* The first failure waits for the loop to end, as other threads are still inside the entry. It is
 * copied, since an entry may keep a message for each thread. */
static void keep_first_failure(char **first, const char *failure) {
    if (failure) {
#pragma omp critical
        if (!*first)
            g_atomic_pointer_set(first, g_strdup(failure));
    }
}

static void sample_runs(const trial_part *part) {
    uint32_t threads = part->trial->config.threads;
    g_autofree char *failure = NULL;
    enter_call(&part->job, "sample");
#pragma omp parallel for schedule(dynamic, 4) num_threads(threads) if (threads > 1)
    for (size_t i = 0; i < part->runs->len; i++)
        if (!g_atomic_pointer_get(&failure))
            keep_first_failure(&failure,
                               sample_run(part, g_array_index(part->runs, pixel_run, i), NULL));
    leave_call(&part->job, failure);
}

void run_part(const trial_part *part) {
    const contender_job *job = &part->job;
    if (entry_of(part)->build) {
        CALL_ENTRY(job, build, job->state, job->chain->targets);
    } else if (is_shaded(part)) {
        enter_call(job, "sample");
        (part->quads ? shade_quads : shade_batches)(part);
        leave_call(job, NULL);
    } else if (entry_of(part)->sample) {
        sample_runs(part);
    } else if (entry_of(part)->draw) {
        CALL_ENTRY(job, draw, job->state);
    } else {
        CALL_ENTRY(job, sample_frame, job->state, &part->frame, part->target);
    }
}

/* Rows go to the threads in turn, so that each of them has a part in the output. */
static void sample_runs_between_guards(const trial_part *part) {
    const run_config *config = &part->trial->config;
    size_t row_bytes = part->frame.width * part->trial->item_bytes;
    g_autofree char *failure = NULL;
    enter_call(&part->job, "sample");
#pragma omp parallel num_threads(config->threads) if (config->threads > 1)
    {
        guarded copy = guarded_new(row_bytes);
#pragma omp for schedule(static, 1)
        for (size_t i = 0; i < part->runs->len; i++) {
            pixel_run pixels = g_array_index(part->runs, pixel_run, i);
            if (g_atomic_pointer_get(&failure))
                continue;
            keep_first_failure(&failure, sample_run(part, pixels, &copy));
            /* Rows are often whole vectors, which hides a loop that rounds its count up. The entry
             * may refuse this count, and its pixels are not kept. */
            pixels.count = MIN(pixels.count, 1 + 2 * i);
            if (!config->batch && i < 16 && !g_atomic_pointer_get(&failure))
                sample_between_guards(part, pixels, &copy);
        }
        guarded_clear(&copy);
    }
    leave_call(&part->job, failure);
}

static void sample_frame_between_guards(const trial_part *part) {
    uint8_t *home = part->target.data;
    size_t stride = (size_t)part->target.stride;
    size_t row_bytes = part->frame.width * part->trial->item_bytes;
    size_t size = (part->frame.height - 1) * stride + row_bytes;
    g_auto(guarded) copy = guarded_new(size);
    guarded_fill(&copy, home, size);
    enter_call(&part->job, "sample_frame");
    const char *failure = entry_of(part)->sample_frame(
        part->job.state, &part->frame, (graze_pixels){copy.bytes, part->target.stride});
    guarded_check(&copy);
    for (size_t end = row_bytes; end < size; end += stride)
        if (memcmp(copy.bytes + end, home + end, stride - row_bytes) != 0)
            abandon_call("wrote past the end of a row");
    memcpy(home, copy.bytes, size);
    leave_call(&part->job, failure);
}

/* A driver gives whole frames, of which each material keeps its own pixels. */
static void read_between_guards(const trial_part *part) {
    const bench_trial *trial = part->trial;
    g_auto(guarded) copy = guarded_new(trial->output_bytes);
    guarded_fill(&copy, trial->output, trial->output_bytes);
    enter_call(&part->job, "read");
    const char *failure =
        entry_of(part)->read(part->job.state, &(graze_pixels){copy.bytes, part->target.stride});
    guarded_check(&copy);
    for (size_t i = 0; i < part->runs->len; i++) {
        pixel_run pixels = g_array_index(part->runs, pixel_run, i);
        memcpy(pixels_of(part, pixels), copy.bytes + pixels.first * trial->item_bytes,
               pixels.count * trial->item_bytes);
    }
    leave_call(&part->job, failure);
}

/* Each level lies apart, as an overrun into the next would be built over. */
static void build_between_guards(const contender_job *job, const char *name,
                                 const char *(*call)(void *, const graze_pixels *)) {
    const pyramid *chain = job->chain;
    /* A cube map's levels, with all its faces, are fewer than a ripmap's. */
    guarded copies[GRAZE_MAX_LEVELS];
    graze_pixels targets[GRAZE_MAX_LEVELS];
    uint32_t levels = chain->layout.level_count, count = levels * chain->layout.layer_count;
    for (uint32_t i = 0; i < count; i++) {
        targets[i] = chain->targets[i];
        if (i % levels == 0)
            continue;
        size_t bytes = (size_t)targets[i].stride * chain->levels[i % levels].height;
        copies[i] = guarded_new(bytes);
        guarded_fill(&copies[i], targets[i].data, bytes);
        targets[i].data = copies[i].bytes;
    }
    enter_call(job, name);
    const char *failure = call(job->state, targets);
    for (uint32_t i = 0; i < count; i++)
        if (i % levels)
            guarded_check(&copies[i]);
    leave_call(job, failure);
    for (uint32_t i = 0; i < count; i++)
        if (i % levels) {
            memcpy(chain->targets[i].data, copies[i].bytes, copies[i].size);
            guarded_clear(&copies[i]);
        }
}

void produce_part(const trial_part *part) {
    const contender_job *job = &part->job;
    const graze_plugin_entry *entry = entry_of(part);
    if (!job->contender->plugin || is_shaded(part)) {
        run_part(part);
        if (entry->build && entry->read)
            CALL_ENTRY(job, read, job->state, job->chain->targets);
    } else if (entry->build) {
        build_between_guards(job, "build", entry->build);
        if (entry->read)
            build_between_guards(job, "read", entry->read);
    } else if (entry->sample) {
        sample_runs_between_guards(part);
    } else if (entry->sample_frame) {
        sample_frame_between_guards(part);
    } else if (CALL_ENTRY(job, draw, job->state)) {
        read_between_guards(part);
    }
}
