#include "render/props.h"

/* Two in three cells stay quads. */
static void add_cell(model *m, const uint32_t quad[4], uint32_t number) {
    if (number % 3 != 0) {
        add_face(m, quad, 4);
        return;
    }
    add_face(m, quad, 3);
    add_face(m, (uint32_t[]){quad[2], quad[3], quad[0]}, 3);
}

model *add_ring(stage *s, uint32_t along, uint32_t around) {
    model *m = add_model(s);
    for (uint32_t i = 0; i < along; i++)
        for (uint32_t j = 0; j < around; j++) {
            const double u = 2 * M_PI * i / along, v = 2 * M_PI * j / around + 0.2;
            const double thickness = 0.42 + 0.07 * sin(3 * u + v), reach = 1 + thickness * cos(v);
            add_vertex(m, (vec){reach * sin(u), thickness * sin(v), reach * cos(u)});
            const uint32_t here = i * around, next = (i + 1) % along * around, k = (j + 1) % around;
            add_cell(m, (uint32_t[]){here + j, next + j, next + k, here + k}, i + j);
        }
    return m;
}

model *add_floor(stage *s, double half_side, double height, uint32_t cells, uint64_t seed) {
    model *m = add_model(s);
    const double cell = 2 * half_side / cells;
    for (uint32_t i = 0; i <= cells; i++)
        for (uint32_t j = 0; j <= cells; j++) {
            const double x = (i + random_between(&seed, -0.2, 0.2)) * cell - half_side;
            const double z = (j + random_between(&seed, -0.2, 0.2)) * cell - half_side;
            const uint32_t v = add_vertex(m, (vec){x, height, z});
            if (i < cells && j < cells)
                add_cell(m, (uint32_t[]){v, v + 1, v + cells + 2, v + cells + 1}, i + j + 1);
        }
    return m;
}

void add_rectangle(model *m, double left, double top, double right, double bottom, double z) {
    POLYGON(m, {left, -top, z}, {left, -bottom, z}, {right, -bottom, z}, {right, -top, z});
}

void add_box(model *m, vec low, vec high) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int i = 0; i < 6; i++) {
        vec corners[4];
        for (int k = 0; k < 4; k++)
            corners[k] = (vec){faces[i][k] & 1 ? high.x : low.x, faces[i][k] & 2 ? high.y : low.y,
                               faces[i][k] & 4 ? high.z : low.z};
        add_polygon(m, corners, 4);
    }
}

vec random_vec(uint64_t *seed, double low, double high) {
    const double x = random_between(seed, low, high), y = random_between(seed, low, high);
    return (vec){x, y, random_between(seed, low, high)};
}

void paint_at_random(model *m, uint64_t seed) {
    for (size_t i = 0; i < m->mesh.vertex_count; i++)
        set_color(m, i, random_vec(&seed, 0.2, 1));
}

void add_three_lights(stage *s) {
    s->ambient = (phong_color){0.08F, 0.1F, 0.12F};
    add_light(s, PHONG_DIRECTIONAL, (vec){1, -2, -1.5})->color = phong_hex(0xc0b0a0);
    phong_light *point = add_light(s, PHONG_POINT, (vec){2.5, 1.5, 0.5});
    point->color = (phong_color){0.6F, 0.8F, 1};
    point->intensity = 3;
    phong_light *spot = add_light(s, PHONG_SPOT, (vec){-1, 3, 1});
    spot->direction = (vec){0.4, -3, -0.6};
    spot->intensity = 5;
}

void add_still_life(stage *s, uint32_t segments) {
    paint_at_random(add_ring(s, segments, segments / 2), 1);
    model *floor = add_floor(s, 1.7, -0.25, 3, 2);
    floor->material.diffuse = phong_hex(0x6688aa);
    floor->material.highlight = PHONG_HIGHLIGHT_BLINN;

    model *green = add_model(s), *blue = add_model(s);
    POLYGON(green, {-1.5, -0.5, 0.9}, {1.5, -0.5, -0.4}, {1.4, 1, -0.5}, {-1.2, 0.9, 0.6});
    green->material.diffuse = phong_hex(0x40e060);
    green->material.transparency = 0.6F;
    POLYGON(blue, {1.4, -0.4, 0.9}, {-1.3, -0.4, -1.1}, {0.1, 1.3, 0.2});
    blue->material.diffuse = phong_hex(0x4060f0);
    blue->material.transparency = 0.3F;
    add_three_lights(s);
}
