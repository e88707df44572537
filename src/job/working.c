/* The same fields serve people, as an outline with notes, and programs, as JSON. */
#include "job/working.h"

#include "base/memory.h"
#include "base/vector.h"
#include "job/load.h"
#include "job/text.h"

#include <string.h>

enum { VALUE_COLUMN = 20, NOTE_COLUMN = 54, DECIMALS = 5, ANY_SIZE = -1 };

typedef struct outline {
    FILE *stream;
    bool json, is_first; /* nothing has been written in the innermost object or list */
    int depth;
    int length_decimals; /* that suit the scene's size */
    phong_scene_info scene;
} outline;

/* A field's name in JSON and for people, and what people are told of it. With no label, only JSON
 * has it. */
typedef struct field {
    const char *key, *label, *note;
} field;

/* ---- Either form ---- */

static void start_json(outline *out, const char *key) {
    (void)fprintf(out->stream, "%s\n%*s", out->is_first ? "" : ",", 2 * out->depth + 2, "");
    if (key)
        (void)fprintf(out->stream, "\"%s\": ", key);
    out->is_first = false;
}

/* bracket is { or [. People get the heading, if there is one, and an indent under it. */
static void open_group(outline *out, const char *key, char bracket, const char *heading) {
    if (out->json) {
        start_json(out, key);
        (void)fputc(bracket, out->stream);
        out->is_first = true;
    } else if (heading) {
        (void)fprintf(out->stream, "%s%*s%s\n", out->depth < 2 ? "\n" : "", 2 * out->depth, "",
                      heading);
    }
    out->depth += out->json || heading;
}

static void close_group(outline *out, char bracket, bool had_heading) {
    if (out->json)
        (void)fprintf(out->stream, "\n%*s%c", 2 * out->depth, "", bracket);
    out->depth -= out->json || had_heading;
    out->is_first = false;
}

/* Gives the column that it reaches. */
static int write_label(const outline *out, const char *label) {
    int column = 2 * out->depth;
    for (const char *byte = label; *byte; byte++)
        column += (*byte & 0xc0) != 0x80; /* the rest of a UTF-8 character takes no room */
    const int gap = MAX(VALUE_COLUMN - column, 1);
    (void)fprintf(out->stream, "%*s%s%*s", 2 * out->depth, "", label, gap, "");
    return column + gap;
}

static void write_json_numbers(outline *out, const char *key, const double *values, size_t count) {
    start_json(out, key);
    (void)fputs(count > 1 ? "[" : "", out->stream);
    for (size_t i = 0; i < count; i++) {
        (void)fputs(i ? ", " : "", out->stream);
        if (!isfinite(values[i]))
            (void)fputs("null", out->stream);
        else if (values[i] == (float)values[i] && fabs(values[i]) < 1e9)
            (void)fprintf(out->stream, "%.9g", values[i] + 0);
        else
            ph_write_numbers(out->stream, values + i, 1);
    }
    (void)fputs(count > 1 ? "]" : "", out->stream);
}

static void write_numbers(outline *out, field name, const double *values, size_t count,
                          int decimals) {
    if (out->json)
        write_json_numbers(out, name.key, values, count);
    if (out->json || !name.label)
        return;
    int column = write_label(out, name.label);
    for (size_t i = 0; i < count; i++) {
        const bool rounds_to_zero = decimals >= 0 && fabs(values[i]) < pow(10, -decimals) / 2;
        const double value = rounds_to_zero ? 0 : values[i]; /* and takes no minus sign */
        column += fprintf(out->stream, "%s", i ? " " : "");
        column += decimals == ANY_SIZE ? fprintf(out->stream, "% #.6g", value)
                                       : fprintf(out->stream, "% .*f", decimals, value);
    }
    if (name.note)
        (void)fprintf(out->stream, "%*s%s", MAX(NOTE_COLUMN - column, 2), "", name.note);
    (void)fputc('\n', out->stream);
}

static void write_number(outline *out, field name, double value, int decimals) {
    write_numbers(out, name, &value, 1, decimals);
}

static void write_vector(outline *out, field name, phong_vec3 v, int decimals) {
    write_numbers(out, name, (double[]){v.x, v.y, v.z}, 3, decimals);
}

static void write_color(outline *out, field name, const float color[3]) {
    write_vector(out, name, dvec3_from(color), DECIMALS);
}

static void write_rgba(outline *out, field name, const float color[4]) {
    write_numbers(out, name, (double[]){color[0], color[1], color[2], color[3]}, 4, DECIMALS);
}

static void write_bytes(outline *out, field name, const uint8_t bytes[4]) {
    write_numbers(out, name, (double[]){bytes[0], bytes[1], bytes[2], bytes[3]}, 4, 0);
}

static void write_word(outline *out, field name, const char *text) {
    if (out->json) {
        start_json(out, name.key);
        ph_write_json_string(out->stream, text);
    } else if (name.label && *text) {
        write_label(out, name.label);
        ph_write_line(out->stream, " ", text);
    }
}

static void write_remark(const outline *out, const char *text) {
    if (!out->json)
        (void)fprintf(out->stream, "%*s%s\n", 2 * out->depth, "", text);
}

static const char *when(bool shown, const char *label) { return shown ? label : NULL; }

/* ---- The working ---- */

static void write_light(outline *out, const phong_light_working *light, size_t index, bool blinn) {
    static const char *const KINDS[] = {"directional", "point", "spot"};
    const bool has_place = light->kind != PHONG_DIRECTIONAL;
    char heading[64];
    (void)snprintf(heading, sizeof heading, "Light %zu, %s", index, KINDS[light->kind]);
    open_group(out, NULL, '{', heading);
    write_word(out, (field){"kind"}, KINDS[light->kind]);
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
    close_group(out, '}', true);
}

static void write_terms(outline *out, const phong_layer_working *layer, const phong_terms *terms,
                        const char *heading) {
    const char *ambient = layer->occlusion < 1 ? "Ka Ia occlusion" : "Ka Ia";
    open_group(out, "terms", '{', heading);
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
    close_group(out, '}', heading);
}

static void write_point(outline *out, const phong_layer_working *layer, size_t index) {
    const phong_point_working *point = &layer->points[index];
    const bool at_corner = layer->shading == PHONG_GOURAUD;
    char heading[64];
    (void)snprintf(heading, sizeof heading, "Lit at corner %zu", index);
    const char *elsewhere = layer->shading == PHONG_FLAT
                                ? "Lit once, at the mean of the polygon's corners"
                                : "Lit at the point that is seen";
    open_group(out, NULL, '{', at_corner ? heading : elsewhere);
    write_number(out, (field){"weight", when(at_corner, "weight")}, point->weight, DECIMALS);
    write_vector(out, (field){"P", "P"}, point->P, out->length_decimals);
    write_vector(out, (field){"N", "N", "the unit normal"}, point->N, DECIMALS);
    write_vector(out, (field){"V", "V", "toward the eye"}, point->V, DECIMALS);
    write_color(out, (field){"Ka", "Ka"}, point->Ka);
    write_color(out, (field){"Kd", "Kd"}, point->Kd);
    open_group(out, "lights", '[', NULL);
    for (size_t i = 0; i < point->light_count; i++)
        write_light(out, &point->lights[i], i, layer->highlight == PHONG_HIGHLIGHT_BLINN);
    close_group(out, ']', false);
    write_terms(out, layer, &point->terms, when(at_corner, "Sum at this corner"));
    close_group(out, '}', true);
}

static void write_corners(outline *out, const phong_layer_working *layer) {
    open_group(out, "corners", '[', NULL);
    for (size_t k = 0; k < layer->corner_count; k++) {
        char label[32];
        (void)snprintf(label, sizeof label, "corner %zu", k);
        open_group(out, NULL, '{', NULL);
        write_vector(out, (field){"position", label}, layer->corners[k], out->length_decimals);
        write_vector(out, (field){"normal", when(layer->shading != PHONG_FLAT, "  normal")},
                     layer->normals[k], DECIMALS);
        close_group(out, '}', false);
    }
    close_group(out, ']', false);
    const char *how = layer->corner_count == 4 ? "bilinear" : "perspective-correct";
    if (layer->corner_count > 1)
        write_numbers(out, (field){"weights", "weights", how}, layer->weights, layer->corner_count,
                      DECIMALS);
    else if (out->json) {
        start_json(out, "weights");
        (void)fputs("[1]", out->stream);
    }
}

static const char *name_at(phong_names names, int32_t index, const char *otherwise) {
    return index >= 0 && (size_t)index < names.count ? names.items[index] : otherwise;
}

static void write_layer(outline *out, const phong_pixel_working *working, size_t index) {
    static const char *const SHADINGS[] = {"phong", "gouraud", "flat"};
    const phong_layer_working *layer = &working->layers[index];
    const bool blends = working->layer_count > 1 || layer->color[3] < 1;
    char heading[64];
    (void)snprintf(heading, sizeof heading, "Layer %zu of %zu, from the front", index + 1,
                   working->layer_count);
    open_group(out, NULL, '{', working->layer_count > 1 ? heading : "Surface");
    write_number(out, (field){"instance", "instance"}, layer->instance, 0);
    write_word(out, (field){"instance_name", "  name"},
               name_at(out->scene.instances, layer->instance, ""));
    write_number(out, (field){"face", "face", "in the file's order, from 0"}, layer->face, 0);
    write_word(out, (field){"side", "side"}, layer->back ? "back" : "front");
    write_word(out, (field){"shading", "shading"}, SHADINGS[layer->shading]);
    write_corners(out, layer);
    write_vector(out, (field){"P", when(layer->shading != PHONG_PHONG, "point seen")}, layer->P,
                 out->length_decimals);
    if (layer->has_uv)
        write_numbers(out, (field){"uv", "uv", "where the maps are read"}, layer->uv, 2, DECIMALS);
    write_word(out, (field){"material", "material"},
               name_at(out->scene.materials, layer->material, "default"));
    write_word(out, (field){"highlight", "highlight"},
               layer->highlight == PHONG_HIGHLIGHT_BLINN ? "blinn" : "phong");
    write_color(out, (field){"Ks", "Ks"}, layer->Ks);
    write_number(out, (field){"shininess", "n", "the shininess"}, layer->shininess, ANY_SIZE);
    write_number(out,
                 (field){"occlusion", when(layer->occlusion < 1, "occlusion"),
                         "the share of the ambient light that arrives"},
                 layer->occlusion, DECIMALS);
    open_group(out, "points", '[', NULL);
    for (size_t i = 0; i < layer->point_count; i++)
        write_point(out, layer, i);
    close_group(out, ']', false);
    write_terms(out, layer, &layer->terms,
                layer->shading == PHONG_GOURAUD ? "Sum of the corners, by their weights" : "Sum");
    write_rgba(out, (field){"color", when(blends, "colour"), "clamped, times alpha; and alpha"},
               layer->color);
    write_number(out, (field){"seen", when(blends, "seen"), "through the layers in front"},
                 layer->seen, DECIMALS);
    close_group(out, '}', true);
}

static void write_working(outline *out, const phong_pixel_working *working, int x, int y) {
    write_numbers(out, (field){"pixel", "pixel", "from the top left; its centre is 0.5 further"},
                  (double[]){x, y}, 2, 0);
    write_color(out, (field){"ambient", "Ia", "the ambient light; colours are linear R G B"},
                working->ambient);
    open_group(out, "layers", '[', NULL);
    for (size_t i = 0; i < working->layer_count; i++)
        write_layer(out, working, i);
    close_group(out, ']', false);

    const bool differs = memcmp(working->centre, working->rendered, sizeof working->centre) != 0;
    write_remark(out, working->layer_count ? "" : "\nNo surface is at this pixel's centre.\n");
    write_rgba(
        out,
        (field){"color", when(working->layer_count, "colour"),
                working->layer_count > 1 ? "the sum of seen × colour" : "clamped; and alpha"},
        working->color);
    write_bytes(out, (field){"centre", "encoded", "R G B A, over the background"}, working->centre);
    write_bytes(out, (field){"rendered", "in the picture"}, working->rendered);
    if (differs)
        write_remark(out,
                     "\nThese differ because the picture is more than its pixels' centres: it\n"
                     "averages several samples unless --samples is 1, and has any --edges and\n"
                     "--ground laid in.");
}

char *ph_working_text(const phong_pixel_working *working, const phong_scene *scene, int x, int y,
                      bool json) {
    memory_text text;
    if (!ph_text_open(&text))
        return NULL;
    outline out = {text.stream, json, true, .scene = phong_scene_describe(scene)};
    const double size = dlength(dsub(out.scene.max, out.scene.min));
    out.length_decimals = (int)fmin(fmax(DECIMALS - (size > 0 ? floor(log10(size)) : 0), 0), 30);
    (void)fputs(json ? "{" : "", text.stream);
    write_working(&out, working, x, y);
    (void)fputs(json ? "\n}\n" : "", text.stream);
    return ph_text_close(&text);
}
