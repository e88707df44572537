#include "job/working.h"

#include "base/vector.h"
#include "job/outline.h"
#include "job/text.h"

#include <string.h>

enum { DECIMALS = 5 };

static void write_number(outline *out, field name, double value, int decimals) {
    ph_outline_numbers(out, name, &value, 1, decimals);
}

static void write_vector(outline *out, field name, phong_vec3 v, int decimals) {
    ph_outline_numbers(out, name, (double[]){v.x, v.y, v.z}, 3, decimals);
}

static void write_color(outline *out, field name, const float color[3]) {
    write_vector(out, name, dvec3_from(color), DECIMALS);
}

static void write_rgba(outline *out, field name, const float color[4]) {
    ph_outline_numbers(out, name, (double[]){color[0], color[1], color[2], color[3]}, 4, DECIMALS);
}

static void write_bytes(outline *out, field name, const uint8_t bytes[4]) {
    ph_outline_numbers(out, name, (double[]){bytes[0], bytes[1], bytes[2], bytes[3]}, 4, 0);
}

static const char *when(bool shown, const char *label) { return shown ? label : NULL; }

static void write_light(outline *out, const phong_light_working *light, size_t index, bool blinn) {
    static const char *const KINDS[] = {"directional", "point", "spot"};
    const bool has_place = light->kind != PHONG_DIRECTIONAL;
    char heading[80];
    (void)snprintf(heading, sizeof heading, "Light %zu, %s", index, KINDS[light->kind]);
    ph_outline_open(out, NULL, '{', heading);
    ph_outline_word(out, (field){"kind"}, KINDS[light->kind]);
    write_vector(out, (field){"color", "Il", "its colour times its intensity"},
                 dvec3_from(light->color), ANY_SIZE);
    write_vector(out, (field){"L", "L", "toward the light"}, light->L, DECIMALS);
    write_vector(out, (field){"R", "R", "2 (N·L) N − L"}, light->R, DECIMALS);
    write_vector(out, (field){"H", when(blinn, "H"), "halfway between L and V"}, light->H,
                 DECIMALS);
    write_number(out, (field){"d", "d", "the distance to the light"},
                 has_place ? light->distance : INFINITY, out->length_decimals);
    write_number(out,
                 (field){"attenuation", "attenuation", when(has_place, "1 / (c + l d + q d²)")},
                 light->attenuation, has_place ? ANY_SIZE : DECIMALS);
    write_number(out, (field){"cone", when(light->kind == PHONG_SPOT, "cone"), "t²"}, light->cone,
                 DECIMALS);
    write_number(out,
                 (field){"shadow", when(light->shadow < 1, "shadow"), "the share that arrives"},
                 light->shadow, DECIMALS);
    const bool dimmed = light->kind == PHONG_SPOT || light->shadow < 1;
    write_number(out, (field){"f", when(dimmed, "f"), "their product"},
                 light->attenuation * light->cone * light->shadow, ANY_SIZE);
    write_number(out,
                 (field){"N_dot_L", "N·L", when(light->N_dot_L <= 0, "behind: it adds nothing")},
                 light->N_dot_L, DECIMALS);
    write_number(out, (field){"R_dot_V", "R·V"}, light->R_dot_V, DECIMALS);
    write_number(out, (field){"N_dot_H", when(blinn, "N·H")}, light->N_dot_H, DECIMALS);
    write_number(out, (field){"S", "S", blinn ? "max(N·H, 0)^n" : "max(R·V, 0)^n"}, light->S,
                 DECIMALS);
    write_color(out,
                (field){"diffuse", "diffuse", dimmed ? "f Il Kd (N·L)" : "attenuation Il Kd (N·L)"},
                light->diffuse);
    write_color(out, (field){"specular", "specular", dimmed ? "f Il Ks S" : "attenuation Il Ks S"},
                light->specular);
    ph_outline_close(out, '}', true);
}

static void write_terms(outline *out, const phong_layer_working *layer, const phong_terms *terms,
                        const char *heading) {
    const char *ambient = layer->occlusion < 1 ? "Ka Ia occlusion" : "Ka Ia";
    ph_outline_open(out, "terms", '{', heading);
    write_color(out, (field){"emissive", when(heading, "emissive"), "Ke"}, layer->Ke);
    write_color(out,
                (field){"ambient", when(heading, "ambient"),
                        layer->unlit ? "Kd itself, as the material is unlit" : ambient},
                terms->ambient);
    write_color(out, (field){"diffuse", when(heading, "diffuse"), "of all the lights"},
                terms->diffuse);
    write_color(out, (field){"specular", when(heading, "specular"), "of all the lights"},
                terms->specular);
    write_color(out, (field){"total", when(heading, "total")}, terms->total);
    ph_outline_close(out, '}', heading);
}

static void write_point(outline *out, const phong_layer_working *layer, size_t index) {
    const phong_point_working *point = &layer->points[index];
    const bool at_corner = layer->shading == PHONG_GOURAUD;
    char heading[80];
    (void)snprintf(heading, sizeof heading, "Lit at corner %zu", index);
    const char *elsewhere = layer->shading == PHONG_FLAT
                                ? "Lit once, at the mean of the polygon's corners"
                                : "Lit at the point that is seen";
    ph_outline_open(out, NULL, '{', at_corner ? heading : elsewhere);
    write_number(out, (field){"weight", when(at_corner, "weight")}, point->weight, DECIMALS);
    write_vector(out, (field){"P", "P"}, point->P, out->length_decimals);
    write_vector(out, (field){"N", "N", "the unit normal"}, point->N, DECIMALS);
    write_vector(out, (field){"V", "V", "toward the eye"}, point->V, DECIMALS);
    write_color(out, (field){"Ka", "Ka"}, point->Ka);
    write_color(out, (field){"Kd", "Kd"}, point->Kd);
    ph_outline_open(out, "lights", '[', NULL);
    for (size_t i = 0; i < point->light_count; i++)
        write_light(out, &point->lights[i], i, layer->highlight == PHONG_HIGHLIGHT_BLINN);
    ph_outline_close(out, ']', false);
    write_terms(out, layer, &point->terms, when(at_corner, "Sum at this corner"));
    ph_outline_close(out, '}', true);
}

static void write_corners(outline *out, const phong_layer_working *layer) {
    ph_outline_open(out, "corners", '[', NULL);
    for (size_t k = 0; k < layer->corner_count; k++) {
        char label[32];
        (void)snprintf(label, sizeof label, "corner %zu", k);
        ph_outline_open(out, NULL, '{', NULL);
        write_vector(out, (field){"position", label}, layer->corners[k], out->length_decimals);
        write_vector(out, (field){"normal", when(layer->shading != PHONG_FLAT, "  normal")},
                     layer->normals[k], DECIMALS);
        ph_outline_close(out, '}', false);
    }
    ph_outline_close(out, ']', false);
    const char *how = layer->corner_count == 4 ? "bilinear" : "perspective-correct";
    ph_outline_numbers(out, (field){"weights", "weights", how, .is_list = true}, layer->weights,
                       layer->corner_count, DECIMALS);
}

static const char *name_at(phong_names names, int32_t index, const char *otherwise) {
    return index >= 0 && (size_t)index < names.count ? names.items[index] : otherwise;
}

static void write_layer(outline *out, const phong_pixel_working *working, size_t index) {
    static const char *const SHADINGS[] = {"phong", "gouraud", "flat"};
    const phong_layer_working *layer = &working->layers[index];
    const bool blends = working->layer_count > 1 || layer->color[3] < 1;
    char heading[80];
    (void)snprintf(heading, sizeof heading, "Layer %zu of %zu, from the front", index + 1,
                   working->layer_count);
    ph_outline_open(out, NULL, '{', working->layer_count > 1 ? heading : "Surface");
    write_number(out, (field){"instance", "instance"}, layer->instance, 0);
    ph_outline_word(out, (field){"instance_name", "  name"},
                    name_at(out->scene.instances, layer->instance, ""));
    write_number(out, (field){"face", "face", "in the file's order, from 0"}, layer->face, 0);
    ph_outline_word(out, (field){"side", "side"}, layer->back ? "back" : "front");
    ph_outline_word(out, (field){"shading", "shading"}, SHADINGS[layer->shading]);
    write_corners(out, layer);
    write_vector(out, (field){"P", when(layer->shading != PHONG_PHONG, "point seen")}, layer->P,
                 out->length_decimals);
    if (layer->has_uv)
        ph_outline_numbers(out, (field){"uv", "uv", "where the maps are read"}, layer->uv, 2,
                           DECIMALS);
    ph_outline_word(out, (field){"material", "material"},
                    name_at(out->scene.materials, layer->material, "default"));
    ph_outline_word(out, (field){"highlight", "highlight"},
                    layer->highlight == PHONG_HIGHLIGHT_BLINN ? "blinn" : "phong");
    write_color(out, (field){"Ks", "Ks"}, layer->Ks);
    write_number(out, (field){"shininess", "n", "the shininess"}, layer->shininess, ANY_SIZE);
    write_number(out,
                 (field){"occlusion", when(layer->occlusion < 1, "occlusion"),
                         "the share of the ambient light that arrives"},
                 layer->occlusion, DECIMALS);
    ph_outline_open(out, "points", '[', NULL);
    for (size_t i = 0; i < layer->point_count; i++)
        write_point(out, layer, i);
    ph_outline_close(out, ']', false);
    write_terms(out, layer, &layer->terms,
                layer->shading == PHONG_GOURAUD ? "Sum of the corners, by their weights" : "Sum");
    write_rgba(out, (field){"color", when(blends, "colour"), "clamped, times alpha; and alpha"},
               layer->color);
    write_number(out, (field){"seen", when(blends, "seen"), "through the layers in front"},
                 layer->seen, DECIMALS);
    ph_outline_close(out, '}', true);
}

static void write_working(outline *out, const phong_pixel_working *working, int x, int y) {
    ph_outline_numbers(out,
                       (field){"pixel", "pixel", "from the top left; its centre is 0.5 further"},
                       (double[]){x, y}, 2, 0);
    write_color(out, (field){"ambient", "Ia", "the ambient light; colours are linear R G B"},
                working->ambient);
    ph_outline_open(out, "layers", '[', NULL);
    for (size_t i = 0; i < working->layer_count; i++)
        write_layer(out, working, i);
    ph_outline_close(out, ']', false);

    const bool differs = memcmp(working->centre, working->rendered, sizeof working->centre) != 0;
    ph_outline_remark(out, working->layer_count ? "" : "\nNo surface is at this pixel's centre.\n");
    write_rgba(
        out,
        (field){"color", when(working->layer_count, "colour"),
                working->layer_count > 1 ? "the sum of seen × colour" : "clamped; and alpha"},
        working->color);
    write_bytes(out, (field){"centre", "encoded", "R G B A, over the background and any ground"},
                working->centre);
    write_bytes(out, (field){"rendered", "in the picture"}, working->rendered);
    if (differs)
        ph_outline_remark(
            out,
            "\nThese differ because the picture is more than its pixels' centres: it averages\n"
            "several samples unless --samples is 1, and has any --edges drawn over it.");
}

char *ph_working_text(const phong_pixel_working *working, const phong_scene *scene, int x, int y,
                      bool json) {
    memory_text text;
    if (!ph_text_open(&text))
        return NULL;
    json_writer writer = {text.stream};
    outline out = {text.stream, json ? &writer : NULL, .scene = phong_scene_describe(scene)};
    const double size = dlength(dsub(out.scene.max, out.scene.min));
    out.length_decimals = (int)fmin(fmax(DECIMALS - (size > 0 ? floor(log10(size)) : 0), 0), 30);
    ph_outline_open(&out, NULL, '{', NULL);
    write_working(&out, working, x, y);
    ph_outline_close(&out, '}', false);
    return ph_text_close(&text);
}
