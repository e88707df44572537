#include "render/textures.h"

#include "render/props.h"

uint32_t add_checker(stage *s, int side, int square, uint32_t first, uint32_t second) {
    const uint32_t texture = add_texture(s, side, side);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            set_texel(s, texture, x, y, (x / square + y / square) % 2 ? second : first);
    return texture;
}

uint32_t add_noise(stage *s, int width, int height, uint32_t low, uint32_t high) {
    const uint32_t texture = add_texture(s, width, height);
    uint64_t seed = texture;
    for (int i = 0; i < width * height; i++) {
        uint32_t rgba = 0;
        for (int shift = 0; shift < 32; shift += 8)
            rgba |= (uint32_t)random_between(&seed, low >> shift & 255, (high >> shift & 255) + 1)
                    << shift;
        set_texel(s, texture, i % width, i / width, rgba);
    }
    return texture;
}

uint32_t add_confetti(stage *s, int width, int height) {
    return add_noise(s, width, height, 0x404040ff, 0xffffffff);
}

uint32_t add_clouds(stage *s, int width, int height) {
    return add_noise(s, width, height, 0x40404000, 0xffffffff);
}

uint32_t add_dents(stage *s, int width, int height) {
    return add_noise(s, width, height, 0x4040dcff, 0xc0c0ffff);
}

void project_uvs(model *m) {
    for (size_t i = 0; i < m->mesh.vertex_count; i++) {
        const vec p = position_at(&m->mesh, i);
        set_uv(m, 0, i, 0.5 + 0.6 * p.x + 0.3 * p.y, 0.4 - 0.7 * p.z + 0.2 * p.y);
        set_uv(m, 1, i, 0.3 * p.x - 0.2 * p.z, 0.25 * p.z + 0.3 * p.y + 0.1 * p.x);
    }
}

model *add_mapped_ring(stage *s) {
    add_three_lights(s);
    model *ring = add_ring(s, 14, 8);
    ring->material.diffuse = grey(1);
    project_uvs(ring);
    return ring;
}

model *add_poster(stage *s, int width, int height, uint32_t diffuse_map) {
    use_pixel_camera(s, width, height);
    model *m = add_model(s);
    make_unlit(m, 0xffffff);
    m->material.maps[PHONG_MAP_DIFFUSE].texture = diffuse_map;
    add_rectangle(m, 0, 0, s->view.width, s->view.height, 0);
    for (size_t i = 0; i < 4; i++)
        set_uv(m, 0, i, i >= 2, i == 0 || i == 3);
    return m;
}

void set_repeats(phong_map *map, float repeats) { map->transform[0] = map->transform[4] = repeats; }

void add_textured_still_life(stage *s, uint32_t segments) {
    const size_t first = s->model_count;
    add_still_life(s, segments);
    for (size_t i = first; i < s->model_count; i++)
        project_uvs(s->models[i]);
    phong_material *ring = &s->models[first]->material, *floor = &s->models[first + 1]->material;
    ring->maps[PHONG_MAP_DIFFUSE].texture = add_confetti(s, 6, 5);
    ring->maps[PHONG_MAP_NORMAL] = (phong_map){add_dents(s, 4, 4), .strength = 0.5F};
    floor->maps[PHONG_MAP_DIFFUSE] = (phong_map){add_confetti(s, 64, 64), .wrap_u = PHONG_MIRROR};
    floor->maps[PHONG_MAP_SPECULAR] = (phong_map){add_confetti(s, 3, 7), .second_uvs = true};
    floor->maps[PHONG_MAP_OCCLUSION].texture = add_confetti(s, 8, 8);
    floor->maps[PHONG_MAP_EMISSIVE].texture = add_confetti(s, 5, 2);
    floor->emissive = grey(0.05F);

    phong_material *leaf = &s->models[first + 2]->material, *pane = &s->models[first + 3]->material;
    leaf->maps[PHONG_MAP_DIFFUSE].texture = add_clouds(s, 5, 5);
    leaf->alpha = PHONG_ALPHA_CUT_OUT;
    leaf->alpha_cutoff = 0.5F;
    leaf->transparency = 0;
    pane->maps[PHONG_MAP_OPACITY].texture = add_noise(s, 4, 4, 0x40, 0xff);
}
