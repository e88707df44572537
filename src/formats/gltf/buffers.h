/* Buffers and their views, as ranges of files or of memory. */
#ifndef PHONG_FORMATS_GLTF_BUFFERS_H
#define PHONG_FORMATS_GLTF_BUFFERS_H

#include "formats/gltf/json.h"

/* A buffer that is not there is an error only once it is used. They need closing on failure too. */
phong_status ph_buffers_open(document *doc);
void ph_buffers_close(document *doc);

/* What an object's "buffer", "byteOffset" and "byteLength" stand for. */
phong_status ph_buffer_range(document *doc, item object, input *bytes);

/* Unpacks every view that has EXT_meshopt_compression, in parallel. */
phong_status ph_meshopt_unpack(document *doc);

/* After ph_meshopt_unpack. */
phong_status ph_view_bytes(document *doc, item view, input *bytes);

/* For any thread. The caller frees the copy, also on failure. */
phong_status ph_copy_bytes(const input *bytes, void **copy, phong_error *error);

#endif
