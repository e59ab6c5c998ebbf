/* The cores that this process may use, and the placing of threads on them. */
#ifndef BENCH_RUN_TOPOLOGY_H
#define BENCH_RUN_TOPOLOGY_H

#include "support/support.h"

/* One of a hybrid CPU's kinds of core. */
typedef struct core_kind {
    const char *type;  /* as hwloc names it, or NULL */
    uint32_t cores;    /* within taskset and cpuset */
    uint32_t most_mhz; /* 0 if unknown */
} core_kind;

typedef struct topology {
    const char *cpu, *hwloc_version;
    uint32_t packages, numa_nodes, cores, hardware_threads; /* within taskset and cpuset */
    uint32_t threads;        /* the default: within any quota and limit too */
    uint32_t cache_bytes[3]; /* L1 data, L2 and L3; 0 if unknown */
    uint32_t thread_limit;   /* the largest team that OpenMP will start */
    GArray *core_kinds;      /* fastest first; empty where the system knows of none */
    bool pins;               /* false where OpenMP was told to */
} topology;

const topology *get_topology(void);
graze_execution execution_for(graze_backend backend, uint32_t threads);
/* Pins an OpenMP team of this size, a thread to a core, on the fastest cores. */
void place_threads(uint32_t threads);
/* Lets the main thread roam over such a team's cores: threads that a peer starts inherit that. */
void share_cores(uint32_t threads);

#endif
