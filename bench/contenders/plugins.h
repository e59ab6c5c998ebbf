/* Finds, loads and checks plug-ins. */
#ifndef BENCH_CONTENDERS_PLUGINS_H
#define BENCH_CONTENDERS_PLUGINS_H

#include "support/support.h"

/* An array of contenders. `spec` is a file, or the name of a plug-in that came with `bench`. It is
 * kept, and the plug-in is never unloaded. */
GArray *load_plugin(const char *spec);
/* Loads two builds of a plug-in, and fails unless each runs code of its own. */
void load_plugin_pair(const char *const specs[2], GArray *loaded[2]);

#endif
