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

static void keep_term(material_constants *material, phong_term term) {
    material->unlit |= term == PHONG_TERM_AMBIENT;
    material->only_specular = term == PHONG_TERM_SPECULAR;
    if (term == PHONG_TERM_DIFFUSE)
        material->gloss.reach = 0;
    for (int i = 0; term != PHONG_TERM_AMBIENT && i < 3; i++)
        material->emissive[i] = material->own_ambient[i] = material->diffuse_ambient[i] = 0;
    if (material->only_specular && material->workflow == PHONG_CLASSIC) {
        material->diffuse[0] = material->diffuse[1] = material->diffuse[2] = 0;
        material->takes_vertex_colors = false;
    }
}

static bool copy_materials(frame *derived, const frame *color,
                           void (*change)(material_constants *)) {
    const phong_scene *scene = color->scene;
    if (!RESERVE(derived->materials, derived->material_capacity, scene->material_count))
        return false;

    for (size_t i = 0; i < scene->material_count; i++)
        if (scene->materials[i].is_used) {
            derived->materials[i] = color->materials[i];
            change(&derived->materials[i]);
        }
    return true;
}

bool ph_copy_solid_materials(frame *derived, const frame *color) {
    return copy_materials(derived, color, stop_blending);
}

static bool derive(frame *derived, const frame *color, void (*change)(material_constants *)) {
    derived->scene = color->scene;
    derived->view = color->view;
    derived->view.effects = (effect_constants){0};
    derived->instances = color->instances;
    return copy_materials(derived, color, change);
}

bool ph_frames_derive(frame_set *views, const phong_passes *targets) {
    const frame *color = &views->color;
    if (targets->albedo.pixels && !derive(&views->albedo, color, show_albedo))
        return false;
    if (wants_centres(targets) || wants_edges(views, targets)) {
        if (!derive(&views->centres, color, stop_blending))
            return false;
        ph_place_samples(&views->centres.view, 1);
    }
    for (size_t i = 0; color->view.term != PHONG_TERM_ALL && i < color->scene->material_count; i++)
        if (color->scene->materials[i].is_used)
            keep_term(&color->materials[i], color->view.term);
    return true;
}

void ph_frames_free(frame_set *views) {
    ph_frame_free(&views->color);
    ph_effects_free(&views->planned);
    free(views->albedo.materials);
    free(views->centres.materials);
}
