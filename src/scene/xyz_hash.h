/* Finding equal positions or normals: three floats, which are equal if their bits are. */
#ifndef PHONG_SCENE_XYZ_HASH_H
#define PHONG_SCENE_XYZ_HASH_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { XYZ_BYTES = 3 * sizeof(float), HASH_BITS = 31 };

static inline uint32_t hash_xyz(const void *xyz) {
    uint64_t xy;
    uint32_t z;
    memcpy(&xy, xyz, sizeof xy);
    memcpy(&z, (const char *)xyz + sizeof xy, sizeof z);
    xy *= 0x9e3779b97f4a7c15U;
    return (uint32_t)((xy ^ xy >> 32 ^ z) * 0xd6e8feb86659fd93U >> (64 - HASH_BITS));
}

static inline bool same_xyz(const void *a, const void *b) { return memcmp(a, b, XYZ_BYTES) == 0; }

#endif
