/* Measures every frame, decides what to keep at each threshold, and finds what that costs. */
#include "level_report.h"

#include "level_override.h"
#include "picture.h"

/* The decision's error is found on this many frames of a path, evenly spread. */
enum { JUDGED_FRAMES = 8 };

static double mean_level(const graze_level_counts *counts) {
    double sum = 0;
    for (uint32_t level = 0; level < counts->level_count; level++)
        sum += (double)(counts->reference - counts->fragments[level]);
    return sum / (double)counts->reference;
}

static void note_uses(level_report *report, const frame_level_counts *counted) {
    const textured_scene *textured = report->textured;
    g_autofree graze_level_counts *totals = g_new0(graze_level_counts, textured->material_count);
    for (size_t i = 0; i < textured->object_count; i++) {
        const graze_level_counts *counts = &counted->objects[i];
        if (counts->reference == 0)
            continue;
        graze_level_counts *total = &totals[textured->object_materials[i]];
        total->level_count = counts->level_count;
        total->reference += counts->reference;
        total->magnified += counts->magnified;
        for (uint32_t level = 0; level < counts->level_count; level++)
            total->fragments[level] += counts->fragments[level];
    }
    for (size_t i = 0; i < textured->material_count; i++) {
        texture_use *use = &report->uses[i];
        if (totals[i].reference == 0)
            continue;
        use->fragments += (double)totals[i].reference;
        use->magnified += (double)totals[i].magnified;
        use->last_mean_level = mean_level(&totals[i]);
        if (use->frames_seen++ == 0)
            use->first_mean_level = use->last_mean_level;
    }
}

static void note_demands(level_report *report, const frame_level_counts *counted) {
    for (size_t i = 0; i < report->textured->object_count; i++) {
        const graze_level_counts *counts = &counted->objects[i];
        graze_level_counts *most = &report->objects[i];
        if (counts->level_count == 0)
            continue;
        uint32_t needed = graze_first_level_to_keep(counts, report->settings.threshold);
        uint32_t before = graze_first_level_to_keep(most, report->settings.threshold);
        if (most->level_count == 0 || needed < before ||
            (needed == before && counts->reference > most->reference))
            *most = *counts;
        for (decision *choice = report->decisions; choice < report->decisions + DECISION_COUNT;
             choice++) {
            uint32_t *first_level = &choice->first_levels[report->textured->object_materials[i]];
            *first_level = MIN(*first_level, graze_first_level_to_keep(counts, choice->threshold));
        }
    }
}

static void count_frames(level_report *report, level_override *whole) {
    const report_settings *settings = &report->settings;
    schedule *schedules[POLICY_COUNT] = {0};
    for (policy kind = 0; kind < POLICY_COUNT && report->outcomes; kind++)
        schedules[kind] =
            schedule_new(&settings->config, report->textured, kind, settings->scheduling);
    for (uint32_t frame = 0; frame < settings->frame_count; frame++) {
        show_progress("measuring, frame", frame, settings->frame_count);
        g_autoptr(bench_workload) workload =
            workload_new(report->textured, settings->viewport, &settings->path[frame]);
        /* A mesh that is out of view is an answer; a plane that covers nothing is a mistake. */
        if (!report->textured->scene->model)
            require_covered_pixel(workload);
        frame_level_counts counted = count_frame_levels(&settings->config, settings->way, workload);
        note_uses(report, &counted);
        note_demands(report, &counted);
        if (frame + 1 == settings->frame_count)
            report->picture = draw_levels(workload, counted.levels);
        g_autoptr(image) full = report->outcomes ? render_from_levels(whole, workload, NULL) : NULL;
        for (policy kind = 0; kind < POLICY_COUNT && report->outcomes; kind++)
            report->outcomes[frame][kind] =
                schedule_step(schedules[kind], workload, &settings->path[frame], &counted,
                              settings->threshold, full);
        frame_level_counts_clear(&counted);
    }
    for (policy kind = 0; kind < POLICY_COUNT; kind++)
        g_clear_pointer(&schedules[kind], schedule_free);
}

static void judge_decisions(level_report *report, level_override *whole) {
    const report_settings *settings = &report->settings;
    g_autoptr(level_override) dropped = level_override_new(&settings->config, report->textured);
    uint32_t judged = MIN(JUDGED_FRAMES, settings->frame_count);
    for (uint32_t i = 0; i < judged; i++) {
        const bench_camera *camera =
            &settings->path[i * (settings->frame_count - 1) / MAX(1, judged - 1)];
        g_autoptr(bench_workload) workload =
            workload_new(report->textured, settings->viewport, camera);
        g_autoptr(image) full = render_from_levels(whole, workload, NULL);
        for (decision *choice = report->decisions; choice < report->decisions + DECISION_COUNT;
             choice++) {
            g_autoptr(image) rendered = render_from_levels(dropped, workload, choice->first_levels);
            compare_frames(workload, full, rendered, &choice->total_error, choice->errors);
        }
    }
}

level_report *level_report_new(textured_scene *textured, const report_settings *settings) {
    const double thresholds[DECISION_COUNT] = {settings->threshold, 0, 0.15, 0.3};
    level_report *report = g_new(level_report, 1);
    *report =
        (level_report){.settings = *settings,
                       .textured = textured,
                       .objects = g_new0(graze_level_counts, textured->object_count),
                       .uses = g_new0(texture_use, textured->material_count),
                       .outcomes = settings->frame_count > 1
                                       ? g_malloc_n(settings->frame_count, sizeof *report->outcomes)
                                       : NULL};
    for (size_t k = 0; k < DECISION_COUNT; k++) {
        decision *choice = &report->decisions[k];
        *choice = (decision){.threshold = thresholds[k],
                             .first_levels = g_new(uint32_t, textured->material_count),
                             .errors = g_new0(error_sum, textured->material_count)};
        for (size_t i = 0; i < textured->material_count; i++)
            choice->first_levels[i] = level_count_of(&textured->materials[i]) - 1;
    }
    g_autoptr(level_override) whole = level_override_new(&settings->config, textured);
    count_frames(report, whole);
    judge_decisions(report, whole);
    clear_progress();
    return report;
}

void level_report_free(level_report *report) {
    for (size_t k = 0; k < DECISION_COUNT; k++) {
        g_free(report->decisions[k].first_levels);
        g_free(report->decisions[k].errors);
    }
    g_free(report->objects);
    g_free(report->uses);
    g_free(report->outcomes);
    image_free(report->picture);
    g_free(report);
}
