#include "formats/gltf/draco.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/compression/point_cloud/point_cloud_kd_tree_decoder.h>
#include <draco/compression/point_cloud/point_cloud_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

extern "C" {
#include "base/memory.h"
}

namespace {

/* Draco believes the counts in its data, so these decoders ask before they allocate for them. */
template <class Decoder> class asking : public Decoder {
  public:
    explicit asking(const draco_request &asked) : request(asked) {}

  protected:
    bool may_unpack(double numbers) const { return request.may_unpack(request.context, numbers); }

    bool DecodeAllAttributes() override {
        const draco::PointCloud &cloud = *this->point_cloud();
        double width = 0;
        for (int i = 0; i < cloud.num_attributes(); i++)
            width += cloud.attribute(i)->num_components();
        return may_unpack(width * cloud.num_points()) && Decoder::DecodeAllAttributes();
    }

  private:
    const draco_request &request;
};

class edgebreaker_decoder : public asking<draco::MeshEdgebreakerDecoder> {
    using asking::asking;

    bool DecodeConnectivity() override {
        draco::DecoderBuffer ahead = *buffer();
        uint32_t vertices = 0, faces = 0;
        uint8_t seam_tables = 0;
        return draco::DecodeVarint(&vertices, &ahead) && draco::DecodeVarint(&faces, &ahead) &&
               ahead.Decode(&seam_tables) && may_unpack(3.0 * faces * (1 + seam_tables)) &&
               MeshEdgebreakerDecoder::DecodeConnectivity();
    }
};

class sequential_decoder : public asking<draco::MeshSequentialDecoder> {
    using asking::asking;

    bool DecodeConnectivity() override {
        draco::DecoderBuffer ahead = *buffer();
        uint32_t faces = 0;
        return draco::DecodeVarint(&faces, &ahead) && may_unpack(3.0 * faces) &&
               MeshSequentialDecoder::DecodeConnectivity();
    }
};

phong_status decode(const draco_request &request, draco::Mesh &mesh) {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(request.bytes), request.size);
    draco::DecoderBuffer ahead = buffer;
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&ahead, &header).ok())
        return PHONG_ERROR_FORMAT;
    const bool is_mesh = header.encoder_type == draco::TRIANGULAR_MESH;
    if (is_mesh && (header.version_major != 2 || header.version_minor != 2)) /* glTF's */
        return PHONG_ERROR_UNSUPPORTED;
    const draco::DecoderOptions options;
    const auto run = [&](auto &&decoder) {
        return decoder.Decode(options, &buffer, &mesh).ok() ? PHONG_OK : PHONG_ERROR_FORMAT;
    };
    if (is_mesh)
        return header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING
                   ? run(edgebreaker_decoder(request))
                   : run(sequential_decoder(request));
    return header.encoder_method == draco::POINT_CLOUD_KD_TREE_ENCODING
               ? run(asking<draco::PointCloudKdTreeDecoder>(request))
               : run(asking<draco::PointCloudSequentialDecoder>(request));
}

phong_status copy_indices(const draco::Mesh &mesh, draco_array &to) {
    const size_t count = 3 * size_t{mesh.num_faces()};
    auto *indices = static_cast<uint32_t *>(ph_alloc(count, sizeof(uint32_t)));
    to = {indices, count, 1, 5125, false};
    if (indices == nullptr)
        return PHONG_ERROR_MEMORY;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
        for (const draco::PointIndex &corner : mesh.face(face))
            *indices++ = corner.value();
    return PHONG_OK;
}

phong_status copy_attribute(const draco::Mesh &mesh, uint64_t id, draco_array &to) {
    const draco::PointAttribute *from = mesh.GetAttributeByUniqueId(static_cast<uint32_t>(id));
    if (from == nullptr || from->buffer() == nullptr)
        return PHONG_ERROR_FORMAT;
    /* Both list the integer types in the same order. */
    const draco::DataType type = from->data_type();
    if (type > draco::DT_UINT32 && type != draco::DT_FLOAT32)
        return PHONG_ERROR_FORMAT;
    const auto size = static_cast<size_t>(from->byte_stride());
    auto *values = static_cast<char *>(ph_alloc(mesh.num_points(), size));
    to = {values, mesh.num_points(), static_cast<unsigned>(from->num_components()),
          type == draco::DT_FLOAT32 ? 5126 : 5120U + type - draco::DT_INT8, from->normalized()};
    if (values == nullptr)
        return PHONG_ERROR_MEMORY;
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        if (from->mapped_index(point).value() >= from->size())
            return PHONG_ERROR_FORMAT;
        from->GetMappedValue(point, values + size * point.value());
    }
    return PHONG_OK;
}

} // namespace

phong_status ph_draco_decode(const draco_request *request, draco_array *indices,
                             draco_array *attributes) {
    try {
        draco::Mesh mesh;
        phong_status status = decode(*request, mesh);
        if (status == PHONG_OK && mesh.num_faces() > 0)
            status = copy_indices(mesh, *indices);
        for (size_t i = 0; status == PHONG_OK && i < request->id_count; i++)
            if (request->ids[i] != UINT64_MAX)
                status = copy_attribute(mesh, request->ids[i], attributes[i]);
        return status;
    } catch (const std::bad_alloc &) {
        return PHONG_ERROR_MEMORY;
    } catch (...) {
        return PHONG_ERROR_FORMAT;
    }
}
