#include "formats/gltf/uri.h"

#include "formats/escapes.h"

#include <b64/cdecode.h>

phong_status ph_uri_decode(document *doc, item place, const char *uri, void **bytes, size_t *size) {
    const char *comma = strchr(uri, ',');
    if (!comma || !word_ends(word_between(uri, comma), ";base64"))
        return FAIL_ITEM(doc, place, "its data URI is not base64");
    const size_t length = strlen(comma + 1);
    NEED(*bytes = ph_alloc(length / 4 + 2, 3));
    base64_decodestate state;
    base64_init_decodestate(&state);
    *size = (size_t)base64_decode_block(comma + 1, (int)length, *bytes, &state);
    return PHONG_OK;
}

/* Some exporters do not escape, so "a%20b.png" may be the file's very name. */
phong_status ph_uri_find(document *doc, const char *uri, side_kind kind, side_file **file) {
    char name[PATH_MAX];
    TRY(ph_side_find(doc->load, NULL, unescape(uri, name), kind, file));
    bool is_literal = false;
    if ((*file)->state != SIDE_FOUND && strchr(uri, '%'))
        TRY(ph_side_exists(doc->load, word_of(uri), kind, &is_literal));
    return is_literal ? ph_side_find(doc->load, NULL, word_of(uri), kind, file) : PHONG_OK;
}
