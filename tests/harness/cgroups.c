/* Limits as each kind of system lays them out. */
#include "support/cgroups.h"

#include "../library/fixtures.h"

#include <ftw.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

static void put(const char *root, const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(root, folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

/* `files` has names and contents in turn, and ends with NULL. */
static cgroup_limits limits_with(const char *groups, const char *const *files) {
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    put(root, "proc/self", "cgroup", groups);
    for (; *files; files += 2)
        put(root, "sys/fs/cgroup", files[0], files[1]);
    cgroup_limits limits = read_cgroup_limits(root);
    nftw(root, remove_entry, 8, FTW_DEPTH);
    return limits;
}

static void v1_has_a_group_for_each_controller(G_GNUC_UNUSED void **state) {
    cgroup_limits limits = limits_with(
        "5:cpu,cpuacct:/jobs/7\n4:memory:/slurm/a:b\n1:name=systemd:/\n0::/\n",
        (const char *[]){"cpu/jobs/7/cpu.cfs_quota_us", "400000\n", "cpu/jobs/7/cpu.cfs_period_us",
                         "100000\n", "cpu/jobs/cpu.cfs_quota_us", "75000\n",
                         "cpu/jobs/cpu.cfs_period_us", "50000\n", "cpu/cpu.cfs_quota_us", "-1\n",
                         "memory/slurm/a:b/memory.limit_in_bytes", "4096\n",
                         "memory/jobs/7/memory.limit_in_bytes", "1\n", NULL});
    assert_near(limits.cpus, 1.5, 0);
    assert_near(limits.bytes, 4096, 0);
}

static void a_container_has_its_group_at_the_top(G_GNUC_UNUSED void **state) {
    cgroup_limits limits = limits_with("3:cpu:/docker/abc\n",
                                       (const char *[]){"cpu/cpu.cfs_quota_us", "200000",
                                                        "cpu/cpu.cfs_period_us", "100000", NULL});
    assert_near(limits.cpus, 2, 0);
    assert_true(isinf(limits.bytes));
}

static void v2_has_one_group(G_GNUC_UNUSED void **state) {
    cgroup_limits limits = limits_with(
        "0::/a/b\n", (const char *[]){"a/b/cpu.max", "max 100000\n", "a/cpu.max", "300000 100000\n",
                                      "a/b/memory.max", "8192\n", "a/memory.max", "max\n", NULL});
    assert_near(limits.cpus, 3, 0);
    assert_near(limits.bytes, 8192, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(v1_has_a_group_for_each_controller),
        cmocka_unit_test(a_container_has_its_group_at_the_top),
        cmocka_unit_test(v2_has_one_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
