#include "formats/gltf/pose.h"

/* matrices are the inverse bind matrices, or NULL. */
static phong_status read_joints(document *doc, item first, const float *matrices, skin *into) {
    affine *joint = into->joints;
    for (item index = first; index.json; index = next_after(index), joint++) {
        item place;
        TRY(ph_json_entry(doc, index, NODES, &place));
        *joint = doc->nodes[place.index].to_world;
        if (!matrices)
            continue;
        double columns[16];
        for (size_t i = 0; i < 16; i++)
            columns[i] = *matrices++;
        const affine unbind = affine_of_columns(columns);
        *joint = affine_compose(joint, &unbind);
    }
    const double side = affine_determinant(into->joints) < 0 ? -1 : 1;
    const dvec3 origin = into->joints->offset;
    const affine from_world = affine_scaling(side, dscale(origin, -side));
    into->to_world = affine_scaling(side, origin);
    for (size_t i = 0; i < into->joint_count; i++)
        into->joints[i] = affine_compose(&from_world, &into->joints[i]);
    return PHONG_OK;
}

static phong_status read_skin(document *doc, item place, skin *into) {
    const item joints = ph_json_typed(doc, place, "joints", cJSON_Array);
    into->joint_count = (size_t)cJSON_GetArraySize(joints.json);
    if (into->joint_count == 0)
        return FAIL_ITEM(doc, place, "has no joints");
    NEED(into->joints = ph_document_alloc(doc, into->joint_count, sizeof *into->joints));
    accessor *inverses;
    TRY(ph_accessor_find(doc, place, "inverseBindMatrices", &inverses));
    if (!inverses)
        return read_joints(doc, first_in(joints), NULL, into);
    TRY(ph_accessor_require(doc, inverses, "inverseBindMatrices", into->joint_count, 16, 16));
    float *matrices;
    phong_status status = ph_accessor_floats(doc, inverses, into->joint_count, &matrices);
    if (status == PHONG_OK)
        status = read_joints(doc, first_in(joints), matrices, into);
    free(matrices);
    return status;
}

phong_status ph_pose_read(document *doc, const placement *where, pose *result) {
    *result = (pose){ph_json_first(doc, where->node, "weights")};
    result->is_shared = !result->first_weight.json && is_none(where->node, "skin");
    if (!result->first_weight.json)
        result->first_weight = ph_json_first(doc, where->mesh, "weights");
    if (is_none(where->node, "skin"))
        return PHONG_OK;
    item place;
    TRY(follow(doc, where->node, "skin", SKINS, &place));
    skin *bones = &doc->skins[place.index];
    result->skin = bones;
    return bones->joints ? PHONG_OK : read_skin(doc, place, bones);
}

phong_status ph_morph(document *doc, const primitive *shape, const pose *given, slot which,
                      const vertex_set *vertices, float *values) {
    const size_t width = shape->attributes[which]->width;
    for (target_cursor at = first_target(doc, shape, given); has_target(at); at = next_target(at)) {
        const double weight = at.weight.json->valuedouble;
        const slot_name name = ph_slot_name(shape, which);
        accessor *moves = NULL;
        if (weight != 0)
            TRY(ph_accessor_find(doc, at.target, name.text, &moves));
        if (!moves)
            continue;
        TRY(ph_accessor_require(doc, moves, name.text, shape->attributes[POSITION]->count,
                                MIN(width, 3), width));
        float *steps;
        const phong_status status = read_vertices(doc, moves, vertices, &steps);
        for (size_t i = 0; status == PHONG_OK && i < vertices->count; i++)
            for (size_t k = 0; k < moves->width; k++)
                values[i * width + k] += (float)(weight * steps[i * moves->width + k]);
        free(steps);
        TRY(status);
    }
    return PHONG_OK;
}

typedef struct skin_job {
    const skin *bones;
    mesh_source *source;
    float *joints[JOINT_SETS], *weights[JOINT_SETS];
    size_t sets;
    atomic_bool has_unknown_joint;
} skin_job;

static void add_weighted(affine *sum, const affine *joint, double weight) {
    for (int i = 0; i < 3; i++)
        sum->rows[i] = dstep(sum->rows[i], joint->rows[i], weight);
    sum->offset = dstep(sum->offset, joint->offset, weight);
}

/* Weights need not sum to 1, and a vertex with none follows the first joint. */
static affine blend_joints(skin_job *job, size_t vertex) {
    affine sum = {0}, mean = {0};
    double total = 0;
    for (size_t i = 0; i < 4 * job->sets; i++) {
        const float joint = job->joints[i / 4][4 * vertex + i % 4];
        const float weight = job->weights[i / 4][4 * vertex + i % 4];
        if (!(weight > 0))
            continue;
        if (joint >= 0 && (double)joint < (double)job->bones->joint_count)
            add_weighted(&sum, &job->bones->joints[(size_t)joint], weight);
        else
            job->has_unknown_joint = true;
        total += weight;
    }
    add_weighted(&mean, total > 0 ? &sum : job->bones->joints, total > 0 ? 1 / total : 1);
    return mean;
}

static void skin_range(void *context, size_t begin, size_t end) {
    skin_job *job = context;
    for (size_t i = begin; i < end; i++) {
        const affine move = blend_joints(job, i), turn = affine_cofactors(&move);
        float *position = job->source->float_positions + 3 * i, *normals = job->source->normals;
        dvec3_store(affine_point(&move, dvec3_from(position)), position);
        if (normals)
            dvec3_store(dnormalize(affine_vector(&turn, dvec3_from(normals + 3 * i))),
                        normals + 3 * i);
    }
}

static phong_status run_skin(document *doc, const primitive *shape, const vertex_set *vertices,
                             skin_job *job) {
    enum { SKIN_GRAIN = 8192 };
    accessor *const *joints = shape->attributes + JOINTS, *const *weights = joints + JOINT_SETS;
    for (; job->sets < JOINT_SETS && joints[job->sets] && weights[job->sets]; job->sets++) {
        TRY(read_vertices(doc, joints[job->sets], vertices, &job->joints[job->sets]));
        TRY(read_vertices(doc, weights[job->sets], vertices, &job->weights[job->sets]));
    }
    ph_pool_run_ranges(doc->load->workers, vertices->count, SKIN_GRAIN, skin_range, job);
    if (job->has_unknown_joint)
        return FAIL_ITEM(doc, shape->place, "a vertex follows a joint beyond the %zu of its skin",
                         job->bones->joint_count);
    return PHONG_OK;
}

phong_status ph_skin(document *doc, const primitive *shape, const skin *bones,
                     const vertex_set *vertices, mesh_source *source) {
    skin_job job = {bones, source};
    const phong_status status = run_skin(doc, shape, vertices, &job);
    for (size_t i = 0; i < JOINT_SETS; i++) {
        free(job.joints[i]);
        free(job.weights[i]);
    }
    return status;
}
