/* frames.csv and frames/: one input's truths, and each filter's frame and dolly on it.
 * A run's pictures are numbered in this order: the first row's truth; each filter's frame; the
 * truth of each other reference; and each filter's dolly. Release 0.1 had only the first two kinds.
 */
#include "details.h"

#include "image/codecs/writers.h"
#include "image/conversion.h"
#include "results/csv.h"
#include "workload/dolly.h"

#include <stdlib.h>

static const bench_case *filter_at(const details *extras, guint index) {
    return extras->pictured_cases->pdata[index];
}

static reference nth_reference(const details *extras, guint index) {
    return (filter_at(extras, 0)->weighting + index) % REFERENCE_KINDS;
}

static guint number_of_truth(const details *extras, guint index) {
    return index ? extras->pictured_cases->len + index : 0;
}

static guint number_of_dolly(const details *extras, guint index) {
    return extras->pictured_cases->len + REFERENCE_KINDS + index;
}

static bool shows_a_new_frame(const details *extras, const bench_case *item) {
    if (!extras->pictured || item->input->first_kernel != extras->pictured->first_kernel ||
        item->config.contender->role != ROLE_SAMPLER)
        return false;
    for (guint i = 0; i < extras->pictured_cases->len; i++) {
        const bench_case *earlier = filter_at(extras, i);
        if (earlier->input == item->input && earlier->config.contender == item->config.contender &&
            earlier->config.n == item->config.n)
            return false;
    }
    return true;
}

void choose_pictures(details *extras, const case_list *judged) {
    for (size_t i = 0; i < judged->cases->len; i++) {
        bench_case *item = case_at(judged, i);
        if (!extras->pictured && item->config.contender->role == ROLE_SAMPLER &&
            !item->input->too_large_for_truth)
            extras->pictured = item->input;
        if (shows_a_new_frame(extras, item))
            g_ptr_array_add(extras->pictured_cases, item);
    }
    if (extras->pictured)
        g_ptr_array_set_size(extras->pictures,
                             (int)number_of_dolly(extras, extras->pictured_cases->len));
}

static bool is_plain_rgba(graze_format format) {
    return format == GRAZE_FORMAT_RGBA8 || format == GRAZE_FORMAT_RGBA16;
}

static void keep_picture(details *extras, guint number, const image *picture) {
    g_autoptr(image) shown = is_plain_rgba(picture->format)
                                 ? NULL
                                 : viewable_image(picture, extras->pictured->desc.color, NULL);
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    png_write(stream, shown ? shown : picture, NULL);
    fclose(stream);
    extras->pictures->pdata[number] = g_bytes_new_with_free_func(bytes, size, free, bytes);
}

static void keep_truths(details *extras, const bench_case *item, const bench_workload *workload,
                        const truth *exact) {
    for (guint i = 0; i < REFERENCE_KINDS; i++) {
        reference weighting = nth_reference(extras, i);
        g_autoptr(truth) other =
            weighting == item->weighting ? NULL : truth_cached(workload, weighting);
        const image *canvas = workload->canvas;
        g_autoptr(image) picture =
            image_new(canvas->width, canvas->height,
                      is_plain_rgba(canvas->format) ? GRAZE_FORMAT_RGBA8 : canvas->format);
        draw_truth(other ? other : exact, picture);
        keep_picture(extras, number_of_truth(extras, i), picture);
    }
}

void note_frame(details *extras, const bench_case *item, const bench_workload *workload,
                const truth *exact) {
    guint index;
    if (!g_ptr_array_find(extras->pictured_cases, item, &index))
        return;
    if (!extras->pictures->pdata[0])
        keep_truths(extras, item, workload, exact);
    keep_picture(extras, 1 + index, workload->canvas);
    /* No move of the camera changes a cube map's directions, so it has no dolly. */
    if (!extras->film && workload->covered && !item->input->desc.is_cube)
        extras->film = film_set_new(workload, exact);
    g_autoptr(image) dolly =
        extras->film ? film_filter(extras->film, &item->config, workload) : NULL;
    if (dolly)
        keep_picture(extras, number_of_dolly(extras, index), dolly);
    else
        extras->pictures->pdata[number_of_dolly(extras, index)] = g_bytes_new(NULL, 0);
}

static char *name_of_picture(const details *extras, guint number) {
    guint filters = extras->pictured_cases->len;
    if (number == 0)
        return g_strdup("truth");
    if (number <= filters)
        return g_strdup(filter_at(extras, number - 1)->name);
    if (number < number_of_dolly(extras, 0))
        return g_strconcat(
            "truth/reference:", REFERENCE_NAMES[nth_reference(extras, number - filters)], NULL);
    return g_strdup_printf("dolly:%d/%s", DOLLY_STEPS,
                           filter_at(extras, number - number_of_dolly(extras, 0))->name);
}

void stage_pictures(const details *extras, output_folder *folder) {
    g_autoptr(GString) csv = csv_new("name,file,hash");
    guint files = 0;
    for (guint number = 0; number < extras->pictures->len; number++) {
        GBytes *png = extras->pictures->pdata[number];
        if (g_bytes_get_size(png) == 0)
            continue;
        g_autofree char *name = name_of_picture(extras, number);
        g_autofree char *file = numbered_file(RESULT_RUN, files++);
        csv_row(csv, "ssh", name, file,
                hash_bytes(0, g_bytes_get_data(png, NULL), g_bytes_get_size(png)));
        stage_bytes(folder, file, png);
    }
    fputs(csv->str, stage_file(folder, "frames.csv"));
}
