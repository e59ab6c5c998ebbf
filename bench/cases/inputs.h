/* From a texture, a scene and their settings to what cases run on. */
#ifndef BENCH_CASES_INPUTS_H
#define BENCH_CASES_INPUTS_H

#include "select.h"

/* Has the textures stay linear if a plug-in cannot take what they seem to be. */
void suit_plugins(const bench_scene *scene, texture_source *texture,
                  const bench_contender *contenders, size_t count, texture_request *request);
/* The list owns it. NULL for a variant that the texture cannot have. A build has no `scene_spec`.
 */
bench_input *add_input(const selection *wanted, case_list *list, uint32_t group,
                       const char *texture, const char *scene_spec, const texture_request *request,
                       bool is_variant);

#endif
