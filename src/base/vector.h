/* Vectors and affine transforms in double precision. */
#ifndef PHONG_BASE_VECTOR_H
#define PHONG_BASE_VECTOR_H

#include "phong.h"

#include <math.h>

typedef phong_vec3 dvec3;

static inline double radians(double degrees) { return degrees * (M_PI / 180); }

/* Scaling by it is exact. 1 for zero. */
static inline double power_of_two_near(double length) {
    return length > 0 ? ldexp(1, ilogb(fmax(length, 0x1p-1000))) : 1;
}

static inline dvec3 dvec3_from(const float xyz[3]) { return (dvec3){xyz[0], xyz[1], xyz[2]}; }
static inline void dvec3_store(dvec3 a, float xyz[3]) {
    xyz[0] = (float)a.x;
    xyz[1] = (float)a.y;
    xyz[2] = (float)a.z;
}

static inline dvec3 dadd(dvec3 a, dvec3 b) { return (dvec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline dvec3 dsub(dvec3 a, dvec3 b) { return (dvec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline dvec3 dscale(dvec3 a, double s) { return (dvec3){a.x * s, a.y * s, a.z * s}; }
static inline dvec3 dabs(dvec3 a) { return (dvec3){fabs(a.x), fabs(a.y), fabs(a.z)}; }
/* a + b s */
static inline dvec3 dstep(dvec3 a, dvec3 b, double s) { return dadd(a, dscale(b, s)); }
static inline double ddot(dvec3 a, dvec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double dlength(dvec3 a) { return sqrt(ddot(a, a)); }
static inline double dlargest(dvec3 a) { return fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z))); }
static inline bool dfinite(dvec3 a) { return isfinite(a.x) && isfinite(a.y) && isfinite(a.z); }
static inline bool dzero(dvec3 a) { return a.x == 0 && a.y == 0 && a.z == 0; }

static inline dvec3 dcross(dvec3 a, dvec3 b) {
    return (dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero stays zero. */
static inline dvec3 dnormalize(dvec3 a) {
    const double length = dlength(a);
    return length > 0 ? dscale(a, 1 / length) : a;
}

/* Some unit vector at right angles to a unit vector: as near to +X as it can be. */
static inline dvec3 dperpendicular(dvec3 unit) {
    const dvec3 guess = fabs(unit.x) < 0.999 ? (dvec3){1, 0, 0} : (dvec3){0, 0, -unit.x};
    return dnormalize(dstep(guess, unit, -ddot(guess, unit)));
}

/* Whether a triangle is wider than a ten-millionth of its length. */
static inline bool spans_area(dvec3 a, dvec3 b, dvec3 c) {
    const dvec3 ab = dsub(b, a), ac = dsub(c, a);
    return dlargest(dcross(ab, ac)) > 1e-7 * fmax(ddot(ab, ab), ddot(ac, ac));
}

/* Whether it turns the same way at every corner, as seen along its Newell normal. */
static inline bool is_convex_quad(const dvec3 corners[4]) {
    const dvec3 normal = dcross(dsub(corners[2], corners[0]), dsub(corners[3], corners[1]));
    bool convex = true;
    for (int i = 0; i < 4; i++)
        convex &= ddot(normal, dcross(dsub(corners[(i + 1) % 4], corners[i]),
                                      dsub(corners[(i + 3) % 4], corners[i]))) > 0;
    return convex;
}

typedef struct dbox {
    dvec3 min, max;
} dbox;

static inline dbox dbox_empty(void) {
    return (dbox){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}

static inline dbox dbox_union(dbox a, dbox b) {
    return (dbox){{a.min.x < b.min.x ? a.min.x : b.min.x, a.min.y < b.min.y ? a.min.y : b.min.y,
                   a.min.z < b.min.z ? a.min.z : b.min.z},
                  {a.max.x > b.max.x ? a.max.x : b.max.x, a.max.y > b.max.y ? a.max.y : b.max.y,
                   a.max.z > b.max.z ? a.max.z : b.max.z}};
}

static inline dbox dbox_with(dbox box, dvec3 point) {
    return dbox_union(box, (dbox){point, point});
}
static inline bool dbox_holds(dbox outer, dbox inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           inner.max.x <= outer.max.x && inner.max.y <= outer.max.y && inner.max.z <= outer.max.z;
}
static inline dvec3 dbox_half(dbox box) { return dsub(dscale(box.max, 0.5), dscale(box.min, 0.5)); }
static inline dvec3 dbox_centre(dbox box) { return dadd(box.min, dbox_half(box)); }

/* Takes p to rows . p + offset. */
typedef struct affine {
    dvec3 rows[3], offset;
} affine;

static inline affine affine_scaling(double scale, dvec3 offset) {
    return (affine){{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}, offset};
}

/* From and to the first three rows of a row-major 4 x 4 matrix. */
static inline affine affine_of_matrix(const double m[16]) {
    return (affine){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                    {m[3], m[7], m[11]}};
}

static inline void affine_store_matrix(const affine *a, double m[16]) {
    const dvec3 *r = a->rows, t = a->offset;
    const double all[16] = {r[0].x, r[0].y, r[0].z, t.x, r[1].x, r[1].y, r[1].z, t.y,
                            r[2].x, r[2].y, r[2].z, t.z, 0,      0,      0,      1};
    for (int i = 0; i < 16; i++)
        m[i] = all[i] + 0; /* adding 0 turns -0 into 0 */
}

static inline dvec3 affine_vector(const affine *m, dvec3 v) {
    return (dvec3){ddot(m->rows[0], v), ddot(m->rows[1], v), ddot(m->rows[2], v)};
}

static inline dvec3 affine_point(const affine *m, dvec3 p) {
    return dadd(affine_vector(m, p), m->offset);
}

/* Half the size of the box that holds a transformed box. */
static inline dvec3 affine_half_box(const affine *m, dvec3 half) {
    return (dvec3){ddot(dabs(m->rows[0]), half), ddot(dabs(m->rows[1]), half),
                   ddot(dabs(m->rows[2]), half)};
}

/* v times the transposed rows. */
static inline dvec3 affine_transposed(const affine *m, dvec3 v) {
    return dstep(dstep(dscale(m->rows[0], v.x), m->rows[1], v.y), m->rows[2], v.z);
}

/* Of a rotation, its inverse. The offset is zero. */
static inline affine affine_transpose(const affine *m) {
    const dvec3 *r = m->rows;
    return (affine){{{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}},
                    {0, 0, 0}};
}

/* inner first, then outer. */
static inline affine affine_compose(const affine *outer, const affine *inner) {
    return (affine){{affine_transposed(inner, outer->rows[0]),
                     affine_transposed(inner, outer->rows[1]),
                     affine_transposed(inner, outer->rows[2])},
                    affine_point(outer, inner->offset)};
}

static inline double affine_determinant(const affine *m) {
    return ddot(m->rows[0], dcross(m->rows[1], m->rows[2]));
}

/* The inverse transpose times the determinant: what the transform does to oriented areas. */
static inline affine affine_cofactors(const affine *m) {
    return (affine){{dcross(m->rows[1], m->rows[2]), dcross(m->rows[2], m->rows[0]),
                     dcross(m->rows[0], m->rows[1])},
                    {0, 0, 0}};
}

#endif
