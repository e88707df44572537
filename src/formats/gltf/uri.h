/* What the "uri" of a buffer or an image stands for. Nothing is ever fetched. */
#ifndef PHONG_FORMATS_GLTF_URI_H
#define PHONG_FORMATS_GLTF_URI_H

#include "formats/gltf/document.h"
#include "formats/side_files.h"

static inline bool is_data_uri(const char *uri) { return word_starts(word_of(uri), "data:"); }

/* The caller frees the bytes. */
phong_status ph_uri_decode(document *doc, item place, const char *uri, void **bytes, size_t *size);
/* As ph_side_find. */
phong_status ph_uri_find(document *doc, const char *uri, side_kind kind, side_file **file);

#endif
