// OpenImageIO's TextureSystem, with its default filter and the anisotropy capped at 16.
#include <graze/plugin.h>

#include <OpenImageIO/Imath.h>
#include <OpenImageIO/imageio.h>
#include <OpenImageIO/texture.h>

#include <algorithm>
#include <memory>
#include <string>
#include <tuple>

#include <sys/mman.h>
#include <unistd.h>

namespace {

using OIIO::TextureOpt;
using OIIO::TextureSystem;

struct State {
    decltype(TextureSystem::create(false)) system = TextureSystem::create(false);
    TextureSystem::TextureHandle *handle = nullptr;
    TextureOpt options;
    OIIO::TypeDesc type;
    int channels = 4;
    // A file with no name, so that none is left behind however the run ends.
    int file = memfd_create("texture", MFD_CLOEXEC);
    std::string path = "/proc/self/fd/" + std::to_string(file);

    ~State() {
        TextureSystem::destroy(system);
        close(file);
    }
};

const char *keep(const std::string &message) {
    static thread_local std::string text;
    text = message.empty() ? "OpenImageIO gave no reason" : message;
    return text.c_str();
}

// It samples only files, and is fastest on tiled ones that hold their own levels.
const char *write_texture(const graze_plugin_job *job, const State &self) {
    auto file = OIIO::ImageOutput::create("tiff");
    if (!file)
        return keep(OIIO::geterror());
    for (uint32_t level = 0; level < job->level_count; level++) {
        OIIO::ImageSpec spec(static_cast<int>(std::max(1U, job->texture->width >> level)),
                             static_cast<int>(std::max(1U, job->texture->height >> level)),
                             self.channels, self.type);
        spec.tile_width = spec.tile_height = 64;
        spec.attribute("textureformat", "Plain Texture");
        spec.attribute("compression", "none");
        spec.attribute("tiff:half", 1);
        if (!file->open(self.path, spec,
                        level ? OIIO::ImageOutput::AppendSubimage : OIIO::ImageOutput::Create) ||
            !file->write_image(self.type, job->levels[level].data))
            return keep(file->geterror());
    }
    return file->close() ? nullptr : keep(file->geterror());
}

const char *create(const graze_plugin_job *job, void **state) {
    static const decltype(TextureOpt::swrap) wraps[] = {
        TextureOpt::WrapPeriodic, TextureOpt::WrapClamp, TextureOpt::WrapMirror,
        TextureOpt::WrapBlack};
    auto self = std::make_unique<State>();
    // In the order of graze_format. BGRA needs no swap, as every channel is filtered alike.
    static const std::pair<OIIO::TypeDesc, int> formats[] = {
        {OIIO::TypeDesc::UINT8, 4}, {OIIO::TypeDesc::UINT16, 4}, {OIIO::TypeDesc::UINT8, 1},
        {OIIO::TypeDesc::UINT8, 2}, {OIIO::TypeDesc::UINT8, 4},  {OIIO::TypeDesc::HALF, 4},
        {OIIO::TypeDesc::FLOAT, 4}, {OIIO::TypeDesc::FLOAT, 1}};
    std::tie(self->type, self->channels) = formats[job->texture->format];
    self->options.swrap = wraps[job->texture->wrap_u];
    self->options.twrap = wraps[job->texture->wrap_v];
    self->options.anisotropic = GRAZE_MAX_N;
    if (const char *failure = write_texture(job, *self))
        return failure;
    // Large enough that no tile is ever read twice.
    self->system->attribute("max_memory_MB", 65536.0F);
    self->handle = self->system->get_texture_handle(OIIO::ustring(self->path));
    *state = self.release();
    return nullptr;
}

void destroy(void *state) {
    delete static_cast<State *>(state);
}

template <typename Code>
const char *sample_as(State &self, const graze_coordinates *at, size_t count, Code *out) {
    TextureSystem::Perthread *thread = self.system->get_perthread_info();
    TextureOpt options = self.options;
    for (size_t i = 0; i < count; i++) {
        float colour[4];
        if (!self.system->texture(self.handle, thread, options, at->u[i], at->v[i], at->dudx[i],
                                  at->dvdx[i], at->dudy[i], at->dvdy[i], self.channels, colour))
            return keep(self.system->geterror());
        OIIO::convert_type(colour, out + self.channels * i, self.channels);
    }
    return nullptr;
}

const char *sample(void *state, const graze_coordinates *at, size_t count, void *pixels) {
    State &self = *static_cast<State *>(state);
    switch (self.type.basetype) {
    case OIIO::TypeDesc::UINT8:
        return sample_as(self, at, count, static_cast<uint8_t *>(pixels));
    case OIIO::TypeDesc::UINT16:
        return sample_as(self, at, count, static_cast<uint16_t *>(pixels));
    case OIIO::TypeDesc::HALF:
        return sample_as(self, at, count, static_cast<half *>(pixels));
    default:
        return sample_as(self, at, count, static_cast<float *>(pixels));
    }
}

const char *describe(void *) {
    return "OpenImageIO " OIIO_VERSION_STRING;
}

} // namespace

const graze_plugin *graze_get_plugin(void) {
    static graze_plugin_entry entry;
    entry.name = "oiio";
    entry.flags = GRAZE_PLUGIN_THREADS | GRAZE_PLUGIN_RGBA16 | GRAZE_PLUGIN_WRAP |
                  GRAZE_PLUGIN_BLACK_BORDER | GRAZE_PLUGIN_R8 | GRAZE_PLUGIN_RG8 |
                  GRAZE_PLUGIN_BGRA8 | GRAZE_PLUGIN_RGBA16F | GRAZE_PLUGIN_RGBA32F |
                  GRAZE_PLUGIN_R32F;
    entry.create = create;
    entry.destroy = destroy;
    entry.sample = sample;
    entry.describe = describe;
    static const graze_plugin plugin = {GRAZE_PLUGIN_VERSION, 1, &entry};
    return &plugin;
}
