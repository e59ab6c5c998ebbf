/* The two functions in which the Vulkan plug-ins differ. Each defines them. */
#ifndef PEERS_VULKAN_DRIVER_H
#define PEERS_VULKAN_DRIVER_H

#include "contenders/driver_facts.h"
#include "device.h"

typedef struct found_driver {
    const char *name; /* of its rows */
    uint32_t flags;   /* GRAZE_PLUGIN_THREADS, or none */
    const char *description;
    driver_facts facts;
} found_driver;

/* Chooses the device, once. */
const char *find_driver(found_driver *driver);
/* Has it open, on that many threads. While any state is alive, the count stays the same. */
const char *use_device(uint32_t threads);

#endif
