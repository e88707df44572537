#include "material.h"

#define MATERIAL(field) offsetof(phong_material, field)
#define MAP(field) offsetof(phong_map, field)

static phong_status set_transform(const setting *self, const char *text, void *field,
                                  phong_error *error) {
    double numbers[6];
    if (ph_parse_numbers(text, numbers, COUNT_OF(numbers)) != COUNT_OF(numbers))
        return FAIL_VALUE(error, self->syntax, text);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        ((float *)field)[i] = (float)numbers[i];
    return PHONG_OK;
}

/* What a mesh's own material has, beside the keys that replace those of every material. */
/* clang-format off */
static const setting MATERIAL_KEYS[] = {
    {"transmission", "N", "", ph_set_float, MATERIAL(transmission), {0, 1}},
    {"unlit", NULL, "", ph_set_flag, MATERIAL(unlit)},
    {"single_sided", NULL, "", ph_set_flag, MATERIAL(single_sided)},
    {"workflow", "classic|metallic_roughness|specular_glossiness", "", ph_set_choice, MATERIAL(workflow)},
    {"metallic", "N", "", ph_set_float, MATERIAL(metallic), {0, 1}},
    {"roughness", "N", "", ph_set_float, MATERIAL(roughness), {0, 1}},
    {"alpha", "blend|ignore|cut_out|decal", "", ph_set_choice, MATERIAL(alpha)},
    {"alpha_cutoff", "N", "", ph_set_float, MATERIAL(alpha_cutoff), {0, MAX_FACTOR}},
    {0}};

static const setting MAP_KEYS[] = {
    {"wrap_u", "repeat|clamp|mirror", "", ph_set_choice, MAP(wrap_u)},
    {"wrap_v", "repeat|clamp|mirror", "", ph_set_choice, MAP(wrap_v)},
    {"nearest", NULL, "", ph_set_flag, MAP(nearest)},
    {"second_uvs", NULL, "", ph_set_flag, MAP(second_uvs)},
    {"transform", "a 2x3 matrix", "", set_transform, MAP(transform)},
    {"strength", "N", "", ph_set_float, MAP(strength), {-MAX_FACTOR, MAX_FACTOR}},
    {0}};
/* clang-format on */

static const setting *find_key(const setting *keys, const char *name) {
    while (keys->name && strcmp(keys->name, name) != 0)
        keys++;
    return keys->name ? keys : NULL;
}

static phong_status apply_key(const setting *key, const char *name, const char *text, void *target,
                              phong_error *error) {
    if (!key)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "unknown key '%.80s'", name);
    if (!key->syntax != !text)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "%s: expected %s", name,
                    key->syntax ? key->syntax : "True or False");
    return ph_apply_setting(key, "", text, target, error);
}

static phong_status set_material_key(void *target, const char *name, const char *text,
                                     phong_error *error) {
    const setting *key = find_key(PH_MATERIAL_KEYS, name);
    ((phong_material *)target)->has_ambient |= strcmp(name, "ambient") == 0;
    return apply_key(key ? key : find_key(MATERIAL_KEYS, name), name, text, target, error);
}

static phong_status set_map_key(void *target, const char *name, const char *text,
                                phong_error *error) {
    return apply_key(find_key(MAP_KEYS, name), name, text, target, error);
}

int ph_py_material(PyObject *description, void *address) {
    phong_material *material = address;
    PyObject *pairs, *maps;
    *material = phong_default_material();
    bool is_read = PyArg_ParseTuple(description, "OO!", &pairs, &PyTuple_Type, &maps) &&
                   ph_py_set_pairs(pairs, set_material_key, material);
    for (int kind = 0; is_read && kind < PHONG_MAP_KINDS; kind++) {
        PyObject *map = PyTuple_GetItem(maps, kind);
        is_read = map && PyArg_ParseTuple(map, "IO", &material->maps[kind].texture, &pairs) &&
                  ph_py_set_pairs(pairs, set_map_key, &material->maps[kind]);
    }
    return is_read;
}
