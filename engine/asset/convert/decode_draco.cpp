/* decode-draco INPUT OUTPUT: see draco_format.h. */
#include "asset/convert/draco_format.h"

#include <draco/compression/decode.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace {

void put(std::ostream &out, const void *data, size_t size) {
    out.write(static_cast<const char *>(data), std::streamsize(size));
}

uint32_t component_of(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8:
        return 5120;
    case draco::DT_UINT8:
        return 5121;
    case draco::DT_INT16:
        return 5122;
    case draco::DT_UINT16:
        return 5123;
    case draco::DT_INT32:
    case draco::DT_UINT32:
        return 5125;
    case draco::DT_FLOAT32:
        return 5126;
    default:
        throw std::runtime_error("an attribute has a type that glTF lacks");
    }
}

void put_attribute(std::ostream &out, const draco::PointAttribute &attribute, uint32_t count) {
    OrrDracoAttribute head = {attribute.unique_id(), uint32_t(attribute.num_components()),
                              component_of(attribute.data_type())};
    size_t size = size_t(draco::DataTypeLength(attribute.data_type())) * head.width;
    std::vector<char> values(size * count);
    for (uint32_t i = 0; i < count; i++)
        std::memcpy(&values[i * size], attribute.GetAddressOfMappedIndex(draco::PointIndex(i)),
                    size);
    put(out, &head, sizeof head);
    put(out, values.data(), values.size());
}

void decode(const std::vector<char> &stream, std::ostream &out) {
    draco::DecoderBuffer buffer;
    buffer.Init(stream.data(), stream.size());
    auto result = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!result.ok())
        throw std::runtime_error("its compressed data is damaged: " +
                                 result.status().error_msg_string());
    const draco::PointCloud &cloud = *result.value();
    const auto *mesh = dynamic_cast<const draco::Mesh *>(&cloud);
    OrrDracoMesh head = {cloud.num_points(), mesh ? 3 * mesh->num_faces() : 0,
                         uint32_t(cloud.num_attributes())};
    put(out, &head, sizeof head);
    if (head.index_count)
        put(out, &mesh->face(draco::FaceIndex(0)), head.index_count * sizeof(uint32_t));
    for (int i = 0; i < cloud.num_attributes(); i++)
        put_attribute(out, *cloud.attribute(i), head.vertex_count);
}

} // namespace

int main(int argc, char **argv) try {
    if (argc != 3)
        throw std::runtime_error("usage: decode-draco INPUT OUTPUT");
    std::ifstream in(std::filesystem::u8path(argv[1]), std::ios::binary);
    std::ofstream out(std::filesystem::u8path(argv[2]), std::ios::binary);
    for (uint32_t size; in.read(reinterpret_cast<char *>(&size), sizeof size);) {
        std::vector<char> stream(size);
        in.read(stream.data(), size);
        decode(stream, out);
    }
    return !out.flush();
} catch (const std::exception &fault) {
    std::printf("ERROR: %s\n", fault.what());
    return 1;
}
