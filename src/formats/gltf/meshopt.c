/* EXT_meshopt_compression, which packs whole buffer views. */
#include "formats/gltf/buffers.h"
#include "formats/gltf/tasks.h"

#include <meshoptimizer.h>

typedef int decoder(void *to, size_t count, size_t stride, const unsigned char *from, size_t size);
typedef void filter(void *values, size_t count, size_t stride);

/* The library asserts that counts and strides are as listed here. */
static const struct packing {
    const char *mode, *filter_name;
    decoder *decode;
    filter *unfilter;
    unsigned count_step, stride_step, max_stride;
} PACKINGS[] = {
    {"TRIANGLES", "NONE", meshopt_decodeIndexBuffer, NULL, 3, 2, 4},
    {"INDICES", "NONE", meshopt_decodeIndexSequence, NULL, 1, 2, 4},
    {"ATTRIBUTES", "NONE", meshopt_decodeVertexBuffer, NULL, 1, 4, 256},
    {"ATTRIBUTES", "OCTAHEDRAL", meshopt_decodeVertexBuffer, meshopt_decodeFilterOct, 1, 4, 8},
    {"ATTRIBUTES", "QUATERNION", meshopt_decodeVertexBuffer, meshopt_decodeFilterQuat, 1, 8, 8},
    {"ATTRIBUTES", "EXPONENTIAL", meshopt_decodeVertexBuffer, meshopt_decodeFilterExp, 1, 4, 256}};

typedef struct packed_view {
    item place;
    const struct packing *packing;
    input bytes;
    uint64_t count, stride;
    void *unpacked;
} packed_view;

static phong_status describe_view(document *doc, item place, packed_view *view) {
    *view = (packed_view){place};
    TRY(ph_buffer_range(doc, place, &view->bytes));
    TRY(ph_json_size(doc, place, "count", REQUIRED, &view->count));
    TRY(ph_json_size(doc, place, "byteStride", REQUIRED, &view->stride));
    const char *mode = ph_json_string(doc, place, "mode", "");
    const char *filter_name = ph_json_string(doc, place, "filter", "NONE");
    for (const struct packing *each = PACKINGS; each < PACKINGS + COUNT_OF(PACKINGS); each++)
        if (strcmp(mode, each->mode) == 0 && strcmp(filter_name, each->filter_name) == 0 &&
            view->count % each->count_step == 0 && view->stride % each->stride_step == 0 &&
            view->stride > 0 && view->stride <= each->max_stride)
            view->packing = each;
    if (!view->packing)
        return FAIL_ITEM(doc, place,
                         "its meshopt mode, filter, count and stride do not go together");
    const size_t size = view->count * view->stride;
    TRY(ph_document_charge(doc, UNPACKING, (double)(size + view->bytes.size) / 4));
    NEED(view->unpacked = ph_document_alloc(doc, size, 1));
    doc->unpacked_views[place.index] = input_of_bytes(view->bytes.name, view->unpacked, size);
    return PHONG_OK;
}

typedef struct unpack_job {
    const document *doc;
    LIST_OF(packed_view) views;
} unpack_job;

static phong_status unpack_view(void *context, size_t index, phong_error *error) {
    const unpack_job *job = context;
    const packed_view *view = &job->views.items[index];
    void *packed;
    phong_status status = ph_copy_bytes(&view->bytes, &packed, error);
    if (status == PHONG_OK && view->packing->decode(view->unpacked, view->count, view->stride,
                                                    packed, view->bytes.size) != 0)
        status = FAIL(error, PHONG_ERROR_FORMAT, "%s: bufferViews[%u]: its meshopt data is damaged",
                      job->doc->load->file.name, view->place.index);
    free(packed);
    if (status == PHONG_OK && view->packing->unfilter)
        view->packing->unfilter(view->unpacked, view->count, view->stride);
    return status;
}

static phong_status list_views(document *doc, unpack_job *job) {
    for (size_t i = 0; i < doc->lists[VIEWS].count; i++) {
        const item place = ph_json_extension(doc->lists[VIEWS].items[i], "EXT_meshopt_compression");
        if (!place.json)
            continue;
        NEED(MAKE_ROOM(job->views, 1));
        TRY(describe_view(doc, place, &job->views.items[job->views.count++]));
    }
    return PHONG_OK;
}

phong_status ph_meshopt_unpack(document *doc) {
    unpack_job job = {doc};
    phong_status status = list_views(doc, &job);
    if (status == PHONG_OK)
        status = ph_run_tasks(doc->load, job.views.count, unpack_view, &job);
    free(job.views.items);
    return status;
}
