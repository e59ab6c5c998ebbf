#include "gltf_shim.h"

#include <tiny_gltf.h>

#include <cstring>

namespace {

struct loaded : gltf_core {
    tinygltf::Model model;
    std::string errors;
    std::vector<void *> blocks;

    /* Fills `list` with the plain form of each item. */
    template <typename List, typename Items> void convert(List &list, const Items &items) {
        using Plain = decltype(plain(*items.begin()));
        blocks.push_back(::operator new(items.size() * sizeof(Plain)));
        auto *next = static_cast<Plain *>(blocks.back());
        list = {next, items.size()};
        for (const auto &item : items)
            *next++ = plain(item);
    }

    static const char *plain(const std::string &text) {
        return text.empty() ? nullptr : text.c_str();
    }
    static gltf_indices plain(const std::vector<int> &all) { return {all.data(), all.size()}; }
    static gltf_numbers plain(const std::vector<double> &all) { return {all.data(), all.size()}; }
    static gltf_indices plain(const tinygltf::Scene &from) { return plain(from.nodes); }

    static gltf_accessor plain(const tinygltf::Accessor &from) {
        gltf_accessor to{};
        to.values = {from.bufferView, from.byteOffset, from.componentType};
        to.count = from.count;
        to.width = tinygltf::GetNumComponentsInType(from.type);
        to.is_normalized = from.normalized;
        if (from.sparse.isSparse) {
            const auto &indices = from.sparse.indices;
            const auto &values = from.sparse.values;
            to.sparse_count = static_cast<uint32_t>(from.sparse.count);
            to.sparse_indices = {indices.bufferView, static_cast<uint32_t>(indices.byteOffset),
                                 indices.componentType};
            to.sparse_values = {values.bufferView, static_cast<uint32_t>(values.byteOffset),
                                from.componentType};
        }
        return to;
    }

    static gltf_attribute plain(const std::pair<const std::string, int> &from) {
        return {from.first.c_str(), from.second};
    }

    gltf_attributes plain(const std::map<std::string, int> &from) {
        gltf_attributes to;
        convert(to, from);
        return to;
    }

    gltf_primitive plain(const tinygltf::Primitive &from) {
        gltf_primitive to{from.mode, from.indices, from.material, plain(from.attributes), {}};
        convert(to.targets, from.targets);
        return to;
    }

    gltf_mesh plain(const tinygltf::Mesh &from) {
        gltf_mesh to{plain(from.name), {}, plain(from.weights)};
        convert(to.primitives, from.primitives);
        return to;
    }

    static gltf_node plain(const tinygltf::Node &from) {
        return {plain(from.name),
                from.mesh,
                from.skin,
                from.camera,
                plain(from.children),
                plain(from.matrix),
                plain(from.translation),
                plain(from.rotation),
                plain(from.scale),
                plain(from.weights)};
    }

    static gltf_skin plain(const tinygltf::Skin &from) {
        return {plain(from.joints), from.inverseBindMatrices};
    }

    static gltf_camera plain(const tinygltf::Camera &from) {
        const auto &flat = from.orthographic;
        const auto &deep = from.perspective;
        if (from.type == "orthographic")
            return {plain(from.name), true, 0, 0, flat.xmag, flat.ymag, flat.znear, flat.zfar};
        return {plain(from.name), false, deep.yfov, deep.aspectRatio, 0, 0, deep.znear, deep.zfar};
    }

    static gltf_material plain(const tinygltf::Material &from) {
        return {from.alphaMode.c_str(), from.pbrMetallicRoughness.baseColorFactor.at(3),
                from.alphaCutoff, from.doubleSided};
    }

    static gltf_texture plain(const tinygltf::Texture &from) { return {from.source, from.sampler}; }

    static gltf_sampler plain(const tinygltf::Sampler &from) {
        return {from.minFilter, from.magFilter, from.wrapS, from.wrapT};
    }

    bool load(const char *json) {
        std::string warnings;
        if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &errors, &warnings, json,
                                                      std::strlen(json), "", tinygltf::NO_REQUIRE))
            return false;
        scene = model.defaultScene;
        convert(scenes, model.scenes);
        convert(nodes, model.nodes);
        convert(meshes, model.meshes);
        convert(accessors, model.accessors);
        convert(skins, model.skins);
        convert(cameras, model.cameras);
        convert(materials, model.materials);
        convert(textures, model.textures);
        convert(samplers, model.samplers);
        return true;
    }
};

} // namespace

const gltf_core *gltf_load_core(const char *json) {
    auto *core = new loaded();
    try {
        if (core->load(json))
            return core;
    } catch (const std::exception &fault) {
        core->errors = fault.what();
    }
    /* Earlier lines are of faults that it went on from, some of which are not faults. */
    std::string &errors = core->errors;
    errors.erase(errors.find_last_not_of(".\n") + 1);
    core->error = errors.c_str() + (errors.rfind('\n') + 1);
    return core;
}

void gltf_free_core(const gltf_core *core) {
    const auto *all = static_cast<const loaded *>(core);
    for (void *block : all->blocks)
        ::operator delete(block);
    delete all;
}
