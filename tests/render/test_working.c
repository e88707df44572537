/* A pixel's working equals the picture, and a student could follow it with a calculator. */
#include "render/pictures.h"
#include "render/props.h"
#include "render/textures.h"

#include <string.h>

static const double tolerance = 1e-4;

static phong_pixel_working explain(const stage *s, int x, int y) {
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    phong_pixel_working working;
    assert_ok(phong_explain_pixel(renderer, s->scene, &s->view, x, y, &working, &error));
    phong_renderer_destroy(renderer);
    return working;
}

static vec color_of(const float rgb[3]) { return vec_at(rgb, 0); }

static void assert_vec(vec actual, vec expected) {
    assert_near(length(minus(actual, expected)), 0, tolerance * (1 + length(expected)));
}

/* Works the light out again, from its description and from P, N and V. */
static void check_light(const phong_light *given, const phong_layer_working *layer,
                        const phong_point_working *at, const phong_light_working *told) {
    const bool directional = given->kind == PHONG_DIRECTIONAL;
    const vec to_light = directional ? times(-1, given->direction) : minus(given->position, at->P);
    const vec L = unit(to_light), H = unit(plus(L, at->V));
    const vec R = minus(times(2 * dot(at->N, L), at->N), L);
    const double d = directional ? 0 : length(to_light), *k = given->attenuation;
    const double outer = cos(given->outer * DEGREE), inner = cos(given->inner * DEGREE);
    const double t = given->kind == PHONG_SPOT
                         ? saturate((-dot(L, unit(given->direction)) - outer) / (inner - outer))
                         : 1;
    assert_vec(told->L, L);
    assert_vec(told->R, R);
    assert_vec(told->H, H);
    assert_vec((vec){told->distance, told->attenuation, told->cone},
               (vec){d, directional ? 1 : 1 / (k[0] + k[1] * d + k[2] * d * d), t * t});
    assert_vec((vec){told->N_dot_L, told->R_dot_V, told->N_dot_H},
               (vec){dot(at->N, L), dot(R, at->V), dot(at->N, H)});
    if (!given->color.encoded)
        assert_vec(color_of(told->color),
                   times(given->intensity, (vec){given->color.r, given->color.g, given->color.b}));

    const double base = layer->highlight == PHONG_HIGHLIGHT_BLINN ? told->N_dot_H : told->R_dot_V;
    const vec arriving =
        times(told->attenuation * told->cone * told->shadow, color_of(told->color));
    assert_near(told->S, told->N_dot_L > 0 && base > 0 ? pow(base, layer->shininess) : 0,
                tolerance);
    assert_vec(color_of(told->diffuse),
               times(fmax(told->N_dot_L, 0), product(arriving, color_of(at->Kd))));
    assert_vec(color_of(told->specular), times(told->S, product(arriving, color_of(layer->Ks))));
}

static void check_layer(const stage *s, const phong_pixel_working *working,
                        const phong_layer_working *layer) {
    vec total = {0}, place = {0};
    double weights = 0;
    for (size_t i = 0; i < layer->point_count; i++) {
        const phong_point_working *at = &layer->points[i];
        vec sum =
            plus(color_of(layer->Ke),
                 times(layer->occlusion, product(color_of(at->Ka), color_of(working->ambient))));
        assert_vec(at->V, unit(minus(s->camera.eye, s->camera.ortho ? s->camera.target : at->P)));
        assert_int_equal(at->light_count, s->view.light_count);
        for (size_t j = 0; j < at->light_count; j++) {
            check_light(&s->lights[j], layer, at, &at->lights[j]);
            sum =
                plus(sum, plus(color_of(at->lights[j].diffuse), color_of(at->lights[j].specular)));
        }
        assert_vec(color_of(at->terms.total), sum);
        total = plus(total, times(at->weight, sum));
        if (layer->shading == PHONG_GOURAUD) {
            assert_vec(at->P, layer->corners[i]);
            assert_vec(at->N, layer->normals[i]);
            assert_near(at->weight, layer->weights[i], 0);
        }
    }
    for (size_t k = 0; k < layer->corner_count; k++) {
        place = plus(place, times(layer->weights[k], layer->corners[k]));
        weights += layer->weights[k];
    }
    assert_near(weights, 1, tolerance);
    if (layer->corner_count == 3) /* a warped quad's bilinear patch leaves its triangles */
        assert_vec(place, layer->P);
    assert_vec(color_of(layer->terms.total), total);
    assert_vec(color_of(layer->color), times(layer->color[3], clamped(total)));
}

typedef struct census {
    int empty, layered, quads, shaded, occluded;
} census;

static census check_pixels(stage *s) {
    const phong_image image = draw(s);
    census found = {0};
    for (int i = 0; i < image.width * image.height; i += 37) {
        const int x = i % image.width, y = i / image.width;
        phong_pixel_working working = explain(s, x, y);
        assert_memory_equal(working.rendered, pixel_at(image, x, y), 4);
        assert_memory_equal(working.centre, pixel_at(image, x, y), 4);
        double through = 1;
        for (size_t k = 0; k < working.layer_count; k++) {
            const phong_layer_working *layer = &working.layers[k];
            check_layer(s, &working, layer);
            assert_near(layer->seen, through, tolerance);
            through *= 1 - layer->color[3];
            found.quads += layer->corner_count == 4;
            found.shaded += layer->points[0].lights[0].shadow < 0.5;
            found.occluded += layer->occlusion < 0.9;
        }
        assert_near(working.color[3], 1 - through, tolerance);
        found.empty += working.layer_count == 0;
        found.layered += working.layer_count > 1;
        phong_pixel_working_free(&working);
    }
    assert_true(found.empty > 5 && found.layered > 0);
    return found;
}

static void use_small_picture(stage *s) {
    s->view.width = 70;
    s->view.height = 45;
}

STAGE_TEST(every_mode_equals_the_picture_and_the_equation) {
    add_still_life(s, 12);
    use_small_picture(s);
    s->models[1]->material.has_ambient = true;
    s->models[1]->material.ambient = grey(0.7F);
    s->models[1]->material.emissive = grey(0.05F);
    for (s->view.shading = PHONG_PHONG; s->view.shading <= PHONG_FLAT; s->view.shading++) {
        s->camera.ortho = s->view.shading == PHONG_GOURAUD;
        assert_int_equal(check_pixels(s).quads > 0, s->view.shading != PHONG_FLAT);
    }
}

STAGE_TEST(so_do_maps_and_workflows) {
    add_textured_still_life(s, 12);
    use_small_picture(s);
    set_background(s, phong_hex(0x336699));
    s->models[0]->material.alpha = PHONG_ALPHA_DECAL;
    s->models[1]->material.workflow = PHONG_METALLIC_ROUGHNESS;
    s->models[1]->material.metallic = s->models[1]->material.roughness = 0.5F;
    for (s->view.shading = PHONG_PHONG; s->view.shading <= PHONG_FLAT; s->view.shading++)
        check_pixels(s);
}

STAGE_TEST(so_do_shadows_occlusion_and_the_ground) {
    add_textured_still_life(s, 12);
    use_small_picture(s);
    s->models[0]->material.alpha = PHONG_ALPHA_DECAL;
    s->view.shadows = s->view.occlusion = s->view.ground = true;
    for (s->view.shading = PHONG_PHONG; s->view.shading <= PHONG_FLAT; s->view.shading++) {
        const census found = check_pixels(s);
        assert_true(found.shaded > 0 && found.occluded > 0);
    }
}

STAGE_TEST(so_does_the_plain_instruction_set) {
    add_still_life(s, 12);
    use_small_picture(s);
    s->options.isa = "scalar";
    s->view.quads = PHONG_QUADS_SPLIT;
    assert_int_equal(check_pixels(s).quads, 0);
}

/* The manual's values, at the origin and far from it. */
STAGE_TEST(the_worked_point) {
    for (int far = 0; far < 2; far++) {
        const double x = far * 5e6;
        clear_models(s);
        model *m = add_model(s);
        POLYGON(m, {x - 100, -100, 0}, {x + 200, -100, 0}, {x - 100, 200, 0});
        m->material = (phong_material){grey(0.6F), grey(0.5F), .ambient = grey(0.2F),
                                       .has_ambient = true, .shininess = 10};
        s->ambient = grey(0.5F);
        s->view.light_count = 0;
        add_light(s, PHONG_POINT, (vec){x, 0, 2})->intensity = 4;
        s->camera = (phong_camera){.eye = {x, -3, 4}, .target = {x, 0, 0}, .up = {0, 0, 1}};
        s->view.width = s->view.height = 129;
        build_scene(s);
        phong_pixel_working working = explain(s, 64, 64);
        const phong_point_working *at = working.layers->points;
        assert_vec(minus(at->P, (vec){x, 0, 0}), (vec){0});
        assert_vec(at->V, (vec){0, -0.6, 0.8});
        assert_near(at->lights->distance, 2, tolerance);
        assert_near(at->lights->attenuation, 0.25, tolerance);
        assert_near(at->terms.total[0], 0.753687, tolerance);
        assert_false(working.layers->back);
        phong_pixel_working_free(&working);
    }
}

STAGE_TEST(both_halves_of_a_quad_keep_the_files_order) {
    static const vec corners[] = {{0, 0, 0}, {4, 0, 0}, {3, 2, 0}, {1, 2, 0}};
    static const double uvs[2][2] = {{0.25, 0.5}, {0.75, 0.25}};
    model *m = add_model(s);
    POLYGON(m, {9, 9, 9}, {9, 8, 9}, {8, 9, 9});
    add_polygon(m, corners, 4);
    s->view.width = s->view.height = 9;
    build_scene(s);
    for (int half = 0; half < 2; half++) {
        const double u = uvs[half][0], v = uvs[half][1];
        const double weights[4] = {(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v};
        s->camera.target =
            combine((vec){weights[1], weights[2], weights[3]}, corners[1], corners[2], corners[3]);
        s->camera.eye = plus(s->camera.target, (vec){1, 2, half ? -5 : 5});
        phong_pixel_working working = explain(s, 4, 4);
        assert_int_equal(working.layers->face, 1);
        assert_int_equal(working.layers->back, half);
        for (int k = 0; k < 4; k++) {
            assert_vec(working.layers->corners[k], corners[k]);
            assert_near(working.layers->weights[k], weights[k], tolerance);
        }
        phong_pixel_working_free(&working);
    }
}

STAGE_TEST(a_map_is_read_at_the_pixel) {
    add_poster(s, 8, 8, add_checker(s, 8, 4, 0xff0000ff, 0x0000ffff));
    const phong_image image = draw(s);
    phong_pixel_working working = explain(s, 1, 2);
    assert_true(working.layers->has_uv && working.layers->unlit);
    assert_vec((vec){working.layers->uv[0], working.layers->uv[1]}, (vec){1.5 / 8, 5.5 / 8});
    assert_near(working.layers->points->Kd[0], pixel_at(image, 1, 2)[RED] / 255.0, 1e-3);
    assert_int_equal(working.layers->points->light_count, 0);
    phong_pixel_working_free(&working);
}

STAGE_TEST(several_samples_are_told_apart_from_the_centre) {
    use_pixel_camera(s, 8, 8);
    model *m = add_model(s);
    add_rectangle(m, 0, 0, 4.45, 8, 0);
    make_unlit(m, 0xc8c8c8);
    s->view.samples = 4;
    build_scene(s);
    phong_pixel_working working = explain(s, 4, 4);
    assert_int_equal(working.layer_count, 0);
    assert_int_equal(working.centre[3], 0);
    assert_memory_equal(working.rendered, ((uint8_t[]){200, 200, 200, 128}), 4);
    phong_pixel_working_free(&working);
}

STAGE_TEST(lines_and_points_have_fewer_corners) {
    use_pixel_camera(s, 9, 9);
    model *m = add_model(s);
    POLYGON(m, {0.5, -2.5, 0}, {8.5, -2.5, 0});
    POLYGON(m, {4.5, -6.5, 0});
    s->view.shading = PHONG_FLAT;
    s->view.point_size = 2;
    build_scene(s);
    for (int point = 0; point < 2; point++) {
        phong_pixel_working working = explain(s, point ? 4 : 2, point ? 6 : 2);
        assert_int_equal(working.layers->corner_count, 2 - point);
        assert_near(working.layers->weights[0], point ? 1 : 0.75, tolerance);
        assert_vec(working.layers->points->N, (vec){0, 0, 1});
        phong_pixel_working_free(&working);
    }
}

STAGE_TEST(a_pixel_outside_the_picture_is_refused) {
    add_ring(s, 6, 4);
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    static const int places[][2] = {{-1, 0}, {0, -1}, {96, 0}, {0, 72}};
    for (int i = 0; i < 4; i++) {
        phong_pixel_working working;
        phong_error error;
        assert_int_equal(phong_explain_pixel(renderer, build_scene(s), &s->view, places[i][0],
                                             places[i][1], &working, &error),
                         PHONG_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, "95,71"));
    }
    phong_renderer_destroy(renderer);
}

/* With no gamma, and nothing so bright that it is clamped. */
STAGE_TEST(three_terms_add_up_to_the_picture) {
    add_mapped_ring(s)->material.maps[PHONG_MAP_DIFFUSE].texture = add_confetti(s, 4, 4);
    paint_at_random(add_floor(s, 1.7, -0.25, 3, 2), 1);
    s->view.gamma = PHONG_GAMMA_NONE;
    s->ambient = grey(0.2F);
    s->models[1]->material.emissive = grey(0.1F);
    for (int i = 0; i < 6; i++) {
        s->view.shading = (phong_shading)(i % 3);
        s->models[0]->material.workflow = i < 3 ? PHONG_CLASSIC : PHONG_METALLIC_ROUGHNESS;
        s->models[0]->material.metallic = s->models[0]->material.roughness = 0.6F;
        phong_image terms[4];
        for (s->view.term = PHONG_TERM_ALL; s->view.term <= PHONG_TERM_SPECULAR; s->view.term++)
            terms[s->view.term] = draw(s);
        for (int k = 0; k < 3 * 96 * 72; k++) {
            const int at = k / 3 * 4 + k % 3;
            assert_near(fmin(terms[1].pixels[at] + terms[2].pixels[at] + terms[3].pixels[at], 255),
                        terms[0].pixels[at], 2);
        }
        for (int term = 1; term < 4; term++)
            assert_true(brightest(terms[term], RED) > 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(every_mode_equals_the_picture_and_the_equation),
        stage_test(so_do_maps_and_workflows),
        stage_test(so_do_shadows_occlusion_and_the_ground),
        stage_test(so_does_the_plain_instruction_set),
        stage_test(the_worked_point),
        stage_test(both_halves_of_a_quad_keep_the_files_order),
        stage_test(a_map_is_read_at_the_pixel),
        stage_test(several_samples_are_told_apart_from_the_centre),
        stage_test(lines_and_points_have_fewer_corners),
        stage_test(a_pixel_outside_the_picture_is_refused),
        stage_test(three_terms_add_up_to_the_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
