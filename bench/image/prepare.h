/* From a texture's file and the user's settings to what is built. Any number of threads may
 * call it. It prints nothing, and exits only if memory runs out. */
#ifndef BENCH_IMAGE_PREPARE_H
#define BENCH_IMAGE_PREPARE_H

#include "texture_file.h"

/* The format and the colour space count only where a flag gave them. */
typedef struct texture_request {
    graze_texture_desc desc;
    bool has_format, has_color;
} texture_request;

typedef struct prepared_texture {
    const image *level0;     /* the file's own, unless that had to change */
    graze_texture_desc desc; /* of a mip chain */
    GPtrArray *notes;        /* the file's, then what was lost or ignored; less the file's name */
    image *converted;
} prepared_texture;

/* The file must outlive the result. */
prepared_texture *prepare_texture(const texture_file *file, const texture_request *request,
                                  GError **error);
void prepared_texture_free(prepared_texture *prepared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(prepared_texture, prepared_texture_free)

/* ---- Its two steps, for those who choose settings long before they need texels ---- */

/* What a file says of its texels. */
typedef struct texel_traits {
    graze_format format;
    bool names_color;
    graze_color color;
    bool is_premultiplied;
} texel_traits;

texel_traits traits_of_file(const texture_file *file);

/* Settings that suit such texels. With a float format they may still say sRGB, which asks
 * convert_level to decode; describe_image makes that linear. */
bool settle_request(texel_traits own, const texture_request *request, graze_texture_desc *settled,
                    GPtrArray *notes, GError **error);
/* NULL if the level suits the settings as it is. `notes` may be NULL. */
image *convert_level(const image *level, bool is_premultiplied, const graze_texture_desc *settled,
                     GPtrArray *notes);

#endif
