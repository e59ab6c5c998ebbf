#include "mips_plan.h"

#include "results/output.h"
#include "scene/texture_folder.h"
#include "scene/textures.h"
#include "support/input_files.h"

/* Of absolute paths: what follows the folder and its slash, or NULL for a path outside it. */
static const char *path_within(const char *path, const char *folder) {
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    bool is_within = strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
    return is_within ? path + length + (path[length] == '/') : NULL;
}

static bool is_on_disk(const char *spec) {
    return !is_builtin_texture(spec) && g_file_test(spec, G_FILE_TEST_EXISTS);
}

/* The deepest folder that holds all that was given, as it was typed. */
static char *common_folder(char **specs) {
    char *common = NULL;
    for (char **spec = specs; *spec; spec++) {
        if (!is_on_disk(*spec))
            continue;
        g_autofree char *path = g_canonicalize_filename(*spec, NULL);
        if (!common)
            common = is_texture_folder(*spec) ? g_strdup(path) : g_path_get_dirname(path);
        while (!path_within(path, common)) {
            g_autofree char *deeper = common;
            common = g_path_get_dirname(deeper);
        }
    }
    return common;
}

/* Nothing in an --out below the folder is an input. Where --out is the folder itself, or above it,
 * only the contents tell inputs from earlier outputs. */
static bool is_earlier_output(const char *path, const char *real_folder, const char *real_out) {
    g_autofree char *real = absolute_path(path);
    return path_within(real, real_out) &&
           (!path_within(real_folder, real_out) || is_own_export(path));
}

static void add_folder(GPtrArray *inputs, char *folder, const char *out) {
    g_autofree char *real_folder = resolved_path(folder);
    g_autofree char *real_out = resolved_path(out);
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    g_autoptr(GPtrArray) paths = list_texture_folder(folder);
    if (!paths->len)
        warn("the folder %s has no texture in it", folder);
    for (guint i = 0; i < paths->len; i++)
        if (is_earlier_output(paths->pdata[i], real_folder, real_out))
            g_ptr_array_add(left_out, paths->pdata[i]);
        else
            g_ptr_array_add(inputs, g_strdup(paths->pdata[i]));
    g_autofree char *names = first_few(left_out);
    if (left_out->len)
        warn("left out, as part of --out: %s", names);
}

/* Where each input would lie in a copy of the common folder. A repeated one is dropped. */
static GPtrArray *list_inputs(char **specs, const char *out, GPtrArray *inputs) {
    g_autoptr(GPtrArray) listed = g_ptr_array_new_with_free_func(g_free);
    for (char **spec = specs; *spec; spec++)
        if (is_texture_folder(*spec))
            add_folder(listed, *spec, out);
        else
            g_ptr_array_add(listed, g_strdup(*spec));
    g_autofree char *common = common_folder(specs);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *places = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < listed->len; i++) {
        const char *spec = listed->pdata[i];
        bool is_file = is_on_disk(spec);
        char *path = is_file ? g_canonicalize_filename(spec, NULL) : g_strdup(spec);
        if (!g_hash_table_add(seen, path)) {
            warn("%s is given twice, and is written once", spec);
            continue;
        }
        if (is_file)
            note_input_file(spec);
        g_ptr_array_add(inputs, g_strdup(spec));
        g_ptr_array_add(places, is_file ? g_strdup(path_within(path, common))
                                        : g_strdelimit(g_strdup(spec), ":/", '-'));
    }
    return places;
}

static char *without_suffix(const char *place) {
    const char *slash = strrchr(place, '/'), *name = slash ? slash + 1 : place;
    const char *dot = strrchr(name + strspn(name, "."), '.');
    return dot ? g_strndup(place, (size_t)(dot - place)) : g_strdup(place);
}

/* In one case, as the output's file system may know no other. */
static char *stem_key(const char *place) {
    g_autofree char *stem = without_suffix(place);
    return g_ascii_strdown(stem, -1);
}

/* The stems that several places have. */
static GHashTable *find_shared_stems(const GPtrArray *places) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTable *shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < places->len; i++)
        if (!g_hash_table_add(seen, stem_key(places->pdata[i])))
            g_hash_table_add(shared, stem_key(places->pdata[i]));
    return shared;
}

export_plan plan_exports(char **specs, const char *out, export_kind kind) {
    export_plan plan = {g_ptr_array_new_with_free_func(g_free),
                        g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GPtrArray) places = list_inputs(specs, out, plan.inputs);
    if (!places->len)
        fail("there is no texture to build, outside --out; the supported formats are " IMAGE_KINDS);
    g_autoptr(GHashTable) shared = find_shared_stems(places);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < places->len; i++) {
        const char *place = places->pdata[i];
        g_autofree char *key = stem_key(place);
        const char *stem = unique_label(
            taken, g_hash_table_contains(shared, key) ? g_strdup(place) : without_suffix(place));
        g_autofree char *name =
            g_strjoin(".", stem, kind == EXPORT_LEVELS ? NULL : EXPORT_NAMES[kind], NULL);
        g_ptr_array_add(plan.outputs, g_build_filename(out, name, NULL));
    }
    return plan;
}

void export_plan_clear(export_plan *plan) {
    g_ptr_array_unref(plan->inputs);
    g_ptr_array_unref(plan->outputs);
}
