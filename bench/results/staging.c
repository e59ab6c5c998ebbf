#include "staging.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* A staged file, or a folder that was made for one. */
typedef struct pending {
    char *path, *temporary;
    FILE *stream;
    struct pending *older;
} pending;

static pending *volatile newest;
static volatile sig_atomic_t is_committing;

static void discard_pending(void) {
    for (const pending *item = newest; item; item = item->older)
        if (item->temporary)
            unlink(item->temporary);
        else
            rmdir(item->path);
}

/* The renames are quick, and stopping among them would mix two runs. */
static void on_signal(int number) {
    if (is_committing)
        return;
    discard_pending();
    signal(number, SIG_DFL);
    raise(number);
}

static void add_pending(pending item) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    if (!newest) {
        atexit(discard_pending);
        signal(SIGXFSZ, SIG_IGN);
        /* What nohup or a shell has turned off stays off. */
        for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++)
            if (signal(SIGNALS[i], on_signal) == SIG_IGN)
                signal(SIGNALS[i], SIG_IGN);
    }
    item.older = newest;
    newest = g_memdup2(&item, sizeof item);
}

static _Noreturn void fail_to_write(const char *path) {
    fail("cannot write %s: %s", path, g_strerror(errno));
}

void make_folders(const char *folder) {
    g_autofree char *parent = g_path_get_dirname(folder);
    if (g_file_test(folder, G_FILE_TEST_EXISTS))
        return;
    if (!g_str_equal(parent, folder))
        make_folders(parent);
    if (g_mkdir(folder, 0777) == 0)
        add_pending((pending){.path = g_strdup(folder)});
    else if (errno != EEXIST)
        fail_to_write(folder);
}

FILE *stage_beside(const char *path, const char *prefix) {
    g_autofree char *parent = g_path_get_dirname(path);
    make_folders(parent);
    char *temporary = g_strconcat(parent, "/", prefix, "XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY, 0666);
    if (descriptor < 0)
        fail_to_write(path);
    add_pending((pending){g_strdup(path), temporary, fdopen(descriptor, "wb"), NULL});
    if (!newest->stream)
        fail_to_write(path);
    return newest->stream;
}

static void close_stream(pending *item) {
    FILE *stream = g_steal_pointer(&item->stream);
    if (stream && (ferror(stream) | fclose(stream)))
        fail_to_write(item->path);
}

void close_last_staged(void) {
    close_stream(newest);
}

static void rename_oldest_first(pending *item) {
    if (!item)
        return;
    rename_oldest_first(item->older);
    if (item->temporary && g_rename(item->temporary, item->path) != 0)
        fail_to_write(item->path);
}

void commit_staged(const GPtrArray *stale) {
    for (pending *item = newest; item; item = item->older)
        close_stream(item);
    is_committing = true;
    for (size_t i = 0; stale && i < stale->len; i++)
        if (g_unlink(stale->pdata[i]) != 0)
            fail("cannot remove %s: %s", (char *)stale->pdata[i], g_strerror(errno));
    rename_oldest_first(newest);
    while (newest) {
        pending *item = newest;
        newest = item->older;
        g_free(item->path);
        g_free(item->temporary);
        g_free(item);
    }
    is_committing = false;
}
