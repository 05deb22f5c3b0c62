#pragma once

#include <deque>
#include <map>
#include <optional>
#include <weft/io/gltf.hpp>

#include "gltf/files.hpp"
#include "json.hpp"

namespace weft::gltf {

using io::Bytes;
using io::Json;

/// A glTF file's JSON and binary data, with every range checked. Buffers are read on first use.
class Document {
 public:
  /// Refuses a version or a required extension that the loader lacks.
  Document(const std::string& path, const GltfOptions& options);

  /// A member of the top-level object.
  Json operator[](std::string_view key) const { return Json(*json_)[key]; }

  /// The buffer view that `reference` gives the index of, decompressed.
  Bytes view(const Json& reference);
  Bytes read(const Json& uri);

  /// Accounts for geometry that `owner` is about to expand to, and refuses a decompression bomb.
  void spend(std::uint64_t bytes, const Json& owner);
  /// Zeroed memory that lasts as long as the document, and is accounted for.
  std::string& allocate(std::uint64_t bytes, const Json& owner);

  void warn(std::string_view message) const;

 private:
  Bytes unpackContainer();
  void checkExtensions() const;
  Bytes buffer(const Json& reference);
  /// The bytes that an object's `buffer`, `byteOffset` and `byteLength` select.
  Bytes bufferRange(const Json& range);

  std::string path_;
  std::string contents_;
  Files files_;
  std::optional<Bytes> binaryChunk_;
  std::shared_ptr<const nlohmann::json> json_;
  std::map<std::size_t, Bytes> buffers_;
  std::map<std::size_t, Bytes> views_;
  std::deque<std::string> allocations_;
  std::uint64_t spent_ = 0;
};

/// `length` bytes from `owner`'s byteOffset on. Throws if they pass the end.
Bytes slice(Bytes bytes, const Json& owner, std::uint64_t length);

/// Decodes the `source` of a buffer view's EXT_meshopt_compression.
Bytes decodeMeshopt(Document& document, const Json& extension, Bytes source);

}  // namespace weft::gltf
