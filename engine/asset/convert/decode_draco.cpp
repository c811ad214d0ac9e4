/* decode-draco INPUT OUTPUT: see draco_format.h. */
#include "asset/convert/draco_format.h"

#include <draco/compression/decode.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <future>
#include <stdexcept>
#include <thread>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace {

void put(std::string &out, const void *data, size_t size) {
    out.append(static_cast<const char *>(data), size);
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

void put_attribute(std::string &out, const draco::PointAttribute &attribute, uint32_t count) {
    OrrDracoAttribute head = {attribute.unique_id(), uint32_t(attribute.num_components()),
                              component_of(attribute.data_type())};
    size_t size = size_t(draco::DataTypeLength(attribute.data_type())) * head.width;
    put(out, &head, sizeof head);
    size_t at = out.size();
    out.resize(at + size * count);
    for (uint32_t i = 0; i < count; i++)
        std::memcpy(&out[at + i * size], attribute.GetAddressOfMappedIndex(draco::PointIndex(i)),
                    size);
}

std::string decode(const std::string &stream) {
    std::string out;
    draco::DecoderBuffer buffer;
    buffer.Init(stream.data(), stream.size());
    auto result = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!result.ok())
        return std::string(sizeof(OrrDracoMesh), '\0'); /* It has no attributes. */
    const draco::PointCloud &cloud = *result.value();
    const auto *mesh = dynamic_cast<const draco::Mesh *>(&cloud);
    OrrDracoMesh head = {cloud.num_points(), mesh != nullptr ? 3 * mesh->num_faces() : 0,
                         uint32_t(cloud.num_attributes())};
    put(out, &head, sizeof head);
    if (head.index_count > 0)
        put(out, &mesh->face(draco::FaceIndex(0)), head.index_count * sizeof(uint32_t));
    for (int i = 0; i < cloud.num_attributes(); i++)
        put_attribute(out, *cloud.attribute(i), head.vertex_count);
    return out;
}

/* Replaces each stream with what it holds. */
void decode_all(std::vector<std::string> &streams, size_t total_size) {
    constexpr size_t worth_a_thread = 4096, most_threads = 8; /* Bytes of streams. */
    std::atomic<size_t> next{0};
    auto work = [&] {
        for (size_t i = next++; i < streams.size(); i = next++)
            streams[i] = decode(streams[i]);
    };
    size_t threads = std::min({size_t(std::thread::hardware_concurrency()), streams.size(),
                               total_size / worth_a_thread, most_threads});
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < threads)
        helpers.push_back(std::async(std::launch::async, work));
    work();
    for (auto &helper : helpers)
        helper.get();
}

} // namespace

int main(int argc, char **argv) try {
    if (argc != 3)
        throw std::runtime_error("usage: decode-draco INPUT OUTPUT");
#ifdef M_MMAP_THRESHOLD /* Draco's arrays come and go, and fresh pages cost a fifth of its time.   \
                         */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
    std::ifstream in(std::filesystem::u8path(argv[1]), std::ios::binary);
    std::ofstream out(std::filesystem::u8path(argv[2]), std::ios::binary);
    std::vector<std::string> streams;
    size_t total_size = 0;
    for (uint32_t size; in.read(reinterpret_cast<char *>(&size), sizeof size); total_size += size)
        in.read(streams.emplace_back(size, '\0').data(), size);
    decode_all(streams, total_size);
    for (const std::string &decoded : streams)
        out << decoded;
    return out.flush() ? 0 : 1;
} catch (const std::exception &fault) {
    std::printf("ERROR: %s\n", fault.what());
    return 1;
}
