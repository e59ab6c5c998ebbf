/* A survey's files, and its table. */
#include "measure.h"

#include "support/output.h"

#include <math.h>

static const double MIB = 1024 * 1024;

/* Nothing seen is nothing changed. */
static double mae_of(const error_sum *sum) {
    return sum->count > 0 ? figures_of(sum).mae : 0;
}

/* With no decision, of every level. */
static double total_bytes(const subject *shown, const decision *choice) {
    double bytes = 0;
    for (size_t i = 0; i < shown->material_count; i++)
        bytes += resident_bytes(&shown->materials[i], choice ? choice->first_levels[i] : 0);
    return bytes;
}

static const char *trend_of(const texture_use *use) {
    double change = use->last_mean_level - use->first_mean_level;
    return use->frames_seen < 2 ? NULL
           : change < -0.25     ? "finer"
           : change > 0.25      ? "coarser"
                                : "steady";
}

static const char *object_name(const subject *shown, size_t object) {
    return shown->world->model ? object_at(shown->world->model, object)->name : shown->world->label;
}

static GString *levels_csv(const survey *found) {
    const subject *shown = found->shown;
    GString *csv = csv_new("object,texture,level,fragments,reference,ratio");
    for (size_t i = 0; i < shown->object_count; i++) {
        const graze_level_counts *counts = &found->objects[i];
        double visible = (double)counts->reference;
        for (uint32_t level = 0; level < counts->level_count; level++)
            csv_row(csv, "ssufff", object_name(shown, i),
                    shown->materials[shown->object_materials[i]].label, level,
                    (double)counts->fragments[level], visible,
                    visible > 0 ? (double)counts->fragments[level] / visible : NAN);
    }
    return csv;
}

static GString *residency_csv(const survey *found) {
    const decision *choice = &found->decisions[0];
    GString *csv = csv_new("texture,first_level,bytes_full,bytes_resident,mae_after_drop,width,"
                           "height,visible,magnified,trend");
    for (size_t i = 0; i < found->shown->material_count; i++) {
        const material *surface = &found->shown->materials[i];
        const texture_use *use = &found->uses[i];
        csv_row(csv, "sufffuuufs", surface->label, choice->first_levels[i],
                resident_bytes(surface, 0), resident_bytes(surface, choice->first_levels[i]),
                mae_of(&choice->errors[i]), surface->desc.width, surface->desc.height,
                use->frames_seen > 0, use->frames_seen ? use->magnified / use->fragments : NAN,
                trend_of(use));
    }
    return csv;
}

static bool repeats_chosen(const survey *found, const decision *choice) {
    return choice != found->decisions && choice->threshold == found->decisions[0].threshold;
}

static GString *thresholds_csv(const survey *found) {
    GString *csv = csv_new("threshold,bytes_full,bytes_resident,saved,mae");
    double full = total_bytes(found->shown, NULL);
    for (const decision *choice = found->decisions; choice < found->decisions + DECISION_COUNT;
         choice++) {
        double resident = total_bytes(found->shown, choice);
        if (!repeats_chosen(found, choice))
            csv_row(csv, "fffff", choice->threshold, full, resident, 1 - resident / full,
                    mae_of(&choice->total_error));
    }
    return csv;
}

static GString *path_csv(const survey *found) {
    GString *csv = csv_new("policy,frame,bytes_resident,pops,mae");
    for (policy kind = 0; kind < POLICY_COUNT && found->outcomes; kind++)
        for (uint32_t frame = 0; frame < found->settings.frame_count; frame++) {
            const frame_outcome *outcome = &found->outcomes[frame][kind];
            csv_row(csv, "sufuf", POLICY_NAMES[kind], frame, outcome->resident_bytes, outcome->pops,
                    outcome->mae);
        }
    return csv;
}

static void stage_csv(const char *folder, const char *name, GString *csv) {
    stage_text(folder, name, csv->str);
    g_string_free(csv, TRUE);
}

void write_survey(const survey *found, const char *folder) {
    stage_csv(folder, "levels.csv", levels_csv(found));
    stage_csv(folder, "residency.csv", residency_csv(found));
    stage_csv(folder, "thresholds.csv", thresholds_csv(found));
    stage_csv(folder, "path.csv", path_csv(found));
    png_write(stage_file(folder, "levels.png"), found->picture);
    commit_files();
}

static void print_textures(const survey *found) {
    const subject *shown = found->shown;
    const decision *choice = &found->decisions[0];
    int width = (int)strlen("texture");
    for (size_t i = 0; i < shown->material_count; i++)
        width = MAX(width, (int)strlen(shown->materials[i].label));
    printf("%-*s %11s %9s %10s %10s %7s %6s %9s  %s\n", width, "texture", "size", "keep from",
           "full KiB", "kept KiB", "saved", "MAE", "magnified", "trend");
    for (size_t i = 0; i < shown->material_count; i++) {
        const material *surface = &shown->materials[i];
        const texture_use *use = &found->uses[i];
        double full = resident_bytes(surface, 0);
        double kept = resident_bytes(surface, choice->first_levels[i]);
        g_autofree char *size = g_strdup_printf("%ux%u", surface->desc.width, surface->desc.height);
        printf("%-*s %11s  level %2u %10.1f %10.1f %6.2f%% ", width, surface->label, size,
               choice->first_levels[i], full / 1024, kept / 1024, 100 - 100 * kept / full);
        if (use->frames_seen)
            printf("%6.2f %8.1f%%  %s\n", mae_of(&choice->errors[i]),
                   100 * use->magnified / use->fragments, trend_of(use) ? trend_of(use) : "-");
        else
            puts("not visible");
    }
}

static void print_hidden_objects(const survey *found) {
    enum { MOST_NAMED = 12 };
    size_t count = 0;
    for (size_t i = 0; i < found->shown->object_count; i++)
        if (found->objects[i].level_count && found->objects[i].reference == 0 &&
            count++ < MOST_NAMED)
            printf("%s%s", count == 1 ? "\nObjects not visible: " : ", ",
                   object_name(found->shown, i));
    if (count > MOST_NAMED)
        printf(" and %zu more", count - MOST_NAMED);
    if (count)
        putchar('\n');
}

static void print_policies(const survey *found) {
    const survey_settings *settings = &found->settings;
    printf("\nStreaming over %u frames, %u measured a frame, answers %u frames late:\n%-20s %9s "
           "%6s %9s %10s\n",
           settings->frame_count, settings->scheduling.budget, settings->scheduling.latency,
           "policy", "mean MiB", "pops", "mean MAE", "worst MAE");
    for (policy kind = 0; kind < POLICY_COUNT; kind++) {
        frame_outcome sum = {0};
        double worst = 0;
        for (uint32_t frame = 0; frame < settings->frame_count; frame++) {
            const frame_outcome *outcome = &found->outcomes[frame][kind];
            sum = (frame_outcome){sum.resident_bytes + outcome->resident_bytes,
                                  sum.mae + fmax(outcome->mae, 0), sum.pops + outcome->pops};
            worst = fmax(worst, outcome->mae);
        }
        printf("%-20s %9.2f %6u %9.3f %10.3f\n", POLICY_NAMES[kind],
               sum.resident_bytes / settings->frame_count / MIB, sum.pops,
               sum.mae / settings->frame_count, worst);
    }
}

void print_survey(const survey *found) {
    print_textures(found);
    print_hidden_objects(found);
    if (found->outcomes)
        print_policies(found);
    double full = total_bytes(found->shown, NULL);
    printf("\n%9s %10s %7s %6s\n", "threshold", "kept MiB", "saved", "MAE");
    for (const decision *choice = found->decisions + 1; choice < found->decisions + DECISION_COUNT;
         choice++) {
        double kept = total_bytes(found->shown, choice);
        printf("%8g%% %10.2f %6.2f%% %6.2f\n", 100 * choice->threshold, kept / MIB,
               100 - 100 * kept / full, mae_of(&choice->total_error));
    }
    const decision *choice = &found->decisions[0];
    double saved = full - total_bytes(found->shown, choice);
    printf("\nAt a threshold of %g%%, dropping the levels finer than \"keep from\" saves %.2f of "
           "%.2f MiB (%.2f%%), at an MAE of %.2f.\n",
           100 * choice->threshold, saved / MIB, full / MIB, 100 * saved / full,
           mae_of(&choice->total_error));
}
