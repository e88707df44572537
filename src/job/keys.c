#include "job/keys.h"

#include "base/memory.h"
#include "job/suggest.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t\r\n"

/* Applies each key=value in words, which it cuts up, and sets bit i of given for keys[i]. */
static phong_status apply_keys(const setting *keys, char *words, void *target, unsigned *given,
                               phong_error *error) {
    char *rest;
    for (char *value = strtok_r(words, BLANKS, &rest); value;
         value = strtok_r(NULL, BLANKS, &rest)) {
        suggestion search = {strsep(&value, "=")};
        const setting *key = keys;
        for (; key->name && strcmp(key->name, search.word) != 0; key++)
            ph_suggestion_consider(&search, key->name, strlen(key->name));
        if (!value)
            return FAIL_VALUE(error, "key=value", search.word);
        if (!key->name) {
            ph_suggestion_report(&search, "key", "", "--help lists them", error);
            return PHONG_ERROR_ARGUMENT;
        }
        TRY(ph_apply_setting(key, "", value, target, error));
        *given |= 1U << (key - keys);
    }
    return PHONG_OK;
}

/* ---- Materials ---- */

static phong_status set_opacity(const setting *self, const char *text, void *field,
                                phong_error *error) {
    double opacity = 1;
    TRY(ph_set_double(self, text, &opacity, error));
    *(float *)field = (float)(1 - opacity);
    return PHONG_OK;
}

#define MATERIAL(field) offsetof(phong_material, field)

/* In the order of the PHONG_SET_* bits. */
const setting PH_MATERIAL_KEYS[] = {
    {"ambient",
     "COLOR",
     "Ka; follows diffuse unless it is set",
     ph_set_color,
     MATERIAL(ambient),
     {0, MAX_FACTOR}},
    {"diffuse", "COLOR", "Kd", ph_set_color, MATERIAL(diffuse), {0, MAX_FACTOR}},
    {"specular", "COLOR", "Ks", ph_set_color, MATERIAL(specular), {0, MAX_FACTOR}},
    {"emissive", "COLOR", "Ke", ph_set_color, MATERIAL(emissive), {0, MAX_FACTOR}},
    {"shininess",
     "N",
     "the highlight's exponent",
     ph_set_float,
     MATERIAL(shininess),
     {0, MAX_FACTOR}},
    {"highlight", "phong|blinn", "R.V or N.H", ph_set_choice, MATERIAL(highlight)},
    {"opacity", "N", "from 0 to 1", set_opacity, MATERIAL(transparency), {0, 1}},
    {0}};

phong_status ph_set_material(const setting *self, const char *text, void *field,
                             phong_error *error) {
    phong_view *view = field;
    if (!text[strspn(text, BLANKS)])
        return FAIL_VALUE(error, self->syntax, text);
    char *words = strdup(text);
    if (!words)
        return FAIL_MEMORY(error);
    const phong_status status =
        apply_keys(PH_MATERIAL_KEYS, words, &view->material, &view->material_fields, error);
    view->material.has_ambient = view->material_fields & PHONG_SET_AMBIENT;
    free(words);
    return status;
}

/* ---- Lights ---- */

static phong_status set_attenuation(const setting *self, const char *text, void *field,
                                    phong_error *error) {
    (void)self;
    double *clq = field;
    if (ph_parse_numbers(text, clq, 3) != 3 || fmin(clq[0], fmin(clq[1], clq[2])) < 0 ||
        clq[0] + clq[1] + clq[2] == 0)
        return FAIL_VALUE(error, "c,l,q with none negative and not all 0", text);
    return PHONG_OK;
}

#define LIGHT(field) offsetof(phong_light, field)

/* In the order of the bits below. */
const setting PH_LIGHT_KEYS[] = {
    {"position", "X,Y,Z", "of a point or spot light", ph_set_point, LIGHT(position)},
    {"direction", "X,Y,Z", "the way the light travels; a spot aims at the scene's centre",
     ph_set_direction, LIGHT(direction)},
    {"attenuation", "C,L,Q", "light falls as 1 / (C + L d + Q d^2); default 0,0,1", set_attenuation,
     LIGHT(attenuation)},
    {"inner",
     "DEGREES",
     "a spot's half-angle of full light; default 20",
     ph_set_double,
     LIGHT(inner),
     {0, 180}},
    {"outer",
     "DEGREES",
     "a spot's half-angle of any light; default 30",
     ph_set_double,
     LIGHT(outer),
     {0, 180}},
    {"color", "COLOR", "default white", ph_set_color, LIGHT(color), {0, MAX_FACTOR}},
    {"intensity",
     "N",
     "default: what delivers 1 at the scene's centre",
     ph_set_double,
     LIGHT(intensity),
     {0, INFINITY}},
    {"space", "world|camera", "camera has X right and Y up, and looks along -Z", ph_set_choice,
     LIGHT(space)},
    {0}};

enum { POSITION = 1, DIRECTION = 2, ATTENUATION = 4, INNER = 8, OUTER = 16 };

static phong_status check_keys(const phong_light *light, const char *kind, unsigned given,
                               phong_error *error) {
    static const unsigned MEANINGLESS[] = {[PHONG_DIRECTIONAL] =
                                               POSITION | ATTENUATION | INNER | OUTER,
                                           [PHONG_POINT] = DIRECTION | INNER | OUTER,
                                           [PHONG_SPOT] = 0};
    const unsigned extra = given & MEANINGLESS[light->kind];
    if (extra)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a %s light has no %s", kind,
                    PH_LIGHT_KEYS[__builtin_ctz(extra)].name);
    const unsigned needed = light->kind == PHONG_DIRECTIONAL ? DIRECTION : POSITION;
    if (light->space == PHONG_WORLD && !(given & needed))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a %s light needs %s=X,Y,Z", kind,
                    PH_LIGHT_KEYS[__builtin_ctz(needed)].name);
    if (light->inner > light->outer)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "inner is %g, which is wider than outer, %g",
                    light->inner, light->outer);
    return PHONG_OK;
}

static phong_status parse_light(char *words, phong_light *light, phong_error *error) {
    const char *kind = strsep(&words, BLANKS);
    int index = 0;
    TRY(ph_find_choice(kind, "directional|point|spot", "kind of light", &index, error));
    const phong_light usual = phong_default_light((phong_light_kind)index);
    *light = usual;
    if (light->kind == PHONG_DIRECTIONAL)
        light->direction = (phong_vec3){0, 0, -1};
    memset(light->attenuation, 0, sizeof light->attenuation);
    unsigned given = 0;
    if (words)
        TRY(apply_keys(PH_LIGHT_KEYS, words, light, &given, error));
    /* A default angle gives way where it would cross the one that is given. */
    if (!(given & INNER) && light->inner > light->outer)
        light->inner = light->outer * usual.inner / usual.outer;
    if (!(given & OUTER) && light->inner > light->outer)
        light->outer = fmin(light->inner + usual.outer - usual.inner, 180);
    return check_keys(light, kind, given, error);
}

phong_status ph_add_light(const setting *self, const char *text, void *field, phong_error *error) {
    (void)self;
    light_list *lights = field;
    if (!RESERVE(lights->items, lights->capacity, lights->count + 1))
        return FAIL_MEMORY(error);
    char *words = strdup(text + strspn(text, BLANKS));
    if (!words)
        return FAIL_MEMORY(error);
    const phong_status status = parse_light(words, &lights->items[lights->count], error);
    lights->count += status == PHONG_OK;
    free(words);
    return status;
}

void ph_complete_lights(light_list *lights, bool textbook) {
    static const double NO_FALL_OFF[3] = {1, 0, 0};
    for (size_t i = 0; i < lights->count; i++) {
        phong_light *light = &lights->items[i];
        const phong_light usual = phong_default_light(light->kind);
        double *clq = light->attenuation;
        if (clq[0] + clq[1] + clq[2] == 0)
            memcpy(clq, textbook ? NO_FALL_OFF : usual.attenuation, sizeof NO_FALL_OFF);
        if (textbook && light->intensity == PHONG_AUTO_INTENSITY)
            light->intensity = 1;
    }
}
