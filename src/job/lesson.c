#include "job/lesson.h"

#include "base/memory.h"
#include "job/lesson_aim.h"
#include "scene/scene.h"

static const phong_material GLOSSY = {.specular = {0.6F, 0.6F, 0.6F}, .shininess = 24};
static const phong_color BLUE = {0.3F, 0.53F, 0.82F, true};

static lesson_row row_of(const phong_view *view, lesson_row row) {
    for (int i = 0; i < LESSON_COLUMNS; i++)
        row.panels[i].view = *view;
    return row;
}

/* The methods differ most in a highlight, which the file's materials may not have, and which pale
 * grey would hide. What the view itself sets is kept. */
static phong_view made_glossy(phong_view view) {
    if (!(view.material_fields & PHONG_SET_SPECULAR))
        view.material.specular = GLOSSY.specular;
    if (!(view.material_fields & PHONG_SET_SHININESS))
        view.material.shininess = GLOSSY.shininess;
    if (!(view.material_fields & PHONG_SET_HIGHLIGHT))
        view.material.highlight = PHONG_HIGHLIGHT_PHONG;
    view.color = view.color ? view.color : &BLUE;
    view.material_fields |= PHONG_SET_SPECULAR | PHONG_SET_SHININESS | PHONG_SET_HIGHLIGHT;
    return view;
}

static lesson_row terms_row(const phong_view *view) {
    lesson_row row = row_of(
        view,
        (lesson_row){L"Reflection",
                     L"Three terms add up to the picture, in linear light.",
                     {{"ambient", L"Ambient", L"Ka Ia, and any glow Ke"},
                      {"diffuse", L"Diffuse", L"Kd (N·L), for each light", L"+"},
                      {"specular", L"Specular", L"Ks times the highlight, for each light", L"+"},
                      {"result", L"Result", L"the model as it is rendered", L"="}}});
    row.panels[0].view.term = PHONG_TERM_AMBIENT;
    row.panels[1].view.term = PHONG_TERM_DIFFUSE;
    row.panels[2].view.term = PHONG_TERM_SPECULAR;
    return row;
}

static lesson_row shading_row(const phong_view *glossy) {
    lesson_row row = row_of(
        glossy, (lesson_row){L"Shading",
                             L"Where the equation is evaluated. From here on, surfaces are glossy, "
                             L"and blue if they have no colour.",
                             {{"polygons", L"Polygons", L"as the file lists them"},
                              {"flat", L"Flat", L"once for each polygon"},
                              {"gouraud", L"Gouraud", L"at the corners; the light is interpolated"},
                              {"phong", L"Phong", L"at each pixel; the normal is interpolated"}}});
    row.panels[0].view.edges = PHONG_EDGES_POLYGON;
    row.panels[0].view.shading = row.panels[1].view.shading = PHONG_FLAT;
    row.panels[2].view.shading = PHONG_GOURAUD;
    row.panels[3].view.shading = PHONG_PHONG;
    return row;
}

static lesson_row shininess_row(const phong_view *glossy) {
    const bool blinn = glossy->material.highlight == PHONG_HIGHLIGHT_BLINN;
    lesson_row row = row_of(
        glossy,
        (lesson_row){L"Shininess",
                     blinn ? L"The highlight is (N·H)ⁿ. A larger n makes it smaller, not brighter."
                           : L"The highlight is (R·V)ⁿ. A larger n makes it smaller, not brighter.",
                     {{"shininess_4", L"n = 4", L"broad"},
                      {"shininess_16", L"n = 16", L"satin"},
                      {"shininess_64", L"n = 64", L"glossy"},
                      {"shininess_256", L"n = 256", L"polished"}}});
    for (int i = 0; i < LESSON_COLUMNS; i++)
        row.panels[i].view.material.shininess = (float)(4 << 2 * i);
    return row;
}

static lesson_row quads_row(const phong_view *glossy) {
    lesson_row row = row_of(
        glossy, (lesson_row){L"Quads",
                             L"Close up, where it matters most. Cutting a quad into two triangles "
                             L"shows their diagonal.",
                             {{"gouraud_bilinear", L"Gouraud, bilinear", L"all four corners count"},
                              {"gouraud_split", L"Gouraud, split", L"as graphics hardware does"},
                              {"phong_bilinear", L"Phong, bilinear", L"all four corners count"},
                              {"phong_split", L"Phong, split", L"as graphics hardware does"}}});
    for (int i = 0; i < LESSON_COLUMNS; i++) {
        row.panels[i].view.shading = i < 2 ? PHONG_GOURAUD : PHONG_PHONG;
        row.panels[i].view.quads = i % 2 ? PHONG_QUADS_SPLIT : PHONG_QUADS_BILINEAR;
        row.panels[i].view.edges = PHONG_EDGES_POLYGON;
        row.panels[i].view.edge_width =
            glossy->edge_width > 0 ? glossy->edge_width : (float)MAX(glossy->width, 384) / 768;
    }
    return row;
}

static bool has_quads(const phong_scene *scene) {
    for (const mesh *each = scene->meshes; each < scene->meshes + scene->mesh_count; each++)
        for (size_t i = 0; each->geometry.partners && i < each->primitive_count; i++)
            if (each->geometry.partners[i] != i)
                return true;
    return false;
}

static phong_status plan_attenuation(phong_renderer *renderer, const phong_scene *scene,
                                     const phong_view *glossy, lesson *result, phong_error *error) {
    phong_light lamp = phong_default_light(PHONG_POINT);
    double nearest;
    TRY(ph_place_lamp(renderer, scene, glossy, &lamp, &nearest, error));
    lesson_row *row = &result->rows[result->row_count++];
    *row = row_of(
        glossy,
        (lesson_row){L"Attenuation",
                     L"One lamp close by, as bright each time at the nearest surface. d is the "
                     L"distance from it.",
                     {{"attenuation_none", L"None", L"f = 1"},
                      {"attenuation_linear", L"Linear", L"f = 1 / d"},
                      {"attenuation_square", L"Inverse square", L"f = 1 / d², as in nature"},
                      {"attenuation_spot", L"Spot", L"f = 1 / d², fading outside a cone"}}});
    for (int i = 0; i < LESSON_COLUMNS; i++) {
        const int power = MIN(i, 2);
        phong_light *light = &result->lights[i];
        *light = lamp;
        light->kind = i == 3 ? PHONG_SPOT : PHONG_POINT;
        light->inner = 25;
        light->outer = 35;
        light->intensity = pow(nearest, power);
        for (int k = 0; k < 3; k++)
            light->attenuation[k] = k == power;
        row->panels[i].view.rig = PHONG_RIG_NONE;
        row->panels[i].view.lights = light;
        row->panels[i].view.light_count = 1;
    }
    return PHONG_OK;
}

phong_status ph_plan_lesson(phong_renderer *renderer, const phong_scene *scene,
                            const phong_view *view, lesson *result, phong_error *error) {
    phong_view plain = *view;
    plain.width = view->width > 0 ? view->width : LESSON_PANEL_SIZE;
    plain.height = view->height > 0 ? view->height : LESSON_PANEL_SIZE;
    plain.term = PHONG_TERM_ALL;
    plain.camera = &result->camera;
    *result = (lesson){0};
    const phong_framing framing = phong_default_framing();
    if (view->camera)
        result->camera = *view->camera;
    else
        TRY(phong_frame_scene(scene, &framing, (double)plain.width / plain.height, &result->camera,
                              error));

    phong_view glossy = made_glossy(plain);
    result->rows[result->row_count++] = terms_row(&plain);
    result->rows[result->row_count++] = shading_row(&glossy);
    result->rows[result->row_count++] = shininess_row(&glossy);
    TRY(plan_attenuation(renderer, scene, &glossy, result, error));
    if (!has_quads(scene))
        return PHONG_OK;
    TRY(ph_aim_at_quads(renderer, scene, &glossy, &result->close_up, error));
    glossy.camera = &result->close_up;
    result->rows[result->row_count++] = quads_row(&glossy);
    return PHONG_OK;
}
