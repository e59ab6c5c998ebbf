#include "report_tables.h"

#include "results/columns.h"
#include "results/csv.h"

#include <math.h>

static const double MIB = 1024 * 1024;

/* Nothing seen is nothing changed. */
static double mae_of(const error_sum *sum) {
    return sum->count > 0 ? figures_of(sum).mae : 0;
}

/* With no decision, of every level. */
static double total_bytes(const textured_scene *textured, const decision *choice) {
    double bytes = 0;
    for (size_t i = 0; i < textured->material_count; i++)
        bytes += resident_bytes(&textured->materials[i], choice ? choice->first_levels[i] : 0);
    return bytes;
}

static const char *trend_of(const texture_use *use) {
    double change = use->last_mean_level - use->first_mean_level;
    return use->frames_seen < 2 ? NULL
           : change < -0.25     ? "finer"
           : change > 0.25      ? "coarser"
                                : "steady";
}

static const char *object_name(const textured_scene *textured, size_t object) {
    return textured->scene->model ? object_at(textured->scene->model, object)->name
                                  : textured->scene->label;
}

static GString *levels_csv(const level_report *report) {
    const textured_scene *textured = report->textured;
    GString *csv = csv_new("object,texture,level,fragments,reference,ratio,schema");
    for (size_t i = 0; i < textured->object_count; i++) {
        const graze_level_counts *counts = &report->objects[i];
        double visible = (double)counts->reference;
        for (uint32_t level = 0; level < counts->level_count; level++)
            csv_row(csv, "ssufffu", object_name(textured, i),
                    textured->materials[textured->object_materials[i]].label, level,
                    (double)counts->fragments[level], visible,
                    visible > 0 ? (double)counts->fragments[level] / visible : NAN, SCHEMA);
    }
    return csv;
}

static GString *residency_csv(const level_report *report) {
    const decision *choice = &report->decisions[0];
    GString *csv = csv_new("texture,first_level,bytes_full,bytes_resident,mae_after_drop,width,"
                           "height,visible,magnified,trend,schema");
    for (size_t i = 0; i < report->textured->material_count; i++) {
        const bench_material *material = &report->textured->materials[i];
        const texture_use *use = &report->uses[i];
        csv_row(csv, "sufffuuufsu", material->label, choice->first_levels[i],
                resident_bytes(material, 0), resident_bytes(material, choice->first_levels[i]),
                mae_of(&choice->errors[i]), material->desc.width, material->desc.height,
                use->frames_seen > 0, use->frames_seen ? use->magnified / use->fragments : NAN,
                trend_of(use), SCHEMA);
    }
    return csv;
}

static bool repeats_chosen(const level_report *report, const decision *choice) {
    return choice != report->decisions && choice->threshold == report->decisions[0].threshold;
}

static GString *thresholds_csv(const level_report *report) {
    GString *csv = csv_new("threshold,bytes_full,bytes_resident,saved,mae,schema");
    double full = total_bytes(report->textured, NULL);
    for (const decision *choice = report->decisions; choice < report->decisions + DECISION_COUNT;
         choice++) {
        double resident = total_bytes(report->textured, choice);
        if (!repeats_chosen(report, choice))
            csv_row(csv, "fffffu", choice->threshold, full, resident, 1 - resident / full,
                    mae_of(&choice->total_error), SCHEMA);
    }
    return csv;
}

static GString *path_csv(const level_report *report) {
    GString *csv = csv_new("policy,frame,bytes_resident,pops,mae,schema");
    for (policy kind = 0; kind < POLICY_COUNT && report->outcomes; kind++)
        for (uint32_t frame = 0; frame < report->settings.frame_count; frame++) {
            const frame_outcome *outcome = &report->outcomes[frame][kind];
            csv_row(csv, "sufufu", POLICY_NAMES[kind], frame, outcome->resident_bytes,
                    outcome->pops, outcome->mae, SCHEMA);
        }
    return csv;
}

static void stage_csv(output_folder *folder, const char *name, GString *csv) {
    fputs(csv->str, stage_file(folder, name));
    g_string_free(csv, TRUE);
}

void write_level_report(const level_report *report, const char *description,
                        output_folder *folder) {
    stage_csv(folder, "levels.csv", levels_csv(report));
    stage_csv(folder, "residency.csv", residency_csv(report));
    stage_csv(folder, "thresholds.csv", thresholds_csv(report));
    stage_csv(folder, "path.csv", path_csv(report));
    png_write(stage_file(folder, "levels.png"), report->picture);
    stage_description(folder, description);
    commit_files(folder);
}

static void print_textures(const level_report *report) {
    const textured_scene *textured = report->textured;
    const decision *choice = &report->decisions[0];
    int width = (int)strlen("texture");
    for (size_t i = 0; i < textured->material_count; i++)
        width = MAX(width, (int)strlen(textured->materials[i].label));
    printf("%-*s %11s %9s %10s %10s %7s %6s %9s  %s\n", width, "texture", "size", "keep from",
           "full KiB", "kept KiB", "saved", "MAE", "magnified", "trend");
    for (size_t i = 0; i < textured->material_count; i++) {
        const bench_material *material = &textured->materials[i];
        const texture_use *use = &report->uses[i];
        double full = resident_bytes(material, 0);
        double kept = resident_bytes(material, choice->first_levels[i]);
        g_autofree char *size =
            g_strdup_printf("%ux%u", material->desc.width, material->desc.height);
        printf("%-*s %11s  level %2u %10.1f %10.1f %6.2f%% ", width, material->label, size,
               choice->first_levels[i], full / 1024, kept / 1024, 100 - 100 * kept / full);
        if (use->frames_seen)
            printf("%6.2f %8.1f%%  %s\n", mae_of(&choice->errors[i]),
                   100 * use->magnified / use->fragments, trend_of(use) ? trend_of(use) : "-");
        else
            puts("not visible");
    }
}

static void print_hidden_objects(const level_report *report) {
    enum { MOST_NAMED = 12 };
    size_t count = 0;
    for (size_t i = 0; i < report->textured->object_count; i++)
        if (report->objects[i].level_count && report->objects[i].reference == 0 &&
            count++ < MOST_NAMED)
            printf("%s%s", count == 1 ? "\nObjects not visible: " : ", ",
                   object_name(report->textured, i));
    if (count > MOST_NAMED)
        printf(" and %zu more", count - MOST_NAMED);
    if (count)
        putchar('\n');
}

static void print_policies(const level_report *report) {
    const report_settings *settings = &report->settings;
    printf("\nStreaming over %u frames, %u measured a frame, answers %u frames late:\n%-20s %9s "
           "%6s %9s %10s\n",
           settings->frame_count, settings->scheduling.budget, settings->scheduling.latency,
           "policy", "mean MiB", "pops", "mean MAE", "worst MAE");
    for (policy kind = 0; kind < POLICY_COUNT; kind++) {
        frame_outcome sum = {0};
        double worst = 0;
        for (uint32_t frame = 0; frame < settings->frame_count; frame++) {
            const frame_outcome *outcome = &report->outcomes[frame][kind];
            sum = (frame_outcome){sum.resident_bytes + outcome->resident_bytes,
                                  sum.mae + fmax(outcome->mae, 0), sum.pops + outcome->pops};
            worst = fmax(worst, outcome->mae);
        }
        printf("%-20s %9.2f %6u %9.3f %10.3f\n", POLICY_NAMES[kind],
               sum.resident_bytes / settings->frame_count / MIB, sum.pops,
               sum.mae / settings->frame_count, worst);
    }
}

void print_level_report(const level_report *report) {
    print_textures(report);
    print_hidden_objects(report);
    if (report->outcomes)
        print_policies(report);
    double full = total_bytes(report->textured, NULL);
    printf("\n%9s %10s %7s %6s\n", "threshold", "kept MiB", "saved", "MAE");
    for (const decision *choice = report->decisions + 1;
         choice < report->decisions + DECISION_COUNT; choice++) {
        double kept = total_bytes(report->textured, choice);
        printf("%8g%% %10.2f %6.2f%% %6.2f\n", 100 * choice->threshold, kept / MIB,
               100 - 100 * kept / full, mae_of(&choice->total_error));
    }
    const decision *choice = &report->decisions[0];
    double saved = full - total_bytes(report->textured, choice);
    printf("\nAt a threshold of %g%%, dropping the levels finer than \"keep from\" saves %.2f of "
           "%.2f MiB (%.2f%%), at an MAE of %.2f.\n",
           100 * choice->threshold, saved / MIB, full / MIB, 100 * saved / full,
           mae_of(&choice->total_error));
}
