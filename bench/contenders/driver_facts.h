/* What the Vulkan plug-ins tell `bench` beyond plugin.h, as they find their driver only when they
 * are loaded. */
#ifndef BENCH_CONTENDERS_DRIVER_FACTS_H
#define BENCH_CONTENDERS_DRIVER_FACTS_H

#include <graze/plugin.h>

/* An entry whose name starts so does not run on the CPU. */
#define GPU_PREFIX "gpu:"

typedef struct driver_facts {
    const char *refusal; /* why there are no entries, or NULL */
    const char *note;    /* optional */
    const char *file;    /* optional: the driver, which must not change within a run */
    /* What the device cannot take of such a case, or NULL. `texels` names the format, for the text.
     * `n` is 0 for a builder. */
    const char *(*lacks)(const graze_texture_desc *desc, const char *texels, uint32_t n,
                         float lod_bias);
} driver_facts;

/* Called after graze_get_plugin. */
__attribute__((visibility("default"))) const driver_facts *graze_get_driver_facts(void);

#endif
