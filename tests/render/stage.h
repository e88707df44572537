/* A scene and a view, kept as plain arrays that both renderers can draw. */
#ifndef PHONG_TESTS_RENDER_STAGE_H
#define PHONG_TESTS_RENDER_STAGE_H

#include "render/vec.h"
#include "support/check.h"

enum { MAX_MODELS = 8, MAX_VERTICES = 12000, MAX_LIGHTS = 40, MAX_PICTURES = 4, MAX_TEXTURES = 16 };

typedef struct model {
    phong_mesh mesh; /* points into the rest; normals, colours and uvs start switched off */
    phong_material material;
    size_t corner_count;
    double positions[3 * MAX_VERTICES];
    float normals[3 * MAX_VERTICES], colors[3 * MAX_VERTICES], uvs[2][2 * MAX_VERTICES];
    uint32_t face_sizes[2 * MAX_VERTICES], indices[6 * MAX_VERTICES];
} model;

typedef struct stage {
    phong_view view; /* points to the camera, the ambient colour and the lights */
    phong_camera camera;
    phong_color ambient, background;
    phong_light lights[MAX_LIGHTS];
    phong_renderer_options options;
    model *models[MAX_MODELS];
    size_t model_count;
    phong_image textures[MAX_TEXTURES]; /* from number 1 */
    uint32_t texture_count;
    phong_scene *scene;
    phong_image pictures[MAX_PICTURES];
    size_t picture_count;
} stage;

/* The test gets an empty stage s: one sample, one thread, no lights and a camera on the origin. */
#define STAGE_TEST(name)                                                                           \
    static void name##_on(stage *s);                                                               \
    static void name(void **state) { name##_on(*state); }                                          \
    static void name##_on(stage *s)
#define stage_test(name) cmocka_unit_test_setup_teardown(name, stage_set_up, stage_tear_down)
int stage_set_up(void **state);
int stage_tear_down(void **state);

static inline phong_color grey(float value) { return (phong_color){value, value, value}; }

/* An empty mesh of a glossy orange. */
model *add_model(stage *s);
/* And their textures. */
void clear_models(stage *s);
uint32_t add_vertex(model *m, vec position);
void add_face(model *m, const uint32_t *indices, uint32_t count);
/* A face with vertices of its own. */
void add_polygon(model *m, const vec *corners, uint32_t count);
#define POLYGON(m, ...)                                                                            \
    add_polygon(m, (vec[]){__VA_ARGS__}, sizeof((vec[]){__VA_ARGS__}) / sizeof(vec))

/* Turn the model's normals, colours or a set of texture coordinates on. */
void set_normal(model *m, size_t vertex, vec normal);
void set_color(model *m, size_t vertex, vec color);
void set_uv(model *m, int set, size_t vertex, double u, double v);

void make_unlit(model *m, uint32_t rrggbb);
void reverse_face(model *m, size_t face);

/* Returns its number. Its texels start as transparent black. */
uint32_t add_texture(stage *s, int width, int height);
/* y counts from the top. */
void set_texel(stage *s, uint32_t texture, int x, int y, uint32_t rrggbbaa);

void set_background(stage *s, phong_color color);

/* A white light of intensity 1. where is the direction of a directional one. */
phong_light *add_light(stage *s, phong_light_kind kind, vec where);

/* Looks along -Z from z = 100, so that the point (x, -y, z) lands x pixels right and y down. */
void use_pixel_camera(stage *s, int width, int height);

/* The models, in a scene that lasts until the next call of this or of draw. */
phong_scene *build_scene(stage *s);

/* The stage keeps the last MAX_PICTURES of these. */
phong_image draw(stage *s);
/* Without building the scene again. */
phong_image redraw(stage *s);

#endif
