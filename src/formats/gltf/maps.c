/* Images, samplers and texture transforms. */
#include "formats/gltf/buffers.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/uri.h"
#include "formats/textures.h"

#include <stdio.h>

enum { GL_NEAREST = 9728, GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648 };

typedef struct image {
    side_file *file; /* NULL if it is embedded */
    uint32_t number; /* 0 until it is used */
} image;

phong_status ph_images_find(document *doc) {
    ONE_FOR_EACH(doc, images, IMAGES);
    for (size_t i = 0; i < doc->lists[IMAGES].count; i++) {
        const item place = doc->lists[IMAGES].items[i];
        const char *uri = ph_json_string(doc, place, "uri", "");
        if (*uri && !is_data_uri(uri) && !ph_json_member(place, "bufferView").json)
            TRY(ph_uri_find(doc, uri, SIDE_IMAGE, &doc->images[i].file));
    }
    return PHONG_OK;
}

/* The caller frees the bytes, also on failure. There are none if the image gives no source. */
static phong_status read_embedded(document *doc, item place, void **bytes, size_t *size) {
    item view;
    TRY(follow(doc, place, "bufferView", VIEWS, &view));
    if (view.json) {
        input range;
        TRY(ph_view_bytes(doc, view, &range));
        TRY(ph_document_charge(doc, UNPACKING, (double)range.size));
        *size = range.size;
        return ph_copy_bytes(&range, bytes, doc->load->error);
    }
    const char *uri = ph_json_string(doc, place, "uri", "");
    return *uri ? ph_uri_decode(doc, place, uri, bytes, size) : PHONG_OK;
}

static phong_status add_image(document *doc, item place, image *into) {
    if (into->file)
        return ph_texture_of_file(doc->load, into->file, &into->number);
    void *bytes = NULL;
    size_t size = 0;
    const phong_status status = read_embedded(doc, place, &bytes, &size);
    if (status != PHONG_OK) {
        free(bytes);
        return status;
    }
    char number[32];
    (void)snprintf(number, sizeof number, "image %u", place.index);
    const char *name = ph_json_string(doc, place, "name", "");
    NEED(bytes || (bytes = ph_alloc(0, 1)));
    return ph_texture_of_bytes(doc->load, *name ? name : number, bytes, size, &into->number);
}

/* An image in a format that is not decoded comes last, and then gets a warning that names it. */
static phong_status choose_image(document *doc, item texture, item *place) {
    const item holders[] = {ph_json_extension(texture, "EXT_texture_webp"), texture,
                            first_in(ph_json_member(texture, "extensions"))};
    place->json = NULL;
    for (size_t i = 0; !place->json && i < COUNT_OF(holders); i++)
        TRY(follow(doc, holders[i], "source", IMAGES, place));
    return PHONG_OK;
}

static phong_wrap read_wrap(document *doc, item sampler, const char *key) {
    const double mode = ph_json_number(doc, sampler, key, 0);
    if (mode == GL_CLAMP_TO_EDGE)
        return PHONG_CLAMP;
    return mode == GL_MIRRORED_REPEAT ? PHONG_MIRROR : PHONG_REPEAT;
}

/* glTF's v runs down the picture and a phong_map's runs up. Turning it over here, after the file's
 * own transform, saves a pass over every mesh's coordinates. */
static void read_transform(document *doc, item moved, float transform[6]) {
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    (void)ph_json_numbers(doc, moved, "offset", offset, 2);
    (void)ph_json_numbers(doc, moved, "scale", scale, 2);
    const double angle = ph_json_number(doc, moved, "rotation", 0), c = cos(angle), s = sin(angle);
    dvec3_store((dvec3){c * scale[0], s * scale[1], offset[0]}, transform);
    dvec3_store((dvec3){s * scale[0], -c * scale[1], 1 - offset[1]}, transform + 3);
}

/* Which of the material's two sets of coordinates that is, or 2 if both are taken by others. */
static uint32_t claim_uv_set(material *owner, uint32_t set) {
    uint32_t slot = 0;
    while (slot < owner->uv_set_count && owner->uv_sets[slot] != set)
        slot++;
    if (slot == owner->uv_set_count && slot < COUNT_OF(owner->uv_sets))
        owner->uv_sets[owner->uv_set_count++] = set;
    return slot;
}

phong_status ph_read_map(document *doc, item info, material *owner, phong_map *map) {
    item texture, sampler, place;
    if (is_none(info, "index"))
        return PHONG_OK;
    TRY(follow(doc, info, "index", TEXTURES, &texture));
    TRY(choose_image(doc, texture, &place));
    if (!place.json)
        return ph_item_warn(doc, texture, "has no image");

    const item moved = ph_json_extension(info, "KHR_texture_transform");
    const double set =
        ph_json_number(doc, moved, "texCoord", ph_json_number(doc, info, "texCoord", 0));
    const uint32_t slot = claim_uv_set(owner, (uint32_t)fmin(fmax(set, 0), UINT32_MAX));
    if (slot == COUNT_OF(owner->uv_sets))
        return ph_item_warn(doc, info, "left out a map that needs a third set of coordinates");
    map->second_uvs = slot == 1;
    read_transform(doc, moved, map->transform);

    if (!is_none(texture, "sampler")) {
        TRY(follow(doc, texture, "sampler", SAMPLERS, &sampler));
        map->wrap_u = read_wrap(doc, sampler, "wrapS");
        map->wrap_v = read_wrap(doc, sampler, "wrapT");
        map->nearest = ph_json_number(doc, sampler, "magFilter", 0) == GL_NEAREST;
    }
    image *used = &doc->images[place.index];
    if (!used->number)
        TRY(add_image(doc, place, used));
    map->texture = used->number;
    return PHONG_OK;
}
