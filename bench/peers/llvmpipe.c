/* OpenGL's sampler and glGenerateMipmap, as Mesa's llvmpipe runs them on the CPU. */
#include "drivers.h"
#include "egl.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct gl_state {
    const graze_plugin_job *job;
    GLuint texture, program, query_program, vertex_array, vertices, framebuffer, targets[2];
} gl_state;

static const char VERTEX_SHADER[] =
    "#version 330\n"
    "layout(location = 0) in vec3 position; layout(location = 1) in vec2 corner_uv;\n"
    "uniform mat4 matrix; out vec2 uv; invariant gl_Position;\n"
    "void main() { uv = corner_uv; gl_Position = matrix * vec4(position, 1); }\n";
static const char FLAT_SHADER[] = "#version 330\n"
                                  "uniform sampler2D image; in vec2 uv; out vec4 colour;\n"
                                  "void main() { colour = texture(image, uv); }\n";
#define CUBE_SHADER_START "#version 330\nuniform samplerCube image; in vec2 uv; out vec4 colour;\n"
/* Half the longitude is within a right angle, as the latitude is. There a short series is as exact
 * as GLSL's sin and cos, and takes llvmpipe less time. */
static const char PANORAMA_SHADER[] = CUBE_SHADER_START
    "void main() { vec2 a = uv * vec2(0.5, 1), q = a * a;\n"
    "    vec2 s = a * (1 + q * (-1 / 6. + q * (1 / 120. + q * (-1 / 5040. +\n"
    "        q * (1 / 362880. + q * (-1 / 39916800.))))));\n"
    "    vec2 c = 1 + q * (-1 / 2. + q * (1 / 24. + q * (-1 / 720. +\n"
    "        q * (1 / 40320. + q * (-1 / 3628800.)))));\n"
    "    colour = texture(image, vec3(c.y * s.x * c.x, 0.5 * s.y, c.y * (0.5 - s.x * s.x))); }\n";
/* A direction may have any length, and half of it takes fewer steps. */
static const char BALL_SHADER[] =
    CUBE_SHADER_START "void main() { float squared = max(1 - dot(uv, uv), 0);\n"
                      "    colour = texture(image, vec3(sqrt(squared) * uv, 0.5 - squared)); }\n";
static const char *const SAMPLING_SHADERS[] = {[GRAZE_PLUGIN_NO_DIRECTIONS] = FLAT_SHADER,
                                               [GRAZE_PLUGIN_PANORAMA] = PANORAMA_SHADER,
                                               [GRAZE_PLUGIN_BALL] = BALL_SHADER};
static const char QUERY_SHADER[] =
    "#version 330\n"
    "uniform sampler2D image; uniform float least; in vec2 uv; out vec4 colour;\n"
    "void main() { colour = texture(image, uv); if (colour.a <= least) discard; }\n";

static const char *gl_failure(void) {
    static char text[64];
    GLenum error = glGetError();
    snprintf(text, sizeof text, "OpenGL error 0x%04x", error);
    return error == GL_NO_ERROR        ? NULL
           : error == GL_OUT_OF_MEMORY ? "OpenGL ran out of memory"
                                       : text;
}

/* From GL_EXT_texture_sRGB_R8 and _RG8. They cannot be drawn to. */
enum { SRGB_R8 = 0x8fbd, SRGB_RG8 = 0x8fbe };

/* OpenGL has no internal format for BGRA: the order is the driver's to choose. */
static const struct gl_format {
    GLenum internal, srgb, channels, type;
} FORMATS[] = {[GRAZE_FORMAT_RGBA8] = {GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
               [GRAZE_FORMAT_RGBA16] = {GL_RGBA16, GL_NONE, GL_RGBA, GL_UNSIGNED_SHORT},
               [GRAZE_FORMAT_R8] = {GL_R8, SRGB_R8, GL_RED, GL_UNSIGNED_BYTE},
               [GRAZE_FORMAT_RG8] = {GL_RG8, SRGB_RG8, GL_RG, GL_UNSIGNED_BYTE},
               [GRAZE_FORMAT_BGRA8] = {GL_RGBA8, GL_SRGB8_ALPHA8, GL_BGRA, GL_UNSIGNED_BYTE},
               [GRAZE_FORMAT_RGBA16F] = {GL_RGBA16F, GL_NONE, GL_RGBA, GL_HALF_FLOAT},
               [GRAZE_FORMAT_RGBA32F] = {GL_RGBA32F, GL_NONE, GL_RGBA, GL_FLOAT},
               [GRAZE_FORMAT_R32F] = {GL_R32F, GL_NONE, GL_RED, GL_FLOAT}};

static const struct gl_format *format_of(const graze_plugin_job *job) {
    return &FORMATS[job->texture->format];
}

static GLenum target_of(const graze_plugin_job *job) {
    return job->texture->is_cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
}

static const char *upload(const graze_plugin_job *job, void **state) {
    const graze_texture_desc *desc = job->texture;
    const char *failure = use_context(job->threads);
    if (failure)
        return failure;
    GLint limit;
    glGetIntegerv(desc->is_cube ? GL_MAX_CUBE_MAP_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE, &limit);
    if (desc->width > (uint32_t)limit || desc->height > (uint32_t)limit)
        return "the texture is larger than the driver allows";
    gl_state *self = *state = calloc(1, sizeof *self);
    if (!self)
        return "out of memory";
    self->job = job;
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGenTextures(1, &self->texture);
    glBindTexture(target_of(job), self->texture);
    glTexStorage2D(target_of(job), (GLsizei)job->level_count,
                   is_srgb(desc) ? format_of(job)->srgb : format_of(job)->internal,
                   (GLsizei)side_at(desc->width, 0), (GLsizei)side_at(desc->height, 0));
    for (uint32_t face = 0; face < (desc->is_cube ? GRAZE_CUBE_FACES : 1); face++)
        for (uint32_t level = 0; level < given_levels(job); level++)
            glTexSubImage2D(desc->is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D,
                            (GLint)level, 0, 0, (GLsizei)side_at(desc->width, level),
                            (GLsizei)side_at(desc->height, level), format_of(job)->channels,
                            format_of(job)->type,
                            job->levels[face * job->level_count + level].data);
    return gl_failure();
}

static void set_sampler(const graze_plugin_job *job) {
    static const GLint WRAPS[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT,
                                  GL_CLAMP_TO_BORDER};
    const GLenum target = target_of(job);
    GLfloat border[4];
    decode_border(job->texture, format_of(job)->type == GL_UNSIGNED_BYTE, border);
    glTexParameterfv(target, GL_TEXTURE_BORDER_COLOR, border);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, WRAPS[job->texture->wrap_u]);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, WRAPS[job->texture->wrap_v]);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameterf(target, GL_TEXTURE_MAX_ANISOTROPY, (GLfloat)job->n);
    glTexParameterf(target, GL_TEXTURE_LOD_BIAS, job->lod_bias);
}

static GLuint link_program(const char *fragment_source, const float *matrix) {
    const char *sources[] = {VERTEX_SHADER, fragment_source};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "matrix"), 1, GL_FALSE, matrix);
    return program;
}

static void upload_triangles(gl_state *self) {
    const graze_plugin_triangles *triangles = self->job->triangles;
    const GLsizei stride = sizeof *triangles->vertices;
    glGenVertexArrays(1, &self->vertex_array);
    glBindVertexArray(self->vertex_array);
    glGenBuffers(1, &self->vertices);
    glBindBuffer(GL_ARRAY_BUFFER, self->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)triangles->vertex_count * stride, triangles->vertices,
                 GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, NULL);
    // NOLINTBEGIN(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride,
                          (const void *)offsetof(graze_plugin_vertex, u));
    // NOLINTEND(performance-no-int-to-ptr)
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

static void make_framebuffer(gl_state *self) {
    const graze_plugin_job *job = self->job;
    GLenum colour = is_srgb(job->texture) ? GL_SRGB8_ALPHA8 : format_of(job)->internal;
    glGenFramebuffers(1, &self->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glGenRenderbuffers(2, self->targets);
    for (int i = 0; i <= job->triangles->needs_depth_test; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, self->targets[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT32F : colour,
                              (GLsizei)job->frame_width, (GLsizei)job->frame_height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, self->targets[i]);
    }
}

static void draw_range(const gl_state *self, GLuint program, size_t first, size_t count) {
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glViewport(0, 0, (GLsizei)self->job->frame_width, (GLsizei)self->job->frame_height);
    glBindTexture(target_of(self->job), self->texture);
    glBindVertexArray(self->vertex_array);
    glUseProgram(program);
    glDrawArrays(GL_TRIANGLES, (GLint)first, (GLsizei)count);
}

static const char *create_sampler(const graze_plugin_job *job, void **state) {
    const char *failure = upload(job, state);
    if (failure)
        return failure;
    gl_state *self = *state;
    set_sampler(job);
    upload_triangles(self);
    make_framebuffer(self);
    self->program =
        link_program(SAMPLING_SHADERS[job->triangles->directions], job->triangles->matrix);
    /* Depth is laid down now, so that the timed draw shades only what is seen, as the library does.
     * Without a depth buffer, the test passes for free. */
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_range(self, self->program, 0,
               job->triangles->needs_depth_test ? job->triangles->vertex_count : 0);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_FALSE);
    return gl_failure();
}

static void destroy(void *state) {
    gl_state *self = state;
    glDeleteTextures(1, &self->texture);
    glDeleteProgram(self->program);
    glDeleteProgram(self->query_program);
    glDeleteVertexArrays(1, &self->vertex_array);
    glDeleteBuffers(1, &self->vertices);
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteRenderbuffers(2, self->targets);
    free(self);
}

static const char *draw(void *state) {
    const gl_state *self = state;
    draw_range(self, self->program, self->job->triangles->first_textured,
               self->job->triangles->textured_count);
    glFinish();
    return NULL;
}

static const char *read_frame(void *state, const graze_pixels *targets) {
    const gl_state *self = state;
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glReadPixels(0, 0, (GLsizei)self->job->frame_width, (GLsizei)self->job->frame_height,
                 format_of(self->job)->channels, format_of(self->job)->type, targets[0].data);
    return gl_failure();
}

static const char *count_fragments(void *state, float alpha, uint64_t *count) {
    gl_state *self = state;
    const graze_plugin_triangles *triangles = self->job->triangles;
    if (!self->query_program)
        self->query_program = link_program(QUERY_SHADER, triangles->matrix);
    glUseProgram(self->query_program);
    glUniform1f(glGetUniformLocation(self->query_program, "least"), alpha);
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    draw_range(self, self->query_program, triangles->first_textured, triangles->textured_count);
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, count);
    glDeleteQueries(1, &query);
    return gl_failure();
}

static const char *build(void *state, const graze_pixels *levels) {
    (void)levels;
    glBindTexture(GL_TEXTURE_2D, ((const gl_state *)state)->texture);
    glGenerateMipmap(GL_TEXTURE_2D);
    glFinish();
    return NULL;
}

static const char *read_levels(void *state, const graze_pixels *targets) {
    const gl_state *self = state;
    glBindTexture(GL_TEXTURE_2D, self->texture);
    for (uint32_t level = 1; level < self->job->level_count; level++)
        glGetTexImage(GL_TEXTURE_2D, (GLint)level, format_of(self->job)->channels,
                      format_of(self->job)->type, targets[level].data);
    return gl_failure();
}

static const char *describe(void *state) {
    (void)state;
    static char text[256];
    snprintf(text, sizeof text, "%s; OpenGL %s", (const char *)glGetString(GL_RENDERER),
             (const char *)glGetString(GL_VERSION));
    return text;
}

const graze_plugin *graze_get_plugin(void) {
    static const graze_plugin_entry entries[] = {
        {.name = "llvmpipe",
         .flags = GRAZE_PLUGIN_THREADS | EVERY_FORMAT | EVERY_SAMPLER_STATE | GRAZE_PLUGIN_CUBE,
         .create = create_sampler,
         .destroy = destroy,
         .draw = draw,
         .read = read_frame,
         .count_fragments = count_fragments,
         .describe = describe},
        {.name = "llvmpipe",
         .flags = GRAZE_PLUGIN_THREADS | EVERY_FORMAT,
         .create = upload,
         .destroy = destroy,
         .build = build,
         .read = read_levels,
         .describe = describe}};
    static const graze_plugin plugin = {GRAZE_PLUGIN_VERSION, 2, entries};
    return &plugin;
}
