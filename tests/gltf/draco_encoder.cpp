#include "draco_encoder.h"

#include <draco/compression/encode.h>

size_t encode_draco(const phong_mesh *given, bool edgebreaker, char *bytes, size_t room) {
    const auto points = static_cast<uint32_t>(given->vertex_count);
    draco::Mesh mesh;
    mesh.set_num_points(points);
    for (const auto kind : {draco::GeometryAttribute::POSITION, draco::GeometryAttribute::NORMAL}) {
        draco::GeometryAttribute layout;
        layout.Init(kind, nullptr, 3, draco::DT_FLOAT32, false, sizeof(float[3]), 0);
        mesh.attribute(mesh.AddAttribute(layout, true, points))
            ->buffer()
            ->Write(0, kind == draco::GeometryAttribute::NORMAL ? given->normals : given->positions,
                    points * sizeof(float[3]));
    }
    for (size_t i = 0; i < given->face_count; i++) {
        const uint32_t *at = given->indices + 3 * i;
        mesh.AddFace(
            {draco::PointIndex(at[0]), draco::PointIndex(at[1]), draco::PointIndex(at[2])});
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(edgebreaker ? draco::MESH_EDGEBREAKER_ENCODING
                                          : draco::MESH_SEQUENTIAL_ENCODING);
    draco::EncoderBuffer buffer;
    const draco::Status status = given->face_count > 0
                                     ? encoder.EncodeMeshToBuffer(mesh, &buffer)
                                     : encoder.EncodePointCloudToBuffer(mesh, &buffer);
    if (!status.ok() || buffer.size() > room)
        return 0;
    std::copy_n(buffer.data(), buffer.size(), bytes);
    return buffer.size();
}
