#include "material_draw.h"

#include "contenders/faults.h"
#include "guards.h"

static const graze_plugin_entry *entry_of(const material_draw *draw) {
    return &draw->job.contender->entry;
}

bool end_call(const material_draw *draw, const char *failure) {
    char **refusal = draw->trial->refusal;
    if (refusal && failure && !*refusal)
        *refusal = label_of_text(failure);
    leave_call(&draw->job, refusal ? NULL : failure);
    return !failure;
}

static bool is_shaded(const material_draw *draw) {
    return draw->job.contender->shader && (draw->trial->config.batch || draw->quads);
}

static uint8_t *pixels_of(const material_draw *draw, pixel_run pixels) {
    return draw->trial->output + pixels.first * draw->trial->item_bytes;
}

static void shade_batches(const material_draw *draw) {
    const run_config *config = &draw->trial->config;
#pragma omp parallel for schedule(dynamic, 4) num_threads(config->threads) if (config->threads > 1)
    for (size_t i = 0; i < draw->runs->len; i++) {
        pixel_run pixels = g_array_index(draw->runs, pixel_run, i);
        graze_coordinates at = coordinates_at(draw->trial->workload->uvs, pixels.first);
        config->contender->shader->sample_batches(draw->state, &at, pixels.count, config->batch,
                                                  pixels_of(draw, pixels));
    }
}

static void shade_quads(const material_draw *draw) {
    const run_config *config = &draw->trial->config;
    const size_t batch = config->batch / QUAD_PIXELS;
    const size_t turn = MOST_QUADS_A_CALL - (batch ? MOST_QUADS_A_CALL % batch : 0);
    graze_pixels frame = pixels_at(draw->trial->workload->canvas, 0, 0);
#pragma omp parallel for schedule(dynamic) num_threads(config->threads) if (config->threads > 1)
    for (size_t i = 0; i < draw->quad_count; i += turn) {
        size_t count = MIN(turn, draw->quad_count - i);
        if (!batch) {
            config->contender->shader->sample_quads(draw->state, draw->quads + i, count, frame);
            continue;
        }
        const float *u = draw->quad_coordinates + QUAD_PIXELS * i;
        config->contender->sample_quad_batches(
            draw->state, (quad_list){draw->quads + i, u, u + QUAD_PIXELS * draw->quad_count, count},
            batch, frame);
    }
}

static const char *sample_run(const material_draw *draw, pixel_run pixels) {
    const bench_trial *trial = draw->trial;
    uint32_t batch = trial->config.batch ? trial->config.batch : pixels.count;
    const char *failure = NULL;
    for (uint32_t done = 0; done < pixels.count && !failure; done += batch) {
        size_t first = pixels.first + done;
        graze_coordinates at = coordinates_at(trial->workload->uvs, first);
        failure = entry_of(draw)->sample(draw->state, &at, MIN(batch, pixels.count - done),
                                         trial->output + first * trial->item_bytes);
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

static char *sample_runs(const material_draw *draw) {
    uint32_t threads = draw->trial->config.threads;
    char *failure = NULL;
#pragma omp parallel for schedule(dynamic, 4) num_threads(threads) if (threads > 1)
    for (size_t i = 0; i < draw->runs->len; i++)
        if (!g_atomic_pointer_get(&failure))
            keep_first_failure(&failure, sample_run(draw, g_array_index(draw->runs, pixel_run, i)));
    return failure;
}

/* Frees the copy that keep_first_failure made. */
static void end_sampling(const material_draw *draw, char *failure) {
    end_call(draw, failure);
    g_free(failure);
}

static bool draw_triangles(const material_draw *draw) {
    enter_call(&draw->job, "draw");
    return end_call(draw, entry_of(draw)->draw(draw->state));
}

void run_draw(const material_draw *draw) {
    if (is_shaded(draw)) {
        enter_call(&draw->job, "sample");
        (draw->quads ? shade_quads : shade_batches)(draw);
        end_call(draw, NULL);
    } else if (entry_of(draw)->sample) {
        enter_call(&draw->job, "sample");
        end_sampling(draw, sample_runs(draw));
    } else if (entry_of(draw)->draw) {
        draw_triangles(draw);
    } else {
        enter_call(&draw->job, "sample_frame");
        end_call(draw, entry_of(draw)->sample_frame(draw->state, &draw->frame, draw->target));
    }
}

static const char *sample_into(guarded *copy, const material_draw *draw, pixel_run pixels) {
    graze_coordinates at = coordinates_at(draw->trial->workload->uvs, pixels.first);
    guarded_fill(copy, pixels_of(draw, pixels), pixels.count * draw->trial->item_bytes);
    const char *failure = entry_of(draw)->sample(draw->state, &at, pixels.count, copy->bytes);
    guarded_check(copy);
    return failure;
}

static const char *sample_run_between_guards(guarded *copy, const material_draw *draw,
                                             pixel_run pixels) {
    uint32_t batch = draw->trial->config.batch ? draw->trial->config.batch : pixels.count;
    const char *failure = NULL;
    for (uint32_t done = 0; done < pixels.count && !failure; done += batch) {
        pixel_run part = {pixels.first + done, MIN(batch, pixels.count - done)};
        failure = sample_into(copy, draw, part);
        memcpy(pixels_of(draw, part), copy->bytes, copy->size);
    }
    return failure;
}

/* Rows go to the threads in turn, so that each of them has a part in the output. */
static char *sample_runs_between_guards(const material_draw *draw) {
    const run_config *config = &draw->trial->config;
    size_t row_bytes = draw->area.width * draw->trial->item_bytes;
    char *failure = NULL;
#pragma omp parallel num_threads(config->threads) if (config->threads > 1)
    {
        guarded copy = guarded_new(row_bytes);
#pragma omp for schedule(static, 1)
        for (size_t i = 0; i < draw->runs->len; i++) {
            pixel_run pixels = g_array_index(draw->runs, pixel_run, i);
            if (g_atomic_pointer_get(&failure))
                continue;
            keep_first_failure(&failure, sample_run_between_guards(&copy, draw, pixels));
            /* Rows are often whole vectors, which hides a loop that rounds its count up. The entry
             * may refuse this count, and its pixels are not kept. */
            pixels.count = MIN(pixels.count, 1 + 2 * i);
            if (!config->batch && i < 16 && !g_atomic_pointer_get(&failure))
                sample_into(&copy, draw, pixels);
        }
        guarded_clear(&copy);
    }
    return failure;
}

static const char *sample_frame_between_guards(const material_draw *draw) {
    uint8_t *home = draw->target.data;
    size_t stride = (size_t)draw->target.stride;
    size_t row_bytes = draw->frame.width * draw->trial->item_bytes;
    size_t size = (draw->frame.height - 1) * stride + row_bytes;
    g_auto(guarded) copy = guarded_new(size);
    guarded_fill(&copy, home, size);
    const char *failure = entry_of(draw)->sample_frame(
        draw->state, &draw->frame, (graze_pixels){copy.bytes, draw->target.stride});
    guarded_check(&copy);
    for (size_t end = row_bytes; end < size; end += stride)
        if (memcmp(copy.bytes + end, home + end, stride - row_bytes) != 0)
            abandon_call("wrote past the end of a row");
    memcpy(home, copy.bytes, size);
    return failure;
}

/* A driver gives whole frames, of which each material keeps its own pixels. */
static const char *read_between_guards(const material_draw *draw) {
    const bench_trial *trial = draw->trial;
    g_auto(guarded) copy = guarded_new(trial->output_bytes);
    guarded_fill(&copy, trial->output, trial->output_bytes);
    const char *failure =
        entry_of(draw)->read(draw->state, &(graze_pixels){copy.bytes, draw->target.stride});
    guarded_check(&copy);
    for (size_t i = 0; i < draw->runs->len; i++) {
        pixel_run pixels = g_array_index(draw->runs, pixel_run, i);
        memcpy(pixels_of(draw, pixels), copy.bytes + pixels.first * trial->item_bytes,
               pixels.count * trial->item_bytes);
    }
    return failure;
}

void run_draw_between_guards(const material_draw *draw) {
    if (is_shaded(draw)) {
        run_draw(draw);
    } else if (entry_of(draw)->sample) {
        enter_call(&draw->job, "sample");
        end_sampling(draw, sample_runs_between_guards(draw));
    } else if (entry_of(draw)->draw) {
        if (!draw_triangles(draw))
            return;
        enter_call(&draw->job, "read");
        end_call(draw, read_between_guards(draw));
    } else {
        enter_call(&draw->job, "sample_frame");
        end_call(draw, sample_frame_between_guards(draw));
    }
}
