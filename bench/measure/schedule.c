#include "schedule.h"

#include "level_override.h"

#include <math.h>

const char *const POLICY_NAMES[] = {"round-robin", "priority-hysteresis"};

typedef struct answer {
    uint32_t due_frame, entry, first_level;
} answer;

/* An object with a texture, as the scheduler numbers them. */
typedef struct entry {
    size_t object;
    double size_on_screen; /* in the frame before; 0 outside the view */
} entry;

struct schedule {
    const textured_scene *textured;
    schedule_settings settings;
    graze_residency *residency;
    level_override *dropped;
    GArray *entries, *answers;
    uint32_t *first_levels, frame;
};

schedule *schedule_new(const run_config *config, textured_scene *textured, policy kind,
                       schedule_settings settings) {
    schedule *self = g_new(schedule, 1);
    *self = (schedule){.textured = textured,
                       .settings = settings,
                       .dropped = level_override_new(config, textured),
                       .entries = g_array_new(FALSE, FALSE, sizeof(entry)),
                       .answers = g_array_new(FALSE, FALSE, sizeof(answer)),
                       .first_levels = g_new0(uint32_t, textured->material_count)};
    g_autofree uint32_t *textures = g_new(uint32_t, textured->object_count);
    g_autofree uint32_t *level_counts = g_new(uint32_t, textured->material_count);
    for (size_t i = 0; i < textured->material_count; i++)
        level_counts[i] = level_count_of(&textured->materials[i]);
    for (size_t i = 0; i < textured->object_count; i++)
        if (textured->object_materials[i] != NO_OBJECT) {
            textures[self->entries->len] = (uint32_t)textured->object_materials[i];
            g_array_append_vals(self->entries, &(entry){.object = i}, 1);
        }
    graze_residency_desc desc = {.object_count = self->entries->len,
                                 .texture_count = (uint32_t)textured->material_count,
                                 .object_textures = textures,
                                 .level_counts = level_counts,
                                 .budget = settings.budget,
                                 .prioritize = kind == POLICY_PRIORITY,
                                 .drop_delay = kind == POLICY_PRIORITY ? settings.hysteresis : 0};
    require_ok(graze_residency_create(&desc, &self->residency), "the scheduler");
    return self;
}

void schedule_free(schedule *self) {
    graze_residency_destroy(self->residency);
    level_override_free(self->dropped);
    g_array_unref(self->entries);
    g_array_unref(self->answers);
    g_free(self->first_levels);
    g_free(self);
}

static double size_on_screen(sphere bounds, const bench_camera *camera, const camera_axes *axes) {
    vec3 offset = minus(bounds.centre, camera->eye);
    const vec3 sides[] = {axes->right, times(axes->right, -1), axes->down, times(axes->down, -1)};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        vec3 outward = minus(sides[i], axes->forward);
        if (dot(offset, outward) > bounds.radius * length_of(outward))
            return 0;
    }
    return bounds.radius / fmax(length_of(offset), bounds.radius / 8);
}

/* From bounding spheres alone, which is all that an engine knows before it measures. */
static void give_hints(schedule *self, const uv_buffer *uvs, const bench_camera *camera) {
    camera_axes axes =
        axes_of(camera, (bench_viewport){.width = uvs->width, .height = uvs->height});
    double round_trip = (double)self->entries->len / self->settings.budget;
    for (uint32_t i = 0; i < self->entries->len; i++) {
        entry *known = &g_array_index(self->entries, entry, i);
        double size = size_on_screen(object_at(self->textured->scene->model, known->object)->bounds,
                                     camera, &axes);
        double levels_gained = size == 0 ? 0
                               : known->size_on_screen == 0
                                   ? 1
                                   : fmax(0, log2(size / known->size_on_screen));
        /* A quarter of a level is worth a whole round of waiting; being in view, a frame a frame.
         */
        require_ok(graze_residency_hint(self->residency, i,
                                        (float)(4 * levels_gained * round_trip + (size > 0))),
                   "the scheduler");
        known->size_on_screen = size;
    }
}

static void exchange_measurements(schedule *self, const frame_level_counts *counted,
                                  double threshold) {
    g_autofree uint32_t *asked = g_new(uint32_t, self->settings.budget);
    uint32_t count = graze_residency_begin_frame(self->residency, asked);
    for (uint32_t i = 0; i < count; i++) {
        const graze_level_counts *counts =
            &counted->objects[g_array_index(self->entries, entry, asked[i]).object];
        answer late = {self->frame + self->settings.latency, asked[i],
                       graze_first_level_to_keep(counts, threshold)};
        g_array_append_val(self->answers, late);
    }
    const answer *oldest = (const answer *)self->answers->data;
    for (; self->answers->len && oldest->due_frame == self->frame;
         g_array_remove_index(self->answers, 0))
        require_ok(graze_residency_report(self->residency, oldest->entry, oldest->first_level),
                   "the scheduler");
}

/* Whether some fragment of the material uses a level finer than this one. */
static bool is_missed(const textured_scene *textured, const frame_level_counts *counted,
                      size_t material_index, uint32_t first_level) {
    for (size_t i = 0; i < textured->object_count; i++)
        if (textured->object_materials[i] == (int32_t)material_index &&
            counted->objects[i].fragments[first_level - 1] > 0)
            return true;
    return false;
}

frame_outcome schedule_step(schedule *self, bench_workload *workload, const bench_camera *camera,
                            const frame_level_counts *counted, double threshold,
                            const image *full) {
    give_hints(self, workload->uvs, camera);
    exchange_measurements(self, counted, threshold);
    self->frame++;
    frame_outcome outcome = {0};
    for (uint32_t i = 0; i < self->textured->material_count; i++) {
        uint32_t level = graze_residency_first_level(self->residency, i);
        outcome.pops += level != self->first_levels[i] &&
                        is_missed(self->textured, counted, i, MAX(level, self->first_levels[i]));
        outcome.resident_bytes += resident_bytes(&self->textured->materials[i], level);
        self->first_levels[i] = level;
    }
    g_autoptr(image) rendered = render_from_levels(self->dropped, workload, self->first_levels);
    error_sum total = {0};
    compare_frames(workload, full, rendered, &total, NULL);
    outcome.mae = figures_of(&total).mae;
    return outcome;
}
