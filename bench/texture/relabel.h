/* Makes a texture fit the kind of file that it is exported as. What that file cannot say of its
 * texels is applied to them, so that nothing is relabelled. */
#ifndef BENCH_TEXTURE_RELABEL_H
#define BENCH_TEXTURE_RELABEL_H

#include "prepare.h"

typedef enum export_kind { EXPORT_LEVELS, EXPORT_KTX2, EXPORT_DDS } export_kind;

typedef struct exported_texture {
    const image *level0;     /* the file's */
    graze_texture_desc desc; /* of its mip chain */
    export_labels labels;    /* less the stamp */
    const char *reason;      /* for its colour space; NULL for a built-in texture */
    bool is_decoded;         /* from sRGB, into floats */
} exported_texture;

/* For a layer, which cannot have a KTXswizzle or a KTXorientation of its own. */
void apply_ktx_labels(texture_file *file);
/* Converts the file's level 0 in place. `notes` gets what was lost, ignored or converted. */
bool prepare_export(texture_file *file, texel_traits own, const image_use *use,
                    const texture_request *request, export_kind kind, exported_texture *prepared,
                    GPtrArray *notes, GError **error);

#endif
