#include "lookups.h"

#include "../library/fixtures.h"
#include "peers/egl.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <stdio.h>

enum { COLUMNS = 2 * QUADS };

static const char *const SHADERS[] = {
    "#version 330\n"
    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); "
    "}",
    "#version 330\n"
    "uniform sampler2D image, places, sides;\n"
    "layout(location = 0) out vec4 found[3];\n"
    "void main() {\n"
    "    vec4 at = texelFetch(places, ivec2(gl_FragCoord.xy), 0);\n"
    "    vec4 d = texelFetch(sides, ivec2(gl_FragCoord.xy), 0);\n"
    "    found[0] = texture(image, at.xy);\n"
    "    found[1] = textureGrad(image, at.xy, d.xy, d.zw);\n"
    "    found[2] = textureLod(image, at.xy, at.z);\n"
    "}"};

static int place_in_picture(int index) {
    return index / 2 % 2 * COLUMNS + index / 4 * 2 + index % 2;
}

static void link_program(void) {
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &SHADERS[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "places"), 1);
    glUniform1i(glGetUniformLocation(program, "sides"), 2);
}

static void make_framebuffer(void) {
    GLuint framebuffer, targets[LOOKUP_COUNT];
    GLenum attachments[LOOKUP_COUNT];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(LOOKUP_COUNT, targets);
    for (GLenum i = 0; i < LOOKUP_COUNT; i++) {
        attachments[i] = GL_COLOR_ATTACHMENT0 + i;
        glBindRenderbuffer(GL_RENDERBUFFER, targets[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, COLUMNS, 2);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachments[i], GL_RENDERBUFFER, targets[i]);
    }
    glDrawBuffers(LOOKUP_COUNT, attachments);
    glViewport(0, 0, COLUMNS, 2);
}

const char *start_llvmpipe(void) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    const char *failure = use_context(1);
    if (failure)
        fail_msg("%s", failure);
    static char name[256];
    snprintf(name, sizeof name, "%s; OpenGL %s", (const char *)glGetString(GL_RENDERER),
             (const char *)glGetString(GL_VERSION));
    assert_non_null(strstr(name, "llvmpipe"));
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    link_program();
    make_framebuffer();
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return name;
}

static void load_floats(GLenum unit, const float *const channels[4]) {
    static float texels[PIXELS][4];
    for (int i = 0; i < PIXELS; i++)
        for (int c = 0; c < 4; c++)
            texels[place_in_picture(i)][c] = channels[c][i];
    glActiveTexture(unit);
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, COLUMNS, 2);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, COLUMNS, 2, GL_RGBA, GL_FLOAT, texels);
}

void load_llvmpipe(const graze_texture *texture, const graze_texture_desc *desc, const inputs *at) {
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    load_floats(GL_TEXTURE1, (const float *[]){at->u, at->v, at->lod, at->lod});
    load_floats(GL_TEXTURE2, (const float *[]){at->dudx, at->dvdx, at->dudy, at->dvdy});
    glActiveTexture(GL_TEXTURE0);
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    uint32_t width, height;
    for (uint32_t level = 0; graze_get_level_size(desc, level, &width, &height) == GRAZE_OK;
         level++) {
        graze_const_pixels texels;
        assert_ok(graze_texture_get_level(texture, level, &texels));
        glPixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)(texels.stride / 4));
        glTexImage2D(GL_TEXTURE_2D, (GLint)level,
                     desc->color == GRAZE_COLOR_SRGB ? GL_SRGB8_ALPHA8 : GL_RGBA8, (GLsizei)width,
                     (GLsizei)height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

void look_up_in_llvmpipe(const gl_state *state, colors *found) {
#define ROW(name, ...) GL_TEXTURE_##name,
    static const GLenum NAMES[] = {FOR_EACH_PARAMETER(ROW)};
#undef ROW
    for (parameter which = 0; which < PARAMETER_COUNT; which++) {
        table_row row;
        find_row(state, which, &row);
        glTexParameterfv(GL_TEXTURE_2D, NAMES[which], row.gl_values);
    }
    glDrawArrays(GL_TRIANGLES, 0, 3);
    for (GLenum way = 0; way < LOOKUP_COUNT; way++) {
        static float picture[PIXELS][4];
        glReadBuffer(GL_COLOR_ATTACHMENT0 + way);
        glReadPixels(0, 0, COLUMNS, 2, GL_RGBA, GL_FLOAT, picture);
        for (int i = 0; i < PIXELS; i++)
            memcpy(found->of[way][i], picture[place_in_picture(i)], sizeof picture[0]);
    }
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

void look_up_in_graze(const graze_texture *texture, const gl_state *state, const inputs *at,
                      colors *found) {
    graze_sampler sampler = translate(state);
    graze_prepared prepared;
    assert_ok(graze_prepare(texture, &sampler, GRAZE_OUTPUT_FLOATS, NULL, &prepared));
    for (int i = 0; i < PIXELS; i += 4)
        graze_sample_quad(&prepared, &at->u[i], &at->v[i], NULL, found->of[TEXTURE][i]);
    for (int i = 0; i < PIXELS; i++)
        graze_sample_pixel(&prepared, at->u[i], at->v[i], at->dudx[i], at->dvdx[i], at->dudy[i],
                           at->dvdy[i], 0, found->of[TEXTURE_GRAD][i]);
    sampler.level_rule = GRAZE_LEVEL_EXPLICIT;
    assert_ok(graze_prepare(texture, &sampler, GRAZE_OUTPUT_FLOATS, NULL, &prepared));
    graze_sample_run(&prepared, &(graze_coordinates){.u = at->u, .v = at->v, .lod = at->lod},
                     PIXELS, found->of[TEXTURE_LOD]);
}
