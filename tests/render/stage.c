#include "render/stage.h"

#include <stdlib.h>

int stage_set_up(void **state) {
    stage *s = test_calloc(1, sizeof *s);
    s->camera = (phong_camera){.eye = {2.1, 2.6, 4.3}, .up = {0, 1, 0}, .fov = 35};
    s->view = (phong_view){.width = 96,
                           .height = 72,
                           .samples = 1,
                           .camera = &s->camera,
                           .ambient = &s->ambient,
                           .rig = PHONG_RIG_NONE,
                           .lights = s->lights};
    s->options.threads = 1;
    *state = s;
    return 0;
}

int stage_tear_down(void **state) {
    stage *s = *state;
    clear_models(s);
    for (int i = 0; i < MAX_PICTURES; i++)
        phong_image_free(&s->pictures[i]);
    phong_scene_destroy(s->scene);
    test_free(s);
    return 0;
}

model *add_model(stage *s) {
    model *m = calloc(1, sizeof *m);
    if (!m || s->model_count == MAX_MODELS)
        abort();
    m->material =
        (phong_material){.diffuse = phong_hex(0xcc7744), .specular = grey(0.4F), .shininess = 24};
    m->mesh = (phong_mesh){.double_positions = m->positions,
                           .indices = m->indices,
                           .face_sizes = m->face_sizes,
                           .material = &m->material};
    return s->models[s->model_count++] = m;
}

void clear_models(stage *s) {
    while (s->model_count > 0)
        free(s->models[--s->model_count]);
    while (s->texture_count > 0)
        free(s->textures[--s->texture_count].pixels);
}

uint32_t add_vertex(model *m, vec position) {
    assert_true(m->mesh.vertex_count < MAX_VERTICES);
    double *xyz = m->positions + 3 * m->mesh.vertex_count;
    xyz[0] = position.x;
    xyz[1] = position.y;
    xyz[2] = position.z;
    return (uint32_t)m->mesh.vertex_count++;
}

void add_face(model *m, const uint32_t *indices, uint32_t count) {
    assert_true(m->mesh.face_count < sizeof m->face_sizes / sizeof *m->face_sizes);
    assert_true(m->corner_count + count <= sizeof m->indices / sizeof *m->indices);
    m->face_sizes[m->mesh.face_count++] = count;
    for (uint32_t i = 0; i < count; i++)
        m->indices[m->corner_count++] = indices[i];
}

void add_polygon(model *m, const vec *corners, uint32_t count) {
    uint32_t *indices = test_malloc(count * sizeof *indices);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = add_vertex(m, corners[i]);
    add_face(m, indices, count);
    test_free(indices);
}

static const float *store(float *array, size_t i, vec value) {
    array[3 * i] = (float)value.x;
    array[3 * i + 1] = (float)value.y;
    array[3 * i + 2] = (float)value.z;
    return array;
}

void set_normal(model *m, size_t vertex, vec normal) {
    m->mesh.normals = store(m->normals, vertex, normal);
}

void set_color(model *m, size_t vertex, vec color) {
    m->mesh.colors = store(m->colors, vertex, color);
}

void set_uv(model *m, int set, size_t vertex, double u, double v) {
    m->uvs[set][2 * vertex] = (float)u;
    m->uvs[set][2 * vertex + 1] = (float)v;
    m->mesh.uvs[set] = m->uvs[set];
}

void make_unlit(model *m, uint32_t rrggbb) {
    m->material = (phong_material){.diffuse = phong_hex(rrggbb), .unlit = true};
}

void reverse_face(model *m, size_t face) {
    uint32_t *corners = m->indices;
    for (size_t i = 0; i < face; i++)
        corners += m->face_sizes[i];
    for (uint32_t i = 1, j = m->face_sizes[face] - 1; i < j; i++, j--) {
        const uint32_t kept = corners[i];
        corners[i] = corners[j];
        corners[j] = kept;
    }
}

uint32_t add_texture(stage *s, int width, int height) {
    uint8_t *pixels = calloc((size_t)width * (size_t)height, 4);
    if (!pixels || s->texture_count == MAX_TEXTURES)
        abort();
    s->textures[s->texture_count] = (phong_image){pixels, width, height};
    return ++s->texture_count;
}

void set_texel(stage *s, uint32_t texture, int x, int y, uint32_t rrggbbaa) {
    const phong_image image = s->textures[texture - 1];
    for (int channel = 0; channel < 4; channel++)
        image.pixels[4 * (y * image.width + x) + channel] =
            (uint8_t)(rrggbbaa >> (24 - 8 * channel));
}

void set_background(stage *s, phong_color color) {
    s->background = color;
    s->view.background = &s->background;
}

phong_light *add_light(stage *s, phong_light_kind kind, vec where) {
    assert_true(s->view.light_count < MAX_LIGHTS);
    phong_light *light = &s->lights[s->view.light_count++];
    *light = phong_default_light(kind);
    light->intensity = 1;
    *(kind == PHONG_DIRECTIONAL ? &light->direction : &light->position) = where;
    return light;
}

void use_pixel_camera(stage *s, int width, int height) {
    s->view.width = width;
    s->view.height = height;
    s->camera = (phong_camera){.eye = {width / 2.0, -height / 2.0, 100},
                               .target = {width / 2.0, -height / 2.0, 0},
                               .up = {0, 1, 0},
                               .ortho = true,
                               .ortho_height = height};
}

phong_scene *build_scene(stage *s) {
    phong_scene_destroy(s->scene);
    s->scene = phong_scene_create();
    assert_non_null(s->scene);
    for (uint32_t i = 0, number; i < s->texture_count; i++) {
        assert_ok(phong_scene_add_texture(s->scene, &s->textures[i], &number, &error));
        assert_int_equal(number, i + 1);
    }
    for (size_t i = 0; i < s->model_count; i++)
        assert_ok(phong_scene_add_mesh(s->scene, &s->models[i]->mesh, &error));
    return s->scene;
}

phong_image draw(stage *s) {
    build_scene(s);
    return redraw(s);
}

phong_image redraw(stage *s) {
    phong_image *image = &s->pictures[s->picture_count++ % MAX_PICTURES];
    phong_image_free(image);
    *image = (phong_image){0};
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    assert_non_null(renderer);
    assert_ok(phong_render(renderer, s->scene, &s->view, image, &error));
    phong_renderer_destroy(renderer);
    return *image;
}
