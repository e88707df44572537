/* The reflection model at points that the caller gives. */
#include "cpu/simd/stages.h"
#include "kernel/lighting.h"
#include "kernel/weights.h"

static void store_terms(const vvec3 parts[4], phong_terms *terms, size_t count) {
    float values[4][3][LANES];
    memcpy(values, parts, sizeof values);
    for (size_t lane = 0; lane < count; lane++)
        for (int i = 0; i < 3; i++) {
            terms[lane].ambient[i] = values[0][i][lane];
            terms[lane].diffuse[i] = values[1][i][lane];
            terms[lane].specular[i] = values[2][i][lane];
            terms[lane].total[i] = values[3][i][lane];
        }
}

void light_points(const lighting_constants *lighting, const material_constants *material,
                  const probe *probes, size_t count, phong_terms *terms) {
    const vvec3 Kd = splat3(material->diffuse);
    const vvec3 ambient =
        mad3(Kd, splat3(material->diffuse_ambient), splat3(material->own_ambient));
    for (size_t first = 0; first < count; first += LANES) {
        const float *positions[LANES], *normals[LANES], *views[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            const probe *each = &probes[MIN(first + lane, count - 1)];
            positions[lane] = each->position;
            normals[lane] = each->normal;
            views[lane] = each->toward_eye;
        }
        const surface_point at = surface_at(xyz(load_records(positions)),
                                            xyz(load_records(normals)), xyz(load_records(views)));
        const reflection sum =
            reflect_lights(lighting, material, &at, splat(material->gloss.shininess));
        const vvec3 diffuse = mul(Kd, sum.diffuse),
                    specular = mul(splat3(material->specular), sum.specular);
        const vvec3 total = add(add(splat3(material->emissive), ambient), add(diffuse, specular));
        store_terms((vvec3[]){ambient, diffuse, specular, total}, terms + first,
                    MIN(count - first, LANES));
    }
}

bool locate_on_quad(const probe corners[4], probe *point, float uv[2]) {
    vvec3 positions[4], normal = grey(splat(0));
    for (int k = 0; k < 4; k++)
        positions[k] = splat3(corners[k].position);
    const vvec2 found =
        invert_bilinear(basis_of_quad(positions), sub(splat3(point->position), positions[0]));
    const vfloat limit = splat(0.5F + 1e-5F); /* a point on an edge is inside */
    if (!all(less(absolute(found.x - 0.5F), limit) & less(absolute(found.y - 0.5F), limit)))
        return false;
    vfloat weights[4];
    bilinear_weights(found, weights);
    for (int k = 0; k < 4; k++)
        normal = mad3(splat3(corners[k].normal), grey(weights[k]), normal);
    point->normal[0] = first_lane(normal.x);
    point->normal[1] = first_lane(normal.y);
    point->normal[2] = first_lane(normal.z);
    uv[0] = first_lane(saturate(found.x));
    uv[1] = first_lane(saturate(found.y));
    return true;
}
