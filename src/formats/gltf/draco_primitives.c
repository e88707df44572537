/* KHR_draco_mesh_compression, which replaces the accessors of a primitive. */
#include "formats/gltf/buffers.h"
#include "formats/gltf/draco.h"
#include "formats/gltf/meshes.h"
#include "formats/gltf/tasks.h"

#define NO_ID UINT64_MAX

typedef struct packed_primitive {
    primitive *shape;
    input bytes;
    uint64_t ids[SLOTS];
    struct draco_array arrays[SLOTS + 1]; /* the last holds the indices */
} packed_primitive;

typedef struct draco_job {
    document *doc;
    LIST_OF(packed_primitive) all;
} draco_job;

static phong_status list_primitive(draco_job *job, primitive *shape) {
    document *doc = job->doc;
    const item packing = ph_json_extension(shape->place, "KHR_draco_mesh_compression");
    if (!packing.json)
        return PHONG_OK;
    packed_primitive packed = {shape};
    item view;
    TRY(follow_required(doc, packing, "bufferView", VIEWS, &view));
    TRY(ph_view_bytes(doc, view, &packed.bytes));
    TRY(ph_document_charge(doc, UNPACKING, (double)packed.bytes.size));
    const item ids = ph_json_member(packing, "attributes");
    for (slot which = 0; which < SLOTS; which++) {
        const slot_name name = ph_slot_name(shape, which);
        packed.ids[which] = NO_ID;
        if (shape->attributes[which] && ph_json_member(ids, name.text).json)
            TRY(ph_json_size(doc, ids, name.text, REQUIRED, &packed.ids[which]));
    }
    NEED(PUSH(job->all, packed));
    return PHONG_OK;
}

static bool may_unpack(void *doc, double numbers) {
    return ph_document_pay(doc, UNPACKING, numbers);
}

static phong_status decode(void *context, size_t index, phong_error *error) {
    const draco_job *job = context;
    packed_primitive *packed = &job->all.items[index];
    void *bytes;
    phong_status status = ph_copy_bytes(&packed->bytes, &bytes, error);
    if (status == PHONG_OK)
        status = ph_draco_decode(&(struct draco_request){bytes, packed->bytes.size, packed->ids,
                                                         SLOTS, may_unpack, job->doc},
                                 &packed->arrays[SLOTS], packed->arrays);
    free(bytes);
    if (status != PHONG_ERROR_FORMAT && status != PHONG_ERROR_UNSUPPORTED)
        return status;
    return FAIL(error, status, "%s: meshes[%u]: its Draco data is %s", job->doc->load->file.name,
                packed->shape->place.index,
                status == PHONG_ERROR_FORMAT ? "damaged" : "not of version 2.2");
}

/* The counts and types of the decoded data hold: exporters often state others. */
static phong_status replace_accessor(document *doc, item place, struct draco_array *from,
                                     accessor **replaced) {
    if (!from->values)
        return PHONG_OK;
    const bool normalized = *replaced ? (*replaced)->normalized : from->normalized;
    const size_t stride = from->width * component_size(from->type);
    const input bytes = input_of_bytes(doc->load->file.name, from->values, from->count * stride);
    const bool is_kept = ph_document_keep(doc, from->values);
    from->values = NULL;
    NEED(is_kept && (*replaced = ph_document_alloc(doc, 1, sizeof **replaced)));
    **replaced = (accessor){place, bytes, from->count, from->width, stride, from->type, normalized};
    return PHONG_OK;
}

static phong_status unpack_all(draco_job *job) {
    document *doc = job->doc;
    for (size_t i = 0; i < doc->lists[MESHES].count; i++)
        for (size_t k = 0; k < doc->meshes[i].count; k++)
            TRY(list_primitive(job, &doc->meshes[i].primitives[k]));
    const phong_status status = ph_run_tasks(doc->load, job->all.count, decode, job);
    TRY(ph_document_charge(doc, UNPACKING, 0)); /* Draco reports a refusal as damage */
    TRY(status);
    for (size_t i = 0; i < job->all.count; i++) {
        packed_primitive *packed = &job->all.items[i];
        primitive *shape = packed->shape;
        if (packed->arrays[SLOTS].values)
            shape->mode = MODE_TRIANGLES;
        TRY(replace_accessor(doc, shape->place, &packed->arrays[SLOTS], &shape->indices));
        for (slot which = 0; which < SLOTS; which++)
            TRY(replace_accessor(doc, shape->place, &packed->arrays[which],
                                 &shape->attributes[which]));
    }
    return PHONG_OK;
}

phong_status ph_meshes_unpack(document *doc) {
    draco_job job = {doc};
    const phong_status status = unpack_all(&job);
    for (size_t i = 0; i < job.all.count; i++)
        for (size_t k = 0; k <= SLOTS; k++)
            free(job.all.items[i].arrays[k].values);
    free(job.all.items);
    return status;
}
