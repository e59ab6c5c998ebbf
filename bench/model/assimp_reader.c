/* The formats that only assimp reads. */
#include "assimp_io.h"
#include "builder.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

static model_image *image_named(model_builder *builder, const struct aiScene *file,
                                const char *written) {
    for (unsigned i = 0; i < file->mNumTextures; i++) {
        const struct aiTexture *embedded = file->mTextures[i];
        g_autofree char *number = g_strdup_printf("*%u", i);
        if (!g_str_equal(written, number) && !g_str_equal(written, embedded->mFilename.data))
            continue;
        g_autoptr(GBytes) bytes = g_bytes_new(embedded->pcData, embedded->mWidth);
        g_autofree char *name = g_strdup_printf("embedded-%u", i);
        return image_in_bytes(builder, name, bytes);
    }
    return image_in_file(builder, written);
}

/* Where only some of an OBJ's faces have UVs, assimp gives the rest zeros. */
static bool face_has_uvs(const struct aiFace *face, const struct aiVector3D *uvs) {
    for (unsigned k = 0; uvs && k < face->mNumIndices; k++)
        if (uvs[face->mIndices[k]].x != 0 || uvs[face->mIndices[k]].y != 0)
            return true;
    return false;
}

static void add_mesh(model_builder *builder, const struct aiScene *file, const struct aiMesh *own,
                     const char *name, const struct aiMatrix4x4 *transform) {
    struct aiString written;
    model_map map = {.role = BASE_COLOR, .is_color = true, .transform = IDENTITY_UV_TRANSFORM};
    model_material material = {.maps = &map, .sides = SIDES_UNKNOWN, .alpha = 1};
    if (aiGetMaterialTexture(file->mMaterials[own->mMaterialIndex], aiTextureType_DIFFUSE, 0,
                             &written, NULL, NULL, NULL, NULL, NULL, NULL) == aiReturn_SUCCESS) {
        map.image = image_named(builder, file, written.data);
        material.map_count = 1;
    }
    const struct aiVector3D *own_uvs = own->mTextureCoords[0];
    g_autofree vec3 *positions = g_new(vec3, own->mNumVertices);
    g_autofree float *uvs = g_new(float, 2 * (size_t)own->mNumVertices);
    for (size_t i = 0; i < own->mNumVertices; i++) {
        struct aiVector3D at = own->mVertices[i];
        aiTransformVecByMatrix4(&at, transform);
        positions[i] = (vec3){at.x, at.y, at.z};
        /* assimp's v grows upwards. */
        uvs[2 * i] = own_uvs ? own_uvs[i].x : 0;
        uvs[2 * i + 1] = own_uvs ? 1 - own_uvs[i].y : 0;
    }
    for (int with_uvs = 1; with_uvs >= 0; with_uvs--) {
        g_autoptr(GArray) corners = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        for (const struct aiFace *face = own->mFaces; face < own->mFaces + own->mNumFaces; face++)
            if (face->mNumIndices == 3 && face_has_uvs(face, own_uvs) == with_uvs)
                g_array_append_vals(corners, face->mIndices, 3);
        add_part(builder, &(model_part){.name = name,
                                        .material = &material,
                                        .vertex_count = own->mNumVertices,
                                        .positions = positions,
                                        .uvs = &(corner_pairs){(corner_pairs)uvs},
                                        .uv_set_count = (size_t)with_uvs,
                                        .corners = (const uint32_t *)corners->data,
                                        .triangle_count = corners->len / 3});
    }
}

static void add_node(model_builder *builder, const struct aiScene *file, const struct aiNode *node,
                     struct aiMatrix4x4 transform) {
    aiMultiplyMatrix4(&transform, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *own = file->mMeshes[node->mMeshes[i]];
        const char *name = node->mName.length  ? node->mName.data
                           : own->mName.length ? own->mName.data
                                               : "object";
        add_mesh(builder, file, own, name, &transform);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(builder, file, node->mChildren[i], transform);
}

void read_with_assimp(model_builder *builder) {
    const struct aiScene *file =
        aiImportFileEx(model_path(builder), aiProcess_Triangulate | aiProcess_ValidateDataStructure,
                       noting_file_io());
    if (!file || !file->mRootNode)
        fail("%s: cannot read it as OBJ or glTF: %s", model_path(builder), aiGetErrorString());
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    add_node(builder, file, file->mRootNode, identity);
    aiReleaseImport(file);
}
