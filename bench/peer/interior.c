#include "peer/interior.h"

#include "base/error.h"
#include "peer/patterns.h"

/* The order of drawing, which is neither nearest first nor furthest first. */
enum { FLOOR, PARTITIONS, OUTER_WALLS, WOODWORK, POTS, PARTS };

/* Metres. The middle room is on the origin. */
enum { ROOMS_OUT = 4, ROOM = 5, HEIGHT = 5, POT_TRIANGLES = 800 };
static const double half_hall = (ROOMS_OUT + 0.5) * ROOM, texture_span = 2.5;

const phong_camera interior_camera = {.eye = {0.7, 1.7, 1.4}, .target = {0, 1.6, 0}, .fov = 60};

/* The face lies at centre + normal, and spans twice right and twice up. */
static bool add_face(triangle_mesh *mesh, dvec3 centre, dvec3 normal, dvec3 right, dvec3 up) {
    float positions[4][3], normals[4][3], uvs[4][2];
    for (int i = 0; i < 4; i++) {
        const dvec3 p =
            dstep(dstep(dadd(centre, normal), right, i % 3 ? 1 : -1), up, i < 2 ? -1 : 1);
        dvec3_store(p, positions[i]);
        dvec3_store(dnormalize(normal), normals[i]);
        uvs[i][0] = (float)(ddot(p, dnormalize(right)) / texture_span);
        uvs[i][1] = (float)(ddot(p, dnormalize(up)) / texture_span);
    }
    uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const triangle_mesh face = {
        4, 2, (float *)positions, (float *)normals, (float *)uvs, .indices = indices};
    return mesh_append(mesh, &face, 1, (dvec3){0});
}

static bool add_box(triangle_mesh *mesh, dvec3 centre, dvec3 half) {
    bool added = true;
    for (int sign = -1; sign <= 1; sign += 2) {
        const dvec3 x = {sign * half.x, 0, 0}, y = {0, half.y, 0}, z = {0, 0, sign * half.z};
        added = added && add_face(mesh, centre, z, x, y) &&
                add_face(mesh, centre, x, dscale(z, -1), y) &&
                add_face(mesh, centre, dscale(y, -sign), (dvec3){half.x, 0, 0}, z);
    }
    return added;
}

/* The box, and its mirror image with x and z swapped. */
static bool add_boxes(triangle_mesh *mesh, dvec3 centre, dvec3 half) {
    return add_box(mesh, centre, half) &&
           add_box(mesh, (dvec3){centre.z, centre.y, centre.x}, (dvec3){half.z, half.y, half.x});
}

/* Walls meet at the corners of rooms, and leave a wide doorway between them. No two faces that can
 * be seen share a plane, so that both renderers find the same one nearest. */
static bool add_room(world_part *parts, const triangle_mesh *pot, double x, double z) {
    const double wall = z + ROOM / 2.0;
    const dvec3 crate = {x - 1.6, 0.4, z + 1.55};
    return add_boxes(&parts[PARTITIONS].arrays, (dvec3){x + ROOM / 2.0, HEIGHT / 2.0, wall},
                     (dvec3){1.3, HEIGHT / 2.0 + 0.1, 0.15}) &&
           add_boxes(&parts[WOODWORK].arrays, (dvec3){x, 4, wall}, (dvec3){1.3, 1.1, 0.1}) &&
           add_box(&parts[WOODWORK].arrays, crate, (dvec3){0.5, 0.5, 0.5}) &&
           mesh_append(&parts[POTS].arrays, pot, 0.5, dadd(crate, (dvec3){0, 0.75, 0}));
}

static bool build(world_part *parts, const triangle_mesh *pot) {
    const dvec3 slab = {half_hall + 1, 0.2, half_hall + 1};
    bool added = add_box(&parts[FLOOR].arrays, (dvec3){0, -slab.y, 0}, slab) &&
                 add_box(&parts[WOODWORK].arrays, (dvec3){0, HEIGHT + slab.y, 0}, slab);
    for (int sign = -1; sign <= 1; sign += 2)
        added = added &&
                add_boxes(&parts[OUTER_WALLS].arrays, (dvec3){0, HEIGHT / 2.0, sign * half_hall},
                          (dvec3){half_hall, HEIGHT / 2.0 + 0.1, 0.3});
    for (int i = -ROOMS_OUT; i <= ROOMS_OUT; i++)
        for (int j = -ROOMS_OUT; j <= ROOMS_OUT; j++)
            added = added && add_room(parts, pot, i * ROOM, j * ROOM);
    return added;
}

phong_status interior_generate(const phong_material *material, int texture_side, world *hall,
                               phong_error *error) {
    static const pattern patterns[] = {[FLOOR] = PATTERN_TILE,
                                       [PARTITIONS] = PATTERN_BRICK,
                                       [OUTER_WALLS] = PATTERN_STONE,
                                       [WOODWORK] = PATTERN_PLANK,
                                       [POTS] = PATTERN_MOSAIC};
    *hall = (world){.count = PARTS};
    for (int i = 0; i < PARTS; i++) {
        hall->parts[i].material = *material;
        TRY(pattern_generate(patterns[i], texture_side, &hall->parts[i].texture, error));
    }
    triangle_mesh pot;
    phong_status status = mesh_generate(MESH_POT, POT_TRIANGLES, &pot, error);
    if (status == PHONG_OK && !build(hall->parts, &pot))
        status = FAIL_MEMORY(error);
    mesh_free(&pot);
    return status;
}
