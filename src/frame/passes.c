#include "frame/passes.h"

#include "base/memory.h"

static void show_albedo(material_constants *material) {
    for (int i = 0; i < 3; i++) {
        material->emissive[i] = material->own_ambient[i] = 0;
        material->diffuse_ambient[i] = 1;
    }
    material->unlit = true;
    material->workflow = PHONG_CLASSIC;
    for (phong_map_kind kind = 0; kind < PHONG_MAP_KINDS; kind++)
        if (kind != PHONG_MAP_DIFFUSE && kind != PHONG_MAP_OPACITY)
            material->maps[kind].mipmap = NULL;
}

/* A blended surface becomes a cut-out, which shows where its alpha reaches a half. */
static void stop_blending(material_constants *material) {
    const float opacity = material->opacity * material->body_opacity;
    if (material->alpha == PHONG_ALPHA_BLEND && opacity > 0) {
        material->alpha = PHONG_ALPHA_CUT_OUT;
        material->alpha_cutoff = 0.5F / opacity;
    }
    material->opacity = opacity >= 0.5F ? 1 : 0;
    material->body_opacity = 1;
    material->unlit = true;
}

static bool derive(frame *derived, const frame *color, void (*change)(material_constants *)) {
    const phong_scene *scene = color->scene;
    if (!RESERVE(derived->materials, derived->material_capacity, scene->material_count))
        return false;
    derived->scene = scene;
    derived->view = color->view;
    derived->instances = color->instances;
    for (size_t i = 0; i < scene->material_count; i++)
        if (scene->materials[i].is_used) {
            derived->materials[i] = color->materials[i];
            change(&derived->materials[i]);
        }
    return true;
}

bool ph_frames_derive(frame_set *views, const phong_passes *targets) {
    if (targets->albedo.pixels && !derive(&views->albedo, &views->color, show_albedo))
        return false;
    if (!wants_centres(targets))
        return true;
    if (!derive(&views->centres, &views->color, stop_blending))
        return false;
    ph_place_samples(&views->centres.view, 1);
    return true;
}

void ph_frames_free(frame_set *views) {
    ph_frame_free(&views->color);
    free(views->albedo.materials);
    free(views->centres.materials);
}
