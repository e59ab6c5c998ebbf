/* The limits that control groups put on this process, under v1 or v2. */
#ifndef BENCH_SUPPORT_CGROUPS_H
#define BENCH_SUPPORT_CGROUPS_H

/* The least over its group and that group's ancestors; infinite where there is none. */
typedef struct cgroup_limits {
    double cpus, bytes;
} cgroup_limits;

/* `root` holds `proc` and `sys`. */
cgroup_limits read_cgroup_limits(const char *root);

#endif
