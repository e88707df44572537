#include "peer/shader.h"

#include "base/error.h"

#include <stdio.h>

/* Every stage starts with this. Light i is of the kind in bits 2i and 2i + 1 of KINDS; the loop is
 * unrolled, so that no test of a kind is left to run. shade gives the light that a diffuse map
 * multiplies, and then the rest. */
static const char lighting_source[] =
    "uniform vec3 base, ambient, diffuse, specular;\n"
    "uniform float shininess;\n"
    "uniform vec3 light_position[8], light_color[8], light_axis[8], light_falloff[8];\n"
    "uniform vec2 light_cone[8];\n"
    "mat2x3 shade(vec3 P, vec3 N, vec3 tint) {\n"
    "    vec3 V = ORTHO ? vec3(0, 0, 1) : normalize(-P);\n"
    "    vec3 mirrored_eye = reflect(-V, N);\n"
    "    vec3 scattered = vec3(0), reflected = vec3(0);\n"
    "    for (int i = 0; i < LIGHTS; i++) {\n"
    "        int kind = (KINDS >> 2 * i) & 3;\n"
    "        vec3 L = light_position[i], I = light_color[i];\n"
    "        if (kind != DIRECTIONAL) {\n"
    "            float d = length(L - P);\n"
    "            L = (L - P) / d;\n"
    "            I /= dot(light_falloff[i], vec3(1, d, d * d));\n"
    "        }\n"
    "        if (kind == SPOT) {\n"
    "            float inner = light_cone[i].x, outer = light_cone[i].y;\n"
    "            float t = clamp((dot(-L, light_axis[i]) - outer) / (inner - outer), 0, 1);\n"
    "            I *= t * t;\n"
    "        }\n"
    "        float NL = dot(N, L);\n"
    "        float S = BLINN ? dot(N, normalize(L + V)) : dot(mirrored_eye, L);\n"
    "        scattered += I * max(NL, 0);\n"
    "        reflected += I * mix(0, pow(S, shininess), min(NL, S) > 0);\n"
    "    }\n"
    "    return mat2x3((COLORS ? tint : vec3(1)) * (ambient + diffuse * scattered),\n"
    "                  base + specular * reflected);\n"
    "}\n"
    "#define SURFACE Surface { vec3 position, normal, tint; vec2 uv; mat2x3 front, back; }\n";

/* The linker drops whichever outputs the shading mode does not read. */
static const char vertex_source[] = "uniform mat4 to_camera, projection;\n"
                                    "out SURFACE v;\n"
                                    "void main() {\n"
                                    "    vec4 P = to_camera * gl_Vertex;\n"
                                    "    gl_Position = projection * P;\n"
                                    "    v.position = P.xyz;\n"
                                    "    v.normal = mat3(to_camera) * gl_Normal;\n"
                                    "    v.tint = gl_Color.rgb;\n"
                                    "    v.uv = gl_MultiTexCoord0.xy;\n"
                                    "    v.front = shade(v.position, v.normal, v.tint);\n"
                                    "    v.back = shade(v.position, -v.normal, v.tint);\n"
                                    "}\n";

static const char flat_source[] =
    "layout(triangles) in;\n"
    "layout(triangle_strip, max_vertices = 3) out;\n"
    "in SURFACE v[];\n"
    "out SURFACE face;\n"
    "void main() {\n"
    "    vec3 a = v[0].position, b = v[1].position, c = v[2].position;\n"
    "    vec3 P = (a + b + c) / 3, N = normalize(cross(b - a, c - a));\n"
    "    vec3 tint = (v[0].tint + v[1].tint + v[2].tint) / 3;\n"
    "    for (int i = 0; i < 3; i++) {\n"
    "        gl_Position = gl_in[i].gl_Position;\n"
    "        face.uv = v[i].uv;\n"
    "        face.front = shade(P, N, tint);\n"
    "        face.back = shade(P, -N, tint);\n"
    "        EmitVertex();\n"
    "    }\n"
    "}\n";

static const char fragment_source[] =
    "in SURFACE v;\n"
    "uniform sampler2D map;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    bool back = TWO_SIDED && !gl_FrontFacing;\n"
    "    vec3 N = normalize(back ? -v.normal : v.normal);\n"
    "    mat2x3 light = PER_PIXEL ? shade(v.position, N, v.tint) : back ? v.back : v.front;\n"
    "    color = vec4((MAPPED ? texture(map, v.uv).rgb : vec3(1)) * light[0] + light[1], 1);\n"
    "}\n";

static phong_status add_stage(GLuint program, GLenum stage, const char *constants,
                              const char *source, phong_error *error) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, (const char *[]){constants, lighting_source, source}, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[512] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ? PHONG_OK : FAIL(error, PHONG_ERROR_UNSUPPORTED, "GLSL: %s", log);
}

static phong_status link_stages(GLuint program, phong_error *error) {
    glLinkProgram(program);
    GLint linked = 0;
    char log[512] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked ? PHONG_OK : FAIL(error, PHONG_ERROR_UNSUPPORTED, "GLSL: %s", log);
}

phong_status shader_build(GLuint program, const world_part *part, const phong_view *view,
                          bool two_sided, phong_error *error) {
    unsigned kinds = 0;
    for (size_t i = 0; i < view->light_count; i++)
        kinds |= (unsigned)view->lights[i].kind << 2 * i;
    char constants[512];
    (void)snprintf(constants, sizeof constants,
                   "#version 330 compatibility\n"
                   "const int LIGHTS = %zu, KINDS = %u, DIRECTIONAL = %d, SPOT = %d;\n"
                   "const bool ORTHO = bool(%d), BLINN = bool(%d), COLORS = bool(%d),\n"
                   "           MAPPED = bool(%d), TWO_SIDED = bool(%d), PER_PIXEL = bool(%d);\n",
                   view->light_count, kinds, PHONG_DIRECTIONAL, PHONG_SPOT, view->camera->ortho,
                   part->material.highlight == PHONG_HIGHLIGHT_BLINN, part->arrays.colors != NULL,
                   part->texture.pixels != NULL, two_sided, view->shading == PHONG_PHONG);
    TRY(add_stage(program, GL_VERTEX_SHADER, constants, vertex_source, error));
    if (view->shading == PHONG_FLAT)
        TRY(add_stage(program, GL_GEOMETRY_SHADER, constants, flat_source, error));
    TRY(add_stage(program, GL_FRAGMENT_SHADER, constants, fragment_source, error));
    return link_stages(program, error);
}

static GLint light_uniform(GLuint program, const char *field, size_t index) {
    char name[64];
    (void)snprintf(name, sizeof name, "light_%s[%zu]", field, index);
    return glGetUniformLocation(program, name);
}

static void set_light(GLuint program, size_t index, const light_setup *light) {
    glUniform3fv(light_uniform(program, "position", index), 1, light->position);
    glUniform3fv(light_uniform(program, "color", index), 1, light->color);
    glUniform3fv(light_uniform(program, "axis", index), 1, light->axis);
    glUniform3fv(light_uniform(program, "falloff", index), 1, light->attenuation);
    glUniform2f(light_uniform(program, "cone", index), (float)cos(radians(light->inner)),
                (float)cos(radians(light->outer)));
}

void shader_use(GLuint program, const setup *values) {
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_camera"), 1, false, values->to_camera);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, false, values->projection);
    /* The constant terms: ambient takes the vertex colour, and base does not. */
    float base[3], ambient[3];
    for (int c = 0; c < 3; c++) {
        const float reflected = values->ambient[c] * values->ambient_light[c];
        ambient[c] = values->has_ambient ? 0 : reflected;
        base[c] = values->emissive[c] + reflected - ambient[c];
    }
    glUniform3fv(glGetUniformLocation(program, "base"), 1, base);
    glUniform3fv(glGetUniformLocation(program, "ambient"), 1, ambient);
    glUniform3fv(glGetUniformLocation(program, "diffuse"), 1, values->diffuse);
    glUniform3fv(glGetUniformLocation(program, "specular"), 1, values->specular);
    glUniform1f(glGetUniformLocation(program, "shininess"), values->shininess);
    for (size_t i = 0; i < values->light_count; i++)
        set_light(program, i, &values->lights[i]);
}
