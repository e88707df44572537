/* Reads the elements of an accessor, on all threads. */
#include "formats/gltf/accessors.h"
#include "formats/gltf/tasks.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "buffers are read as they are");

enum { TASK_BYTES = 2 << 20, BLOCK_BYTES = 32 << 10, NUMBER_SIZE = 4 };

typedef struct read_job {
    const accessor *from;
    size_t count, per_task;
    component_type wanted; /* FLOAT32 or UINT32 */
    char *to;
} read_job;

__attribute__((always_inline)) static inline int64_t integer_at(const char *at,
                                                                component_type type) {
    uint32_t bits = 0;
    memcpy(&bits, at, component_size(type));
    const uint32_t sign = (type - INT8) % 2 ? 0 : 1U << (8 * component_size(type) - 1);
    return (int64_t)(bits ^ sign) - sign;
}

/* Inlined for each type, which makes a tight loop of it. */
__attribute__((always_inline)) static inline void
convert_as(component_type type, const read_job *job, const char *bytes, size_t count, void *to) {
    const size_t width = job->from->width, stride = job->from->stride, size = component_size(type);
    const float full = (float)((1ULL << (8 * size - (type - INT8 + 1) % 2)) - 1);
    const bool normalized = job->from->normalized;
    if (job->wanted == UINT32) {
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)to)[i] = (uint32_t)integer_at(bytes + i * stride, type);
        return;
    }
    float *floats = to;
    for (size_t i = 0; i < count; i++, bytes += stride)
        for (size_t k = 0; k < width; k++, floats++) {
            if (type == FLOAT32) {
                memcpy(floats, bytes + k * size, size);
                continue;
            }
            const float value = (float)integer_at(bytes + k * size, type);
            *floats = normalized ? MAX(value / full, -1) : value;
        }
}

static void convert(const read_job *job, const char *bytes, size_t count, void *to) {
    const component_type type = job->from->type;
    if (type == FLOAT32)
        convert_as(FLOAT32, job, bytes, count, to);
    else if (type == UINT16)
        convert_as(UINT16, job, bytes, count, to);
    else if (type == INT16)
        convert_as(INT16, job, bytes, count, to);
    else if (type == UINT8)
        convert_as(UINT8, job, bytes, count, to);
    else if (type == INT8)
        convert_as(INT8, job, bytes, count, to);
    else if (type == UINT32)
        convert_as(UINT32, job, bytes, count, to);
    else
        convert_as(INT32, job, bytes, count, to);
}

static phong_status read_range(void *context, size_t index, phong_error *error) {
    const read_job *job = context;
    const accessor *from = job->from;
    const size_t begin = index * job->per_task, end = MIN(begin + job->per_task, job->count);
    const size_t stride = from->stride, to_stride = from->width * NUMBER_SIZE;
    if (from->type == job->wanted && stride == to_stride)
        return ph_input_read(&from->bytes, begin * stride, (end - begin) * stride,
                             job->to + begin * stride, error);
    char block[BLOCK_BYTES];
    for (size_t first = begin; first < end; first += BLOCK_BYTES / stride) {
        const size_t count = MIN(end - first, BLOCK_BYTES / stride);
        const size_t size = MIN(count * stride, from->bytes.size - first * stride);
        TRY(ph_input_read(&from->bytes, first * stride, size, block, error));
        convert(job, block, count, job->to + first * to_stride);
    }
    return PHONG_OK;
}

static phong_status read_dense(document *doc, const accessor *from, size_t count,
                               component_type wanted, void **values) {
    if (wanted == UINT32 && from->type == FLOAT32)
        return FAIL_ITEM(doc, from->place, "indices cannot be floats");
    if (!from->bytes.name) {
        NEED(*values = ph_alloc_zeroed(count, from->width * NUMBER_SIZE));
        return PHONG_OK;
    }
    NEED(*values = ph_alloc(count, from->width * NUMBER_SIZE));
    read_job job = {from, count, TASK_BYTES / from->stride, wanted, *values};
    return ph_run_tasks(doc->load, (count + job.per_task - 1) / job.per_task, read_range, &job);
}

static phong_status check_indices(document *doc, const accessor *from, const uint32_t *indices,
                                  size_t limit) {
    uint32_t highest = 0;
    for (size_t i = 0; i < from->count; i++)
        highest = MAX(highest, indices[i]);
    if (from->count == 0 || highest < limit)
        return PHONG_OK;
    return FAIL_ITEM(doc, from->place, "holds the index %u, but there are %zu elements", highest,
                     limit);
}

static phong_status apply_sparse(document *doc, const accessor *from, size_t count,
                                 component_type wanted, char *values) {
    const size_t changes = from->sparse->count, size = from->width * NUMBER_SIZE;
    TRY(ph_document_charge(doc, BUILDING, (double)(changes * from->width)));
    void *places = NULL, *replacements = NULL;
    phong_status status = read_dense(doc, &from->sparse[0], changes, UINT32, &places);
    if (status == PHONG_OK)
        status = check_indices(doc, &from->sparse[0], places, from->count);
    if (status == PHONG_OK)
        status = read_dense(doc, &from->sparse[1], changes, wanted, &replacements);
    for (size_t i = 0; status == PHONG_OK && i < changes; i++)
        if (((uint32_t *)places)[i] < count)
            memcpy(values + size * ((uint32_t *)places)[i], (char *)replacements + size * i, size);
    free(places);
    free(replacements);
    return status;
}

static phong_status read_elements(document *doc, const accessor *from, size_t count,
                                  component_type wanted, void **values) {
    TRY(read_dense(doc, from, count, wanted, values));
    return from->sparse ? apply_sparse(doc, from, count, wanted, *values) : PHONG_OK;
}

phong_status ph_accessor_floats(document *doc, const accessor *from, size_t count, float **values) {
    void *read = NULL;
    const phong_status status = read_elements(doc, from, count, FLOAT32, &read);
    *values = read;
    return status;
}

phong_status ph_accessor_indices(document *doc, const accessor *from, size_t limit,
                                 uint32_t **indices) {
    void *read = NULL;
    const phong_status status = read_elements(doc, from, from->count, UINT32, &read);
    *indices = read;
    return status ? status : check_indices(doc, from, read, limit);
}

phong_status ph_accessor_pick(document *doc, accessor *from, const index_list *picks,
                              float **values) {
    *values = NULL;
    if (!from->all) {
        TRY(ph_document_charge(doc, BUILDING, (double)(from->count * from->width)));
        const phong_status status = ph_accessor_floats(doc, from, from->count, &from->all);
        NEED(ph_document_keep(doc, from->all));
        TRY(status);
    }
    NEED(*values = ph_alloc(picks->count, from->width * sizeof(float)));
    for (size_t i = 0; i < picks->count; i++)
        memcpy(*values + i * from->width, from->all + picks->items[i] * from->width,
               from->width * sizeof(float));
    return PHONG_OK;
}
