#include <draco/compression/decode.h>

#include <stdexcept>

#include "gltf/accessors.hpp"

namespace weft::gltf {
namespace {

std::unique_ptr<draco::Mesh> decodeMesh(Bytes bytes, const Json& extension) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  try {
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (result.ok()) return std::move(result).value();
    extension.fail("holds damaged data: " + result.status().error_msg_string());
  } catch (const std::logic_error&) {
    extension.fail("holds damaged data");
  }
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
Accessor readAttribute(Document& document, const draco::Mesh& mesh, const Json& id,
                       Accessor accessor) {
  const auto* attribute = mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole()));
  if (attribute == nullptr || attribute->num_components() != accessor.components) {
    id.fail("names no compressed attribute of its accessor's type");
  }
  accessor.component = componentOf(*attribute, id);
  accessor.count = mesh.num_points();
  accessor.stride = accessor.elementBytes();
  std::string& bytes = document.allocate(accessor.count * accessor.stride, id);
  for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(point));
    if (value.value() >= attribute->size()) id.fail("names damaged data");
    std::memcpy(&bytes[point * accessor.stride], attribute->GetAddress(value), accessor.stride);
  }
  accessor.data = bytes;
  return accessor;
}

Accessor readFaces(Document& document, const draco::Mesh& mesh, const Json& extension) {
  constexpr std::size_t faceBytes = sizeof(uvec3);
  std::string& bytes = document.allocate(mesh.num_faces() * faceBytes, extension);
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

PrimitiveData decodeDraco(Document& document, const Json& primitive, const Json& extension) {
  const std::unique_ptr<draco::Mesh> mesh =
      decodeMesh(document.view(extension["bufferView"]), extension);
  PrimitiveData data{.indices = readFaces(document, *mesh, extension)};
  for (const std::string_view name : extension["attributes"].keys()) {
    const Json reference = primitive["attributes"][name];
    if (!reference) continue;
    const Accessor declared = Accessor::describe(reference.itemOf(document["accessors"]));
    data.attributes.emplace(
        name, readAttribute(document, *mesh, extension["attributes"][name], declared));
  }
  return data;
}

}  // namespace weft::gltf
