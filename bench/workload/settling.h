/* The settings that a scene's textures, or a lone texture, get from the flags and their files. */
#ifndef BENCH_WORKLOAD_SETTLING_H
#define BENCH_WORKLOAD_SETTLING_H

#include "scene.h"
#include "texture/textures.h"

/* Throughout, `texture` is NULL for a mesh in its own textures, and only then is `scene` read. */

/* As settle_request does, with one result for all of a mesh's textures. What the user asked for
 * gets notes, and fails if it cannot work; a set's own variant only returns false. */
bool settle_textures(const bench_scene *scene, texture_source *texture,
                     const texture_request *request, bool is_asked_for,
                     graze_texture_desc *settled);
/* Why the scene cannot show the texture, or NULL. The caller frees it. */
char *find_mismatch(const bench_scene *scene, const texture_source *texture);
void note_unused_wrap(const texture_source *texture, const texture_request *request);
/* What they are taken to be, and why. NULL for built-in textures, and where a flag says. */
char *explain_color(const bench_scene *scene, texture_source *texture,
                    const texture_request *request);
void note_texture_losses(const bench_scene *scene, texture_source *texture,
                         const texture_request *request, const graze_texture_desc *settled);
/* Whether any of them is a file with levels of its own. */
bool brings_levels(const bench_scene *scene, texture_source *texture);

#endif
