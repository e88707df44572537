#include "formats/stl.h"
#include "kernel/geometry.h"
#include "scene/xyz_hash.h"

#include <stdatomic.h>

enum {
    COUNT_OFFSET = 80,
    FACET_BYTES = 50, /* a normal, three corners and two spare bytes */
    NORMAL_BYTES = 12,
    FACETS_AT_ONCE = 640,                  /* on the stack */
    FACETS_PER_TASK = 20 * FACETS_AT_ONCE, /* whose corners can be counted in 16 bits */
    MAX_TASKS = 32,                        /* at a time */
    RECENT_BITS = 13,
    USUAL_TRAILING_BYTES = 4096
};

static bool read_count(const input *file, uint64_t *count) {
    uint32_t stored = 0;
    const bool is_there = file->size >= STL_HEADER_BYTES &&
                          ph_input_read(file, COUNT_OFFSET, 4, &stored, NULL) == PHONG_OK;
    *count = le32toh(stored);
    return is_there;
}

bool ph_has_stl_size(const input *file) {
    uint64_t count;
    return read_count(file, &count) && file->size - (STL_HEADER_BYTES + count * FACET_BYTES) <=
                                           (count ? USUAL_TRAILING_BYTES : 0);
}

/* A vertex is listed about six times, mostly close together. Leaving out those repeats here, while
 * they are in cache, spares every later step five sixths of its memory. */
typedef struct recent_positions {
    float *kept;
    size_t count;
    uint16_t places[1 << RECENT_BITS]; /* by hash */
} recent_positions;

static inline uint32_t keep_position(recent_positions *recent, const char *stored) {
    uint16_t *place = &recent->places[hash_xyz(stored) >> (HASH_BITS - RECENT_BITS)];
    if (recent->count == 0 || !same_xyz(recent->kept + 3 * (size_t)*place, stored)) {
        memcpy(recent->kept + 3 * recent->count, stored, XYZ_BYTES);
        *place = (uint16_t)recent->count++;
    }
    return *place;
}

static void swap_to_host(float *values, size_t count) {
    for (size_t i = 0; BYTE_ORDER != LITTLE_ENDIAN && i < count; i++) {
        uint32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        bits = le32toh(bits);
        memcpy(values + i, &bits, sizeof bits);
    }
}

/* Some tasks' worth of facets. Each task puts its positions where they would be if none of the
 * round's were left out, and numbers them from 0. */
typedef struct facet_round {
    model_load *load;
    size_t first;
    size_t kept[MAX_TASKS]; /* positions */
    atomic_bool failed;     /* whoever sets it writes the error */
} facet_round;

static void read_facets(void *context, size_t begin, size_t end) {
    facet_round *round = context;
    const mesh_collector *mesh = &round->load->mesh;
    recent_positions recent = {mesh->float_positions.items + mesh->float_positions.count +
                               9 * begin};
    char facets[FACETS_AT_ONCE][FACET_BYTES];
    for (size_t first = begin; first < end; first += FACETS_AT_ONCE) {
        const size_t count = MIN(end - first, FACETS_AT_ONCE);
        phong_error error;
        if (ph_input_read(&round->load->file,
                          STL_HEADER_BYTES + (round->first + first) * FACET_BYTES,
                          count * FACET_BYTES, facets, &error) != PHONG_OK) {
            if (!atomic_exchange(&round->failed, true))
                *round->load->error = error;
            return;
        }
        uint32_t *corners = mesh->corners.items + 3 * (round->first + first);
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < 3; k++)
                corners[3 * i + k] =
                    keep_position(&recent, facets[i] + NORMAL_BYTES + k * XYZ_BYTES);
    }
    swap_to_host(recent.kept, 3 * recent.count);
    round->kept[begin / FACETS_PER_TASK] = recent.count;
}

static void close_gaps(const facet_round *round, size_t count) {
    mesh_collector *mesh = &round->load->mesh;
    float_list *positions = &mesh->float_positions;
    const float *fresh = positions->items + positions->count;
    for (size_t begin = 0; begin < count; begin += FACETS_PER_TASK) {
        const size_t kept = round->kept[begin / FACETS_PER_TASK],
                     past = 3 * (round->first + MIN(begin + FACETS_PER_TASK, count));
        memmove(positions->items + positions->count, fresh + 9 * begin, kept * XYZ_BYTES);
        for (size_t corner = mesh->corners.count; corner < past; corner++)
            mesh->corners.items[corner] += (uint32_t)mesh->position_count;
        mesh->corners.count = past;
        mesh->position_count += kept;
        positions->count += 3 * kept;
    }
}

static phong_status count_facets(model_load *load, uint64_t *count) {
    if (!read_count(&load->file, count))
        return FAIL_AT(load, 0, "the file is cut short in its header");
    const uint64_t bytes = load->file.size - STL_HEADER_BYTES, room = bytes / FACET_BYTES;
    if (*count > room)
        return FAIL_AT(load, 0,
                       "the file is cut short: it counts %" PRIu64 " triangles, but holds %" PRIu64,
                       *count, room);
    if (*count == room || bytes % FACET_BYTES)
        return PHONG_OK;
    if (*count)
        return ph_load_warn(load, 0, "it counts %" PRIu64 " triangles, but has room for %" PRIu64,
                            *count, room);
    *count = room; /* a program that writes to a pipe cannot go back to fill in the count */
    return PHONG_OK;
}

phong_status ph_read_binary_stl(model_load *load) {
    mesh_collector *mesh = &load->mesh;
    uint64_t count;
    TRY(count_facets(load, &count));
    TRY(ph_collect_faces(mesh, 3, count));
    NEED(MAKE_ROOM(mesh->float_positions, 9 * count + RECORD_PADDING) &&
         MAKE_ROOM(mesh->corners, 3 * count + RECORD_PADDING));
    mesh->was_soup = true;
    const size_t tasks = MIN(2 * (size_t)ph_pool_threads(load->workers), MAX_TASKS);
    for (facet_round round = {load}; round.first < count; round.first += tasks * FACETS_PER_TASK) {
        const size_t facets = MIN(count - round.first, tasks * FACETS_PER_TASK);
        ph_pool_run_ranges(load->workers, facets, FACETS_PER_TASK, read_facets, &round);
        if (round.failed)
            return PHONG_ERROR_FILE;
        close_gaps(&round, facets);
    }
    return PHONG_OK;
}
