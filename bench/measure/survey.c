/* Measures every frame, decides what to keep at each threshold, and finds what that costs. */
#include "measure.h"

/* The decision's error is found on this many frames of a path, evenly spread. */
enum { JUDGED_FRAMES = 8 };

static double mean_level(const graze_level_counts *counts) {
    double sum = 0;
    for (uint32_t level = 0; level < counts->level_count; level++)
        sum += (double)(counts->reference - counts->fragments[level]);
    return sum / (double)counts->reference;
}

static void note_uses(survey *found, const census *taken) {
    const subject *shown = found->shown;
    g_autofree graze_level_counts *totals = g_new0(graze_level_counts, shown->material_count);
    for (size_t i = 0; i < shown->object_count; i++) {
        const graze_level_counts *counts = &taken->objects[i];
        if (counts->reference == 0)
            continue;
        graze_level_counts *total = &totals[shown->object_materials[i]];
        total->level_count = counts->level_count;
        total->reference += counts->reference;
        total->magnified += counts->magnified;
        for (uint32_t level = 0; level < counts->level_count; level++)
            total->fragments[level] += counts->fragments[level];
    }
    for (size_t i = 0; i < shown->material_count; i++) {
        texture_use *use = &found->uses[i];
        if (totals[i].reference == 0)
            continue;
        use->fragments += (double)totals[i].reference;
        use->magnified += (double)totals[i].magnified;
        use->last_mean_level = mean_level(&totals[i]);
        if (use->frames_seen++ == 0)
            use->first_mean_level = use->last_mean_level;
    }
}

static void note_demands(survey *found, const census *taken) {
    for (size_t i = 0; i < found->shown->object_count; i++) {
        const graze_level_counts *counts = &taken->objects[i];
        graze_level_counts *most = &found->objects[i];
        if (counts->level_count == 0)
            continue;
        uint32_t needed = graze_first_level_to_keep(counts, found->settings.threshold);
        uint32_t before = graze_first_level_to_keep(most, found->settings.threshold);
        if (most->level_count == 0 || needed < before ||
            (needed == before && counts->reference > most->reference))
            *most = *counts;
        for (decision *choice = found->decisions; choice < found->decisions + DECISION_COUNT;
             choice++) {
            uint32_t *first_level = &choice->first_levels[found->shown->object_materials[i]];
            *first_level = MIN(*first_level, graze_first_level_to_keep(counts, choice->threshold));
        }
    }
}

static void count_frames(survey *found, stand_in *whole) {
    const survey_settings *settings = &found->settings;
    schedule *schedules[POLICY_COUNT] = {0};
    for (policy kind = 0; kind < POLICY_COUNT && found->outcomes; kind++)
        schedules[kind] = schedule_new(&settings->how, found->shown, kind, settings->scheduling);
    for (uint32_t frame = 0; frame < settings->frame_count; frame++) {
        show_progress("measuring, frame", frame, settings->frame_count);
        g_autoptr(workload) load =
            workload_new(found->shown, settings->port, &settings->path[frame]);
        /* A mesh that is out of view is an answer; a plane that covers nothing is a mistake. */
        if (!found->shown->world->model)
            require_coverage(load);
        census taken = take_census(&settings->how, settings->way, load);
        note_uses(found, &taken);
        note_demands(found, &taken);
        if (frame + 1 == settings->frame_count)
            found->picture = draw_levels(load, taken.levels);
        g_autoptr(image) full = found->outcomes ? paint_from_levels(whole, load, NULL) : NULL;
        for (policy kind = 0; kind < POLICY_COUNT && found->outcomes; kind++)
            found->outcomes[frame][kind] = schedule_step(
                schedules[kind], load, &settings->path[frame], &taken, settings->threshold, full);
        census_clear(&taken);
    }
    for (policy kind = 0; kind < POLICY_COUNT; kind++)
        g_clear_pointer(&schedules[kind], schedule_free);
}

static void judge_decisions(survey *found, stand_in *whole) {
    const survey_settings *settings = &found->settings;
    g_autoptr(stand_in) dropped = stand_in_new(&settings->how, found->shown);
    uint32_t judged = MIN(JUDGED_FRAMES, settings->frame_count);
    for (uint32_t i = 0; i < judged; i++) {
        const camera *lens = &settings->path[i * (settings->frame_count - 1) / MAX(1, judged - 1)];
        g_autoptr(workload) load = workload_new(found->shown, settings->port, lens);
        g_autoptr(image) full = paint_from_levels(whole, load, NULL);
        for (decision *choice = found->decisions; choice < found->decisions + DECISION_COUNT;
             choice++) {
            g_autoptr(image) painted = paint_from_levels(dropped, load, choice->first_levels);
            compare_paintings(load, full, painted, &choice->total_error, choice->errors);
        }
    }
}

survey *survey_new(subject *shown, const survey_settings *settings) {
    const double thresholds[DECISION_COUNT] = {settings->threshold, 0, 0.15, 0.3};
    survey *found = g_new(survey, 1);
    *found = (survey){.settings = *settings,
                      .shown = shown,
                      .objects = g_new0(graze_level_counts, shown->object_count),
                      .uses = g_new0(texture_use, shown->material_count),
                      .outcomes = settings->frame_count > 1
                                      ? g_malloc_n(settings->frame_count, sizeof *found->outcomes)
                                      : NULL};
    for (size_t k = 0; k < DECISION_COUNT; k++) {
        decision *choice = &found->decisions[k];
        *choice = (decision){.threshold = thresholds[k],
                             .first_levels = g_new(uint32_t, shown->material_count),
                             .errors = g_new0(error_sum, shown->material_count)};
        for (size_t i = 0; i < shown->material_count; i++)
            choice->first_levels[i] = level_count_of(&shown->materials[i]) - 1;
    }
    g_autoptr(stand_in) whole = stand_in_new(&settings->how, shown);
    count_frames(found, whole);
    judge_decisions(found, whole);
    clear_progress();
    return found;
}

void survey_free(survey *found) {
    for (size_t k = 0; k < DECISION_COUNT; k++) {
        g_free(found->decisions[k].first_levels);
        g_free(found->decisions[k].errors);
    }
    g_free(found->objects);
    g_free(found->uses);
    g_free(found->outcomes);
    image_free(found->picture);
    g_free(found);
}
