#include "cgroups.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A second number in the file divides the first. "max" and -1 mean no limit. */
static double limit_in(const char *folder, const char *file) {
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *text = NULL;
    char *rest;
    double value = strtod(g_file_get_contents(path, &text, NULL, NULL) ? text : "", &rest);
    return value > 0 ? value / fmax(1, strtod(rest, NULL)) : INFINITY;
}

/* A container sees its own group at the mount's top, and none of the path that leads there. */
static void walk_up(const char *mount, char *group, cgroup_limits *limits) {
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *folder = g_build_filename(mount, group, NULL);
        double period = fmin(limit_in(folder, "cpu.cfs_period_us"), G_USEC_PER_SEC);
        limits->cpus = fmin(limits->cpus, limit_in(folder, "cpu.max"));
        limits->cpus = fmin(limits->cpus, limit_in(folder, "cpu.cfs_quota_us") / period);
        limits->bytes = fmin(limits->bytes, limit_in(folder, "memory.max"));
        limits->bytes = fmin(limits->bytes, limit_in(folder, "memory.limit_in_bytes"));
    }
}

cgroup_limits read_cgroup_limits(const char *root) {
    cgroup_limits limits = {INFINITY, INFINITY};
    g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL);
    g_autofree char *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        /* ID:CONTROLLERS:GROUP. v1 mounts each controller under its name, and v2 names none. */
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) < 3)
            continue;
        g_auto(GStrv) controllers = g_strsplit(*fields[1] ? fields[1] : ".", ",", -1);
        for (char **name = controllers; *name; name++) {
            g_autofree char *mount = g_build_filename(root, "sys/fs/cgroup", *name, NULL);
            g_autofree char *group = g_strdup(fields[2]);
            walk_up(mount, group, &limits);
        }
    }
    return limits;
}
