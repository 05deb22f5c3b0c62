#include "gltf/draco.hpp"

#include <draco/compression/entropy/symbol_decoding.h>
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
  const bool isCurrent = buffer.bitstream_version() >= DRACO_BITSTREAM_VERSION(2, 2);
  const bool variable = isEdgebreaker || isCurrent;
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

/// The predictors of texture coordinates read a count of flags that the library takes on trust, and
/// 2^31 of them cost seconds and 256 MiB. It follows the attribute's values, which follow the bytes
/// that name the predictor and its transform. `buffer` is just past those.
bool hasSoundFlagCount(draco::DecoderBuffer buffer, std::uint32_t values, int components) {
  const char predictor = buffer.data_head()[-2];
  const bool isPortable = predictor == draco::MESH_PREDICTION_TEX_COORDS_PORTABLE;
  if (!isPortable && predictor != draco::MESH_PREDICTION_TEX_COORDS_DEPRECATED) return true;
  std::uint8_t compressed = 0;
  if (components != 2 || !buffer.Decode(&compressed)) return false;
  if (compressed != 0) {
    std::vector<std::uint32_t> skipped(std::size_t{2} * values);
    if (!draco::DecodeSymbols(2 * values, 2, &buffer, skipped.data())) return false;
  } else if (std::uint8_t bytesEach = 0; buffer.Decode(&bytesEach)) {
    buffer.Advance(std::int64_t{2} * values * bytesEach);
  }
  std::uint32_t flags = 0;
  const bool variable = !isPortable && buffer.bitstream_version() >= DRACO_BITSTREAM_VERSION(2, 2);
  return (variable ? draco::DecodeVarint(&flags, &buffer) : buffer.Decode(&flags)) &&
         flags <= values;
}

template <class Decoder>
class Guarded : public Decoder {
 public:
  Guarded(const Guards& guards, draco::DecoderBuffer& buffer)
      : guards_(&guards), buffer_(&buffer) {}

  draco::Status decode(draco::Mesh& mesh) {
    return this->Decode(draco::DecoderOptions(), buffer_, &mesh);
  }

  /// The library asks this as it sets up an attribute's predictor.
  [[nodiscard]] const draco::MeshAttributeIndicesEncodingData* GetAttributeEncodingData(
      int attribute) const override {
    const auto* data = Decoder::GetAttributeEncodingData(attribute);
    const int components = this->mesh()->attribute(attribute)->num_components();
    if (data != nullptr && !hasSoundFlagCount(*buffer_, data->num_values, components)) {
      throw std::out_of_range("flags");
    }
    return data;
  }

 protected:
  bool DecodeConnectivity() override {
    constexpr bool isEdgebreaker = std::is_same_v<Decoder, draco::MeshEdgebreakerDecoder>;
    return guards_->beforeConnectivity(peekCounts(*buffer_, isEdgebreaker)) &&
           Decoder::DecodeConnectivity();
  }
  bool DecodeAllAttributes() override {
    guards_->beforeAttributes(*this->mesh());
    return Decoder::DecodeAllAttributes();
  }

 private:
  const Guards* guards_;
  draco::DecoderBuffer* buffer_;
};

draco::Status decodeMesh(Bytes stream, const Guards& guards, draco::Mesh& mesh) {
  draco::DecoderBuffer buffer;
  buffer.Init(stream.data(), stream.size());
  draco::DracoHeader header{};
  draco::DecoderBuffer start = buffer;
  DRACO_RETURN_IF_ERROR(draco::PointCloudDecoder::DecodeHeader(&start, &header))
  if (header.version_major < 2)
    return {draco::Status::DRACO_ERROR, "its version is older than glTF's"};
  try {
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
      return Guarded<draco::MeshEdgebreakerDecoder>(guards, buffer).decode(mesh);
    }
    return Guarded<draco::MeshSequentialDecoder>(guards, buffer).decode(mesh);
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
