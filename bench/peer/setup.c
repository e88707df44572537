#include "peer/setup.h"

#include "peer/srgb.h"

static affine look_at(const phong_camera *camera) {
    const dvec3 back = dnormalize(dsub(camera->eye, camera->target));
    const dvec3 right = dnormalize(dcross(dzero(camera->up) ? (dvec3){0, 1, 0} : camera->up, back));
    affine to_camera = {{right, dcross(back, right), back}};
    to_camera.offset = dscale(affine_vector(&to_camera, camera->eye), -1);
    return to_camera;
}

static void store_matrix(const affine *m, float columns[16]) {
    for (int row = 0; row < 3; row++) {
        columns[row] = (float)m->rows[row].x;
        columns[4 + row] = (float)m->rows[row].y;
        columns[8 + row] = (float)m->rows[row].z;
    }
    dvec3_store(m->offset, columns + 12);
    columns[15] = 1;
}

/* The matrices of glOrtho and glFrustum, upside down. The model lies within radius of depth. */
static void store_projection(const phong_view *view, double depth, double radius, float m[16]) {
    const phong_camera *camera = view->camera;
    const double nearest = camera->ortho ? depth - radius : fmax(depth - radius, radius / 1000);
    const double near = camera->near > 0 ? camera->near : nearest;
    const double far = camera->far > 0 ? camera->far : depth + radius;
    double half_height = tan(radians(camera->fov > 0 ? camera->fov : 30) / 2);
    if (camera->ortho) {
        half_height *= dlength(dsub(camera->eye, camera->target));
        half_height = camera->ortho_height > 0 ? camera->ortho_height / 2 : half_height;
        m[10] = (float)(2 / (near - far));
        m[14] = (float)((near + far) / (near - far));
        m[15] = 1;
    } else {
        m[10] = (float)((near + far) / (near - far));
        m[14] = (float)(2 * near * far / (near - far));
        m[11] = -1;
    }
    m[0] = (float)(view->height / (view->width * half_height));
    m[5] = (float)(-1 / half_height);
}

static void store_color(const phong_view *view, phong_color color, double scale, float rgba[4]) {
    dvec3 rgb = {color.r, color.g, color.b};
    if (color.encoded && view->gamma == PHONG_GAMMA_SRGB)
        rgb = (dvec3){linear_of(rgb.x), linear_of(rgb.y), linear_of(rgb.z)};
    dvec3_store(dscale(rgb, scale), rgba);
    rgba[3] = 1;
}

static light_setup setup_light(const phong_view *view, const phong_light *light, affine to_camera) {
    if (light->space == PHONG_CAMERA)
        to_camera = affine_scaling(1, (dvec3){0});
    const dvec3 axis = dnormalize(affine_vector(&to_camera, light->direction));
    const bool placed = light->kind != PHONG_DIRECTIONAL, spot = light->kind == PHONG_SPOT;
    light_setup result = {.position[3] = placed ? 1 : 0,
                          .inner = spot ? (float)light->inner : 180,
                          .outer = spot ? (float)light->outer : 180};
    dvec3_store(placed ? affine_point(&to_camera, light->position) : dscale(axis, -1),
                result.position);
    dvec3_store(axis, result.axis);
    for (int power = 0; power < 3; power++)
        result.attenuation[power] = (float)light->attenuation[power];
    store_color(view, light->color, light->intensity, result.color);
    return result;
}

setup setup_view(const phong_view *view, const phong_material *material, dbox bounds) {
    setup result = {.ortho = view->camera->ortho,
                    .has_ambient = material->has_ambient,
                    .shininess = material->shininess,
                    .light_count = view->light_count};
    const affine to_camera = look_at(view->camera);
    store_matrix(&to_camera, result.to_camera);
    store_projection(view, -affine_point(&to_camera, dbox_centre(bounds)).z,
                     1.01 * dlength(dbox_half(bounds)), result.projection);
    store_color(view, *view->ambient, 1, result.ambient_light);
    store_color(view, material->emissive, 1, result.emissive);
    store_color(view, material->has_ambient ? material->ambient : material->diffuse, 1,
                result.ambient);
    store_color(view, material->diffuse, 1, result.diffuse);
    store_color(view, material->specular, 1, result.specular);
    for (size_t i = 0; i < view->light_count; i++)
        result.lights[i] = setup_light(view, &view->lights[i], to_camera);
    return result;
}
