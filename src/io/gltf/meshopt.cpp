#include <meshoptimizer.h>

#include "codecs/codecs.hpp"
#include "gltf/document.hpp"

// The library asserts what is checked here.

namespace weft::gltf {
namespace {

using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
using Unfilter = void (*)(void*, std::size_t, std::size_t);

Decoder decoderFor(const Json& mode, std::size_t count, std::size_t stride) {
  const bool isIndex = stride == 2 || stride == 4;
  if (mode.text() == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0) {
    return meshopt_decodeVertexBuffer;
  }
  if (mode.text() == "TRIANGLES" && isIndex && count % 3 == 0) return meshopt_decodeIndexBuffer;
  if (mode.text() == "INDICES" && isIndex) return meshopt_decodeIndexSequence;
  mode.fail("is unknown, or does not suit the count and byteStride");
}

Unfilter unfilterFor(const Json& filter, std::size_t stride) {
  const std::string_view name = filter.text("NONE");
  if (name == "NONE") return nullptr;
  if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) return meshopt_decodeFilterOct;
  if (name == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
  if (name == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
  filter.fail("is unknown, or does not suit the byteStride");
}

}  // namespace

Bytes decodeMeshopt(Document& document, const Json& extension, Bytes source) {
  const std::size_t count = extension["count"].whole();
  const std::size_t stride = extension["byteStride"].whole();
  const Decoder decode = decoderFor(extension["mode"], count, stride);
  const Unfilter unfilter = unfilterFor(extension["filter"], stride);

  std::string& bytes = document.allocate(count * stride);
  if (decode(bytes.data(), count, stride, io::octets(source.data()), source.size()) != 0) {
    extension.fail("holds damaged data");
  }
  if (unfilter != nullptr) unfilter(bytes.data(), count, stride);
  return bytes;
}

}  // namespace weft::gltf
