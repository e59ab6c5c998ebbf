#include "model.h"

#include "builder_state.h"
#include "gltf.h"

mesh *model_read(const char *path, const model_options *options) {
    model_builder *builder = builder_new(path, options);
    if (!read_gltf(builder))
        read_with_assimp(builder);
    return builder_finish(builder);
}
