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
  Json operator[](std::string_view key) const { return Json(json_)[key]; }

  /// The buffer view that `reference` gives the index of, decompressed.
  Bytes view(const Json& reference);
  Bytes read(const Json& uri);
  /// Reads the buffer that an object's `buffer`, `byteOffset` and `byteLength` select bytes of.
  Bytes bufferRange(const Json& range);
  /// The buffers and images that it names, less those that it may not read.
  [[nodiscard]] std::vector<std::string> filesNamed() const;
  /// Of all its files so far.
  [[nodiscard]] std::uint64_t bytesRead() const { return contents_.size() + files_.bytesRead(); }

  /// Zeroed memory that lasts as long as the document.
  std::string& allocate(std::uint64_t bytes) { return allocations_.emplace_back(bytes, '\0'); }

  void warn(std::string_view message) const;

 private:
  Bytes unpackContainer();
  void checkExtensions() const;
  Bytes buffer(const Json& reference);

  std::string path_;
  std::string contents_;
  Files files_;
  std::optional<Bytes> binaryChunk_;
  io::JsonTree json_;
  std::map<std::size_t, Bytes> buffers_;
  std::map<std::size_t, Bytes> decodedViews_;
  std::deque<std::string> allocations_;
};

/// `length` bytes from `owner`'s byteOffset on. Throws if they pass the end.
Bytes slice(Bytes bytes, const Json& owner, std::uint64_t length);

/// Decodes the `source` of a buffer view's EXT_meshopt_compression.
Bytes decodeMeshopt(Document& document, const Json& extension, Bytes source);

}  // namespace weft::gltf
