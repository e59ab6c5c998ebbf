/* Reads OBJ and glTF, with their materials' textures, through assimp. */
#include "model.h"

#include "assimp_io.h"
#include "textures.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

static const char PLACEHOLDER[] = "checker";

typedef struct model_reader {
    const struct aiScene *file;
    char *folder;
    mesh *model;
    bool own_textures;
    GHashTable *texture_numbers; /* from a texture's place to its index plus 1 */
    GHashTable *texture_labels;
    size_t bad_triangles, without_uvs, with_uvs;
} model_reader;

/* As Windows would: whatever the case of each part. Takes `folder`. */
static char *find_ignoring_case(char *folder, char **parts) {
    for (; folder && *parts; parts++) {
        g_autofree char *parent = folder;
        folder = g_build_filename(parent, *parts, NULL);
        if (g_file_test(folder, G_FILE_TEST_EXISTS))
            continue;
        g_clear_pointer(&folder, g_free);
        g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
        for (const char *name; !folder && entries && (name = g_dir_read_name(entries));)
            if (g_ascii_strcasecmp(name, *parts) == 0)
                folder = g_build_filename(parent, name, NULL);
    }
    return folder;
}

/* Material files often hold their author's own folders, so ever shorter tails are tried. */
static char *find_texture_file(const char *folder, const char *written) {
    if (g_path_is_absolute(written) && g_file_test(written, G_FILE_TEST_EXISTS))
        return g_strdup(written);
    g_autofree char *unescaped = g_uri_unescape_string(written, NULL);
    const char *spellings[] = {written, unescaped, NULL};
    for (const char **spelling = spellings; *spelling; spelling++) {
        g_auto(GStrv) parts = g_strsplit_set(*spelling, "/\\", -1);
        for (char **tail = parts; *tail; tail++) {
            g_autofree char *found = find_ignoring_case(g_strdup(folder), tail);
            if (found)
                return g_canonicalize_filename(found, NULL);
        }
    }
    return NULL;
}

static const struct aiTexture *find_embedded(const struct aiScene *file, const char *written) {
    for (unsigned i = 0; i < file->mNumTextures; i++) {
        g_autofree char *number = g_strdup_printf("*%u", i);
        if (g_str_equal(written, number) ||
            g_str_equal(written, file->mTextures[i]->mFilename.data))
            return file->mTextures[i];
    }
    return NULL;
}

static texture_source *read_texture(model_reader *reader, const char *written, const char *path,
                                    const struct aiTexture *embedded) {
    g_autoptr(GError) error = NULL;
    /* An embedded texture with no height holds the bytes of a file. */
    g_autoptr(texture_file) file = embedded ? texture_file_decode((const uint8_t *)embedded->pcData,
                                                                  embedded->mWidth, NULL, &error)
                                   : path   ? texture_file_read(path, &error)
                                            : NULL;
    g_autofree char *name = written[0] == '*' ? g_strdup_printf("embedded-%s", written + 1)
                                              : g_strdelimit(g_strdup(written), "\\", '/');
    char *label = g_strdup(unique_label(reader->texture_labels, label_of_path(name)));
    if (file)
        return texture_from_file(label, g_steal_pointer(&file));
    texture_source *placeholder = texture_open(PLACEHOLDER);
    warn("texture '%s': %s; the built-in %s stands in for it", written,
         error ? error->message : "file not found", PLACEHOLDER);
    g_free(placeholder->label);
    placeholder->label = g_strconcat(label, " (stand-in)", NULL);
    g_free(label);
    return placeholder;
}

static int32_t texture_number(model_reader *reader, const char *written) {
    const struct aiTexture *embedded = find_embedded(reader->file, written);
    g_autofree char *path = embedded ? NULL : find_texture_file(reader->folder, written);
    const char *place = path ? path : written;
    if (!g_hash_table_contains(reader->texture_numbers, place)) {
        g_ptr_array_add(reader->model->textures, read_texture(reader, written, path, embedded));
        g_hash_table_insert(reader->texture_numbers, g_strdup(place),
                            GUINT_TO_POINTER(reader->model->textures->len));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(reader->texture_numbers, place)) - 1;
}

/* The colour texture, as the material names it, and its set of UVs. */
static bool find_colour_texture(const struct aiMaterial *material, struct aiString *written,
                                unsigned *channel) {
    const enum aiTextureType kinds[] = {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (aiGetMaterialTexture(material, kinds[i], 0, written, NULL, channel, NULL, NULL, NULL,
                                 NULL) == aiReturn_SUCCESS &&
            written->length > 0)
            return true;
    return false;
}

/* Where only some of an OBJ's faces have UVs, assimp gives the rest zeros. */
static bool face_has_uvs(const struct aiFace *face, const struct aiVector3D *uvs) {
    for (unsigned k = 0; uvs && k < face->mNumIndices; k++)
        if (uvs[face->mIndices[k]].x != 0 || uvs[face->mIndices[k]].y != 0)
            return true;
    return false;
}

static void add_faces(model_reader *reader, const struct aiMesh *part, const struct aiVector3D *uvs,
                      const struct aiMatrix4x4 *transform, bool with_uvs, const char *name,
                      int32_t texture) {
    bool begun = false;
    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
        if (face->mNumIndices != 3 || face_has_uvs(face, uvs) != with_uvs)
            continue;
        if (!begun)
            mesh_begin_object(reader->model, g_utf8_make_valid(name, -1), texture);
        begun = true;
        graze_plugin_vertex corners[3];
        for (int k = 0; k < 3; k++) {
            struct aiVector3D at = part->mVertices[face->mIndices[k]];
            struct aiVector3D uv = uvs ? uvs[face->mIndices[k]] : (struct aiVector3D){0};
            aiTransformVecByMatrix4(&at, transform);
            /* assimp's v grows upwards. */
            corners[k] = (graze_plugin_vertex){at.x, at.y, at.z, uv.x, 1 - uv.y};
        }
        if (!mesh_add_triangle(reader->model, corners))
            reader->bad_triangles++;
        else if (with_uvs)
            reader->with_uvs++;
        else
            reader->without_uvs++;
    }
}

static void add_node(model_reader *reader, const struct aiNode *node,
                     struct aiMatrix4x4 transform) {
    aiMultiplyMatrix4(&transform, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *part = reader->file->mMeshes[node->mMeshes[i]];
        struct aiString written;
        unsigned channel = 0;
        bool has_texture =
            find_colour_texture(reader->file->mMaterials[part->mMaterialIndex], &written, &channel);
        const struct aiVector3D *uvs =
            channel < AI_MAX_NUMBER_OF_TEXTURECOORDS ? part->mTextureCoords[channel] : NULL;
        int32_t texture = !reader->own_textures ? 0
                          : has_texture && uvs  ? texture_number(reader, written.data)
                                                : NO_OBJECT;
        const char *name = node->mName.length   ? node->mName.data
                           : part->mName.length ? part->mName.data
                                                : "object";
        add_faces(reader, part, uvs, &transform, true, name, texture);
        add_faces(reader, part, uvs, &transform, false, name, NO_OBJECT);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(reader, node->mChildren[i], transform);
}

static bool has_any_texture(const struct aiScene *file) {
    struct aiString written;
    for (unsigned i = 0; i < file->mNumMaterials; i++)
        if (find_colour_texture(file->mMaterials[i], &written, NULL))
            return true;
    return false;
}

mesh *model_read(const char *path, bool own_textures) {
    const struct aiScene *file = aiImportFileEx(
        path, aiProcess_Triangulate | aiProcess_TransformUVCoords | aiProcess_ValidateDataStructure,
        noting_file_io());
    if (!file || !file->mRootNode)
        fail("%s: cannot read it as OBJ or glTF: %s", path, aiGetErrorString());
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    model_reader reader = {.file = file,
                           .folder = folder,
                           .model = mesh_new(),
                           .own_textures = own_textures && has_any_texture(file),
                           .texture_numbers = numbers,
                           .texture_labels = labels};
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    add_node(&reader, file->mRootNode, identity);
    aiReleaseImport(file);

    if (reader.with_uvs == 0)
        fail("%s: %s", path,
             reader.without_uvs ? "no face has texture coordinates (UVs)"
                                : "it has no triangle with an area");
    if (reader.model->textures->len == 0)
        g_ptr_array_add(reader.model->textures, texture_open(PLACEHOLDER));
    if (own_textures && !reader.own_textures)
        warn("%s: no material has a colour texture; the built-in %s stands in, or give --texture",
             path, PLACEHOLDER);
    if (reader.without_uvs)
        warn("%s: %zu triangles have no UVs; they only hide others", path, reader.without_uvs);
    if (reader.bad_triangles)
        warn("%s: skipped %zu degenerate triangles", path, reader.bad_triangles);
    mesh_finish(reader.model);
    return reader.model;
}
