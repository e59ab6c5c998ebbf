#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct staged_file {
    char *path, *temporary;
    FILE *stream;
    struct staged_file *next;
} staged_file;

static staged_file *volatile staged;
static volatile sig_atomic_t is_committing;

static void discard_files(void) {
    for (const staged_file *file = staged; file; file = file->next)
        unlink(file->temporary);
}

/* The renames are quick, and stopping among them would mix two runs. */
static void on_signal(int number) {
    if (is_committing)
        return;
    discard_files();
    signal(number, SIG_DFL);
    raise(number);
}

void require_writable_folder(const char *folder) {
    if (!*folder)
        fail("--out is empty");
    char *existing = g_canonicalize_filename(folder, NULL);
    while (!g_file_test(existing, G_FILE_TEST_EXISTS)) {
        g_autofree char *child = existing;
        existing = g_path_get_dirname(child);
    }
    if (!g_file_test(existing, G_FILE_TEST_IS_DIR))
        fail("cannot write to %s: %s is not a folder", folder, existing);
    if (access(existing, W_OK) != 0)
        fail("cannot write to %s: %s", folder, g_strerror(errno));
    g_free(existing);
}

FILE *stage_file(const char *folder, const char *name) {
    if (!staged) {
        atexit(discard_files);
        signal(SIGINT, on_signal);
        signal(SIGTERM, on_signal);
        signal(SIGHUP, on_signal);
        signal(SIGXFSZ, SIG_IGN);
    }
    staged_file *file = g_new0(staged_file, 1);
    file->path = g_build_filename(folder ? folder : "", name, NULL);
    g_autofree char *parent = g_path_get_dirname(file->path);
    file->temporary = g_build_filename(parent, ".graze-XXXXXX", NULL);
    /* A rename would replace a device or a pipe, and fail late on a folder. */
    if (g_file_test(file->path, G_FILE_TEST_EXISTS) &&
        !g_file_test(file->path, G_FILE_TEST_IS_REGULAR))
        fail("cannot write %s: it is not an ordinary file", file->path);
    int descriptor = g_mkdir_with_parents(parent, 0777) == 0
                         ? g_mkstemp_full(file->temporary, O_WRONLY, 0666)
                         : -1;
    file->stream = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (!file->stream)
        fail("cannot write %s: %s", file->path, g_strerror(errno));
    file->next = staged;
    staged = file;
    return file->stream;
}

void stage_text(const char *folder, const char *name, const char *text) {
    fputs(text, stage_file(folder, name));
}

void commit_files(void) {
    for (const staged_file *file = staged; file; file = file->next)
        if (ferror(file->stream) | fclose(file->stream))
            fail("cannot write %s: %s", file->path, g_strerror(errno));
    is_committing = true;
    while (staged) {
        staged_file *file = staged;
        if (g_rename(file->temporary, file->path) != 0)
            fail("cannot write %s: %s", file->path, g_strerror(errno));
        staged = file->next;
        g_free(file->path);
        g_free(file->temporary);
        g_free(file);
    }
    is_committing = false;
}

void remove_numbered_files(const char *folder, const char *prefix, uint32_t first) {
    for (uint32_t number = first;; number++) {
        g_autofree char *path = g_strdup_printf("%s/%s%u.png", folder, prefix, number);
        if (g_unlink(path) != 0)
            return;
    }
}
