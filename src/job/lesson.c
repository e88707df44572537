#include "job/lesson.h"

#include "base/memory.h"
#include "frame/camera.h"

static const phong_material GLOSSY = {.specular = {0.6F, 0.6F, 0.6F}, .shininess = 40};

static lesson_row row_of(const phong_view *view, lesson_row row) {
    for (int i = 0; i < LESSON_COLUMNS; i++)
        row.panels[i].view = *view;
    return row;
}

/* The methods differ most in a highlight, which the file's materials may not have. What the view
 * itself sets is kept. */
static phong_view made_glossy(phong_view view) {
    if (!(view.material_fields & PHONG_SET_SPECULAR))
        view.material.specular = GLOSSY.specular;
    if (!(view.material_fields & PHONG_SET_SHININESS))
        view.material.shininess = GLOSSY.shininess;
    if (!(view.material_fields & PHONG_SET_HIGHLIGHT))
        view.material.highlight = PHONG_HIGHLIGHT_PHONG;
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
        glossy,
        (lesson_row){L"Shading",
                     L"Where the equation is evaluated. From here on, every surface is glossy.",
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
        glossy,
        (lesson_row){
            L"Quads",
            L"Four corners can be weighed at once, or as two triangles, which leaves a seam.",
            {{"gouraud_bilinear", L"Gouraud, bilinear", L"all four corners count"},
             {"gouraud_split", L"Gouraud, split", L"as graphics hardware does"},
             {"phong_bilinear", L"Phong, bilinear", L"all four corners count"},
             {"phong_split", L"Phong, split", L"as graphics hardware does"}}});
    for (int i = 0; i < LESSON_COLUMNS; i++) {
        row.panels[i].view.shading = i < 2 ? PHONG_GOURAUD : PHONG_PHONG;
        row.panels[i].view.quads = i % 2 ? PHONG_QUADS_SPLIT : PHONG_QUADS_BILINEAR;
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

/* ---- Attenuation ---- */

enum { SURVEY_SIZE = 64 };

/* The points that a small picture shows, in the camera's space. */
typedef struct survey {
    dvec3 points[SURVEY_SIZE * SURVEY_SIZE];
    size_t count;
} survey;

static phong_status take_survey(phong_renderer *renderer, const phong_scene *scene,
                                const phong_view *view, survey *result, phong_error *error) {
    const int longer = MAX(view->width, view->height);
    const phong_view small = {MAX(view->width * SURVEY_SIZE / longer, 1),
                              MAX(view->height * SURVEY_SIZE / longer, 1), .cull = view->cull,
                              .camera = view->camera};
    float depths[SURVEY_SIZE * SURVEY_SIZE];
    phong_calibration lens;
    TRY(phong_render_passes(renderer, scene, &small, &(phong_passes){.depth = depths}, 1, error));
    TRY(phong_calibrate(scene, view->camera, small.width, small.height, &lens, error));
    const phong_intrinsics *k = &lens.intrinsics;
    result->count = 0;
    for (int y = 0; y < small.height; y++)
        for (int x = 0; x < small.width; x++) {
            const double depth = depths[y * small.width + x], w = view->camera->ortho ? 1 : depth;
            if (depth > 0)
                result->points[result->count++] =
                    (dvec3){(x - k->cx) / k->fx * w, (k->cy - y) / k->fy * w, -depth};
        }
    return PHONG_OK;
}

/* A lamp near what is seen, above it and to the left. Gives its distance from the nearest point. */
static double place_lamp(const survey *seen, double scene_radius, phong_light *lamp) {
    const dvec3 toward = dnormalize((dvec3){-0.55, 0.5, 0.67});
    dbox box = dbox_empty();
    for (size_t i = 0; i < seen->count; i++)
        box = dbox_with(box, seen->points[i]);
    const dvec3 centre = seen->count ? dbox_centre(box) : (dvec3){0};
    double radius = 0, height = 0, nearest = HUGE_VAL;
    for (size_t i = 0; i < seen->count; i++) {
        radius = fmax(radius, dlength(dsub(seen->points[i], centre)));
        height = fmax(height, ddot(dsub(seen->points[i], centre), toward));
    }
    radius = radius > 0 ? radius : scene_radius;
    lamp->space = PHONG_CAMERA;
    lamp->position = dstep(centre, toward, height + 0.6 * radius);
    lamp->direction = dscale(toward, -1);
    for (size_t i = 0; i < seen->count; i++)
        nearest = fmin(nearest, dlength(dsub(seen->points[i], lamp->position)));
    return seen->count ? nearest : radius;
}

static phong_status plan_attenuation(phong_renderer *renderer, const phong_scene *scene,
                                     const phong_view *glossy, lesson *result, phong_error *error) {
    survey seen;
    TRY(take_survey(renderer, scene, glossy, &seen, error));
    phong_light lamp = phong_default_light(PHONG_POINT);
    const double nearest = place_lamp(&seen, scene->radius, &lamp);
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
        light->inner = 14;
        light->outer = 22;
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

    const phong_view glossy = made_glossy(plain);
    result->rows[result->row_count++] = terms_row(&plain);
    result->rows[result->row_count++] = shading_row(&glossy);
    result->rows[result->row_count++] = shininess_row(&glossy);
    TRY(plan_attenuation(renderer, scene, &glossy, result, error));
    if (has_quads(scene))
        result->rows[result->row_count++] = quads_row(&glossy);
    return PHONG_OK;
}
