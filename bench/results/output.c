#include "output.h"

#include "staging.h"
#include "support/input_files.h"
#include "support/stopping.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

/* Only the holder of a folder's lock makes these, so any that the next holder finds were left by a
 * process that was killed. grazetools/output.py keeps to the same. */
static const char LOCKED_PREFIX[] = ".graze-staged-";
/* A level is known by another of its chain, so a kill could leave one that seems to be the user's.
 * While a chain is replaced, an empty file that is named for each level's hash vouches for it. */
static const char VOUCHER_PREFIX[] = ".graze-level-";
static const char DESCRIPTION[] = "run.json", MOVED_DESCRIPTION[] = "measurement.json";
enum { NOT_LOCKED = -1, MOST_NAMED = GRAZE_MAX_MIP_LEVELS };

struct output_folder {
    const char *path;
    char *subfolder; /* that numbered files go in, if they have one */
    result_kind kind;
    GPtrArray *names;        /* that the result will have */
    GPtrArray *earlier;      /* the names in the result that it replaces */
    char *other_description; /* the text of a run.json that is another kind of result's */
    int lock;
};

char *resolved_path(const char *path) {
    char *real = realpath(path, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (real || g_str_equal(parent, path))
        return real ? real : g_canonicalize_filename(path, NULL);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_parent = resolved_path(parent);
    return g_canonicalize_filename(name, real_parent);
}

void require_writable_folder(const char *folder) {
    g_autofree char *existing = resolved_path(folder);
    while (!g_file_test(existing, G_FILE_TEST_EXISTS)) {
        g_autofree char *child = existing;
        existing = g_path_get_dirname(child);
    }
    if (!g_file_test(existing, G_FILE_TEST_IS_DIR))
        fail("cannot write to %s: %s is not a folder", folder, existing);
    if (access(existing, W_OK) != 0)
        fail("cannot write to %s: %s", folder, g_strerror(errno));
}

static void require_writable_file(const char *path) {
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *target = resolved_path(path);
    require_writable_folder(parent);
    if (is_input_file(target))
        fail("%s is an input of this command, and would be lost; write somewhere else", path);
}

static bool holds(GPtrArray *names, const char *name) {
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static _Noreturn void fail_in_the_way(const char *paths, size_t count) {
    fail("in the way, and not recognised as part of an earlier result: %s; move or delete %s, or "
         "give another --out",
         paths, count == 1 ? "it" : "them");
}

bool require_own_or_absent(const char *folder, const char *section, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = read_own_file(folder, section, name);
    if (!text && g_lstat(path, &(GStatBuf){0}) == 0)
        fail_in_the_way(path, 1);
    return text;
}

static void set_name(GPtrArray *names, const char *name, bool is_there) {
    guint index;
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index))
        g_ptr_array_remove_index(names, index);
    if (is_there)
        g_ptr_array_add(names, g_strdup(name));
}

/* A run and a measurement can share a folder. run.json is then the run's, and the measurement's
 * moves aside. */
static void share_description(output_folder *folder, GPtrArray *own) {
    bool is_run = folder->kind == RESULT_RUN;
    g_free(folder->other_description);
    folder->other_description =
        read_own_file(folder->path, is_run ? "measurement" : "run", DESCRIPTION);
    set_name(folder->names, MOVED_DESCRIPTION, folder->other_description);
    set_name(folder->names, DESCRIPTION, is_run || !folder->other_description);
    if (is_run && folder->other_description)
        g_ptr_array_add(own, g_strdup(DESCRIPTION));
}

static bool is_chain(result_kind kind) {
    return kind == RESULT_MIP_CHAIN || kind == RESULT_FLOAT_CHAIN;
}

static char *voucher_for(const output_folder *folder, const char *level_path) {
    return g_strdup_printf("%s/%s%016" G_GINT64_MODIFIER "x", folder->path, VOUCHER_PREFIX,
                           hash_file(0, level_path));
}

static void add_vouched_levels(const output_folder *folder, result_kind kind, GPtrArray *own) {
    for (uint32_t level = 0; level < GRAZE_MAX_MIP_LEVELS; level++) {
        g_autofree char *name = numbered_file(kind, level);
        g_autofree char *path = g_build_filename(folder->path, name, NULL);
        if (holds(own, name) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autofree char *voucher = voucher_for(folder, path);
        if (g_file_test(voucher, G_FILE_TEST_EXISTS))
            g_ptr_array_add(own, g_steal_pointer(&name));
    }
}

/* Fails if anything but an earlier result is in the way, and finds that result's files. */
static void check_folder(output_folder *folder) {
    g_clear_pointer(&folder->earlier, g_ptr_array_unref);
    GPtrArray *own = folder->earlier = find_own_files(folder->path, folder->kind);
    g_autoptr(GString) foreign = g_string_new(NULL);
    size_t count = 0;
    if (folder->kind == RESULT_RUN || folder->kind == RESULT_MEASUREMENT)
        share_description(folder, own);
    if (is_chain(folder->kind)) {
        add_vouched_levels(folder, RESULT_MIP_CHAIN, own);
        add_vouched_levels(folder, RESULT_FLOAT_CHAIN, own);
    }
    for (size_t i = 0; i < folder->names->len; i++) {
        g_autofree char *path = g_build_filename(folder->path, folder->names->pdata[i], NULL);
        require_writable_file(path);
        if (g_lstat(path, &(GStatBuf){0}) == 0 && !holds(own, folder->names->pdata[i]) &&
            count++ < MOST_NAMED)
            g_string_append_printf(foreign, "%s%s", foreign->len ? ", " : "", path);
    }
    if (count > MOST_NAMED)
        g_string_append_printf(foreign, " and %zu more", count - MOST_NAMED);
    if (count)
        fail_in_the_way(foreign->str, count);
    for (size_t i = 0; i < own->len; i++) {
        g_autofree char *path = g_build_filename(folder->path, own->pdata[i], NULL);
        require_writable_file(path);
    }
}

/* The folder itself is locked, which leaves no file behind, and ends with the process. */
static int lock_folder(const char *path, int operation) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        fail("cannot open %s: %s", path, g_strerror(errno));
    bool is_locked = flock(descriptor, operation | LOCK_NB) == 0;
    if (!is_locked && errno == EWOULDBLOCK) {
        warn("waiting for another process, which has locked %s", path);
        is_locked = flock(descriptor, operation) == 0;
    }
    if (!is_locked)
        warn("cannot lock %s, so two runs at once could mix their files: %s", path,
             g_strerror(errno));
    return descriptor;
}

output_folder *output_folder_new(const char *path, result_kind kind, uint32_t numbered) {
    if (!*path)
        fail("--out is empty");
    require_writable_folder(path);
    output_folder *folder = g_new(output_folder, 1);
    const char *subfolder = subfolder_of(kind);
    *folder =
        (output_folder){.path = path,
                        .subfolder = subfolder ? g_build_filename(path, subfolder, NULL) : NULL,
                        .kind = kind,
                        .names = list_result_files(kind, numbered),
                        .lock = NOT_LOCKED};
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        int lock = lock_folder(path, LOCK_SH);
        check_folder(folder);
        close(lock);
    }
    return folder;
}

void output_folder_free(output_folder *folder) {
    if (folder->lock != NOT_LOCKED)
        close(folder->lock);
    g_ptr_array_unref(folder->names);
    g_clear_pointer(&folder->earlier, g_ptr_array_unref);
    g_free(folder->subfolder);
    g_free(folder->other_description);
    g_free(folder);
}

static void remove_files_starting(const char *prefix, const char *parent) {
    g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        if (g_str_has_prefix(name, prefix))
            g_unlink(path);
    }
}

void take_folder(output_folder *folder) {
    if (folder->lock != NOT_LOCKED)
        return;
    make_folders(folder->path);
    folder->lock = lock_folder(folder->path, LOCK_EX);
    check_folder(folder);
    remove_files_starting(LOCKED_PREFIX, folder->path);
    if (folder->subfolder)
        remove_files_starting(LOCKED_PREFIX, folder->subfolder);
}

FILE *stage_file(output_folder *folder, const char *name) {
    take_folder(folder);
    g_assert(holds(folder->names, name));
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return stage_beside(path, LOCKED_PREFIX);
}

void stage_bytes(output_folder *folder, const char *name, GBytes *bytes) {
    fwrite(g_bytes_get_data(bytes, NULL), 1, g_bytes_get_size(bytes), stage_file(folder, name));
    close_last_staged();
}

void lower_numbered_files(output_folder *folder, uint32_t numbered, uint32_t planned) {
    take_folder(folder);
    for (uint32_t number = numbered; number < planned; number++) {
        g_autofree char *name = numbered_file(folder->kind, number);
        set_name(folder->names, name, false);
    }
    check_folder(folder);
}

void stage_description(output_folder *folder, const char *json) {
    take_folder(folder);
    bool is_run = folder->kind == RESULT_RUN;
    const char *other = folder->other_description;
    if (other)
        warn("%s holds both a run and a measurement, so the measurement's %s is named %s",
             folder->path, DESCRIPTION, MOVED_DESCRIPTION);
    fputs(json, stage_file(folder, other && !is_run ? MOVED_DESCRIPTION : DESCRIPTION));
}

const char *output_name_of(const output_folder *folder, const char *path) {
    g_autofree char *wanted = resolved_path(path);
    g_autofree char *root = resolved_path(folder->path);
    for (size_t i = 0; i < folder->names->len; i++) {
        g_autofree char *own = g_build_filename(root, folder->names->pdata[i], NULL);
        if (g_str_equal(own, wanted))
            return folder->names->pdata[i];
    }
    return NULL;
}

void check_named_file(const char *path) {
    /* A rename would replace a device or a pipe, and fail late on a folder. */
    if (g_str_has_suffix(path, "/") || !*path ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)))
        fail("cannot write '%s': it is not an ordinary file", path);
    require_writable_file(path);
}

void check_derived_file(const char *path) {
    check_named_file(path);
    if (g_lstat(path, &(GStatBuf){0}) == 0 && !is_own_container(path))
        fail_in_the_way(path, 1);
}

FILE *stage_named_file(const char *path) {
    check_named_file(path);
    /* A link to a file stays a link. */
    g_autofree char *target = resolved_path(path);
    return stage_alone(target);
}

/* The old files all go before a new one appears, so a kill never leaves a mixture. They go in the
 * reverse of this order and appear in it, so a file that readers look for is there only with all
 * that they need, and frames are never without the list that shows them to be graze's. */
static int rank_of(const char *name) {
    if (g_strv_contains(
            (const char *[]){"results.csv", "residency.csv", "level-0.png", "level-0.exr", NULL},
            name))
        return 2;
    return g_str_equal(name, "thresholds.csv") - g_str_equal(name, "frames.csv");
}

static int by_rank(const void *first, const void *second) {
    return rank_of(*(char *const *)first) - rank_of(*(char *const *)second);
}

static void vouch_for_levels(const output_folder *folder, const GPtrArray *names, bool is_staged) {
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder->path, names->pdata[i], NULL);
        const char *level = is_staged ? temporary_of(path) : path;
        g_autofree char *voucher = level ? voucher_for(folder, level) : NULL;
        if (voucher)
            close(open(voucher, O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
    }
}

static void move_description_aside(output_folder *folder) {
    g_autofree char *from = g_build_filename(folder->path, DESCRIPTION, NULL);
    g_autofree char *to = g_build_filename(folder->path, MOVED_DESCRIPTION, NULL);
    if (g_rename(from, to) != 0)
        fail("cannot write %s: %s", to, g_strerror(errno));
    set_name(folder->earlier, DESCRIPTION, false);
}

static void replace_result(output_folder *folder) {
    if (folder->kind == RESULT_RUN && folder->other_description)
        move_description_aside(folder);
    if (is_chain(folder->kind)) {
        vouch_for_levels(folder, folder->earlier, false);
        vouch_for_levels(folder, folder->names, true);
    }
    g_ptr_array_sort(folder->earlier, by_rank);
    g_ptr_array_sort(folder->names, by_rank);
    bool had_subfolder = false;
    for (size_t i = folder->earlier->len; i-- > 0;) {
        g_autofree char *path = g_build_filename(folder->path, folder->earlier->pdata[i], NULL);
        if (g_unlink(path) != 0 && errno != ENOENT)
            fail("cannot remove %s: %s", path, g_strerror(errno));
        had_subfolder |= strchr(folder->earlier->pdata[i], '/') != NULL;
    }
    /* It goes only if this has emptied it. */
    if (had_subfolder && folder->subfolder)
        rmdir(folder->subfolder);
    for (size_t i = 0; i < folder->names->len; i++) {
        g_autofree char *path = g_build_filename(folder->path, folder->names->pdata[i], NULL);
        rename_staged(path);
    }
    remove_files_starting(VOUCHER_PREFIX, folder->path);
}

void commit_files(output_folder *folder) {
    close_staged();
    defer_stop();
    if (folder)
        replace_result(folder);
    finish_staging();
    allow_stop();
}
