#include "gltf/draco.hpp"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <algorithm>
#include <functional>
#include <stdexcept>

namespace weft::gltf {
namespace {

/// The library allocates whatever a stream asks for. These run ahead of the two steps where it
/// does, and either may throw or stop it.
struct Guards {
  std::function<bool(const DracoCounts&)> beforeConnectivity = [](auto&) { return true; };
  std::function<void(const draco::Mesh&)> beforeAttributes{};
};

/// The numbers that the connectivity starts with. Their form has changed with the version.
DracoCounts peekCounts(draco::DecoderBuffer buffer, bool isEdgebreaker) {
  const std::uint16_t version = buffer.bitstream_version();
  const bool isCurrent = version >= DRACO_BITSTREAM_VERSION(2, 2);
  const bool variable = isEdgebreaker ? version >= DRACO_BITSTREAM_VERSION(2, 0) : isCurrent;
  const auto next = [&] {
    std::uint32_t value = 0;
    const bool read = variable ? draco::DecodeVarint(&value, &buffer) : buffer.Decode(&value);
    return read ? value : 0;
  };
  if (!isEdgebreaker)
    return {.triangles = next(), .vertices = next(), .workingBytesForEachTriangle = 36};
  if (!isCurrent) next();
  const std::uint32_t vertices = next();
  const std::uint32_t triangles = next();
  std::uint8_t attributesWithSeams = 0;
  buffer.Decode(&attributesWithSeams);
  return {triangles, vertices, 64 + 32U * attributesWithSeams};
}

template <class Decoder>
class Guarded : public Decoder {
 public:
  explicit Guarded(const Guards& guards) : guards_(&guards) {}

 protected:
  bool DecodeConnectivity() override {
    constexpr bool isEdgebreaker = std::is_same_v<Decoder, draco::MeshEdgebreakerDecoder>;
    return guards_->beforeConnectivity(peekCounts(*this->buffer(), isEdgebreaker)) &&
           Decoder::DecodeConnectivity();
  }
  bool DecodeAllAttributes() override {
    guards_->beforeAttributes(*this->mesh());
    return Decoder::DecodeAllAttributes();
  }

 private:
  const Guards* guards_;
};

draco::Status decodeMesh(Bytes stream, const Guards& guards, draco::Mesh& mesh) {
  draco::DecoderBuffer buffer;
  buffer.Init(stream.data(), stream.size());
  draco::DracoHeader header{};
  draco::DecoderBuffer start = buffer;
  DRACO_RETURN_IF_ERROR(draco::PointCloudDecoder::DecodeHeader(&start, &header))
  const draco::DecoderOptions options;
  try {
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
      return Guarded<draco::MeshEdgebreakerDecoder>(guards).Decode(options, &buffer, &mesh);
    }
    return Guarded<draco::MeshSequentialDecoder>(guards).Decode(options, &buffer, &mesh);
  } catch (const std::logic_error&) {
    return {draco::Status::DRACO_ERROR, "a count is out of range"};
  }
}

[[noreturn]] void failAsDamaged(const Json& extension, const draco::Status& status) {
  extension.fail("holds damaged data: " + status.error_msg_string());
}

Component componentOf(const draco::PointAttribute& attribute, const Json& id) {
  switch (attribute.data_type()) {
    case draco::DT_INT8:
      return Component::Byte;
    case draco::DT_UINT8:
      return Component::UnsignedByte;
    case draco::DT_INT16:
      return Component::Short;
    case draco::DT_UINT16:
      return Component::UnsignedShort;
    case draco::DT_UINT32:
      return Component::UnsignedInt;
    case draco::DT_FLOAT32:
      return Component::Float;
    default:
      id.fail("names data of a type that glTF lacks");
  }
}

/// The stream decides the count and the stored type; the accessor, what the values mean.
void readAttribute(const draco::Mesh& mesh, const Json& id, Accessor& accessor,
                   std::string& bytes) {
  const auto* attribute = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole()));
  if (attribute == nullptr || attribute->num_components() != accessor.components) {
    id.fail("names no compressed attribute of its accessor's type");
  }
  accessor.component = componentOf(*attribute, id);
  accessor.count = mesh.num_points();
  accessor.stride = accessor.elementBytes();
  bytes.resize(accessor.count * accessor.stride);
  for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(point));
    if (value.value() >= attribute->size()) id.fail("names damaged data");
    std::memcpy(&bytes[point * accessor.stride], attribute->GetAddress(value), accessor.stride);
  }
  accessor.data = bytes;
}

Accessor readFaces(const draco::Mesh& mesh, const Json& extension, std::string& bytes) {
  constexpr std::size_t faceBytes = sizeof(uvec3);
  bytes.resize(mesh.num_faces() * faceBytes);
  for (std::uint32_t face = 0; face < mesh.num_faces(); ++face) {
    const auto& [first, second, third] = mesh.face(draco::FaceIndex(face));
    const uvec3 corners(first.value(), second.value(), third.value());
    std::memcpy(&bytes[face * faceBytes], &corners, faceBytes);
  }
  return {.json = extension,
          .component = Component::UnsignedInt,
          .count = std::size_t{3} * mesh.num_faces(),
          .data = bytes,
          .stride = sizeof(std::uint32_t)};
}

}  // namespace

DracoCounts measureDraco(Bytes stream, const Json& extension) {
  std::optional<DracoCounts> found;
  const auto keep = [&](const DracoCounts& counts) {
    found = counts;
    return false;
  };
  draco::Mesh mesh;
  const draco::Status status = decodeMesh(stream, {.beforeConnectivity = keep}, mesh);
  if (!found) failAsDamaged(extension, status);
  return *found;
}

std::deque<std::string> decodeDraco(Bytes stream, const Json& extension, Budget& budget,
                                    PrimitiveData& data) {
  const std::vector<std::string_view> names = extension["attributes"].keys();
  const auto pay = [&](const draco::Mesh& mesh) {
    std::uint64_t components = 4 * names.size();
    for (int index = 0; index < mesh.num_attributes(); ++index) {
      // It holds each as integers first, and then in its own type.
      components += 2 * std::uint64_t{mesh.attribute(index)->num_components()} + 2;
    }
    budget.spend(mesh.num_points(), components * sizeof(float), extension);
  };
  draco::Mesh mesh;
  const draco::Status status = decodeMesh(stream, {.beforeAttributes = pay}, mesh);
  if (!status.ok()) failAsDamaged(extension, status);

  std::deque<std::string> storage;
  data.indices = readFaces(mesh, extension, storage.emplace_back());
  for (const std::string_view name : names) {
    const auto found = data.attributes.find(name);
    if (found == data.attributes.end()) continue;
    readAttribute(mesh, extension["attributes"][name], found->second, storage.emplace_back());
  }
  return storage;
}

}  // namespace weft::gltf
