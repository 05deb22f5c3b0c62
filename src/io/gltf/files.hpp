#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <weft/io/gltf.hpp>

#include "input.hpp"

namespace weft::gltf {

/// What a document's URIs lead to: embedded data, or files below the asset root.
class Files {
 public:
  Files(const std::string& documentPath, const GltfOptions& options);

  /// The bytes last as long as this object. A file is read once, whatever names lead to it.
  io::Bytes read(std::string_view uri);

  /// For a URI that is not data. Throws unless it may be read.
  [[nodiscard]] std::filesystem::path resolve(std::string_view uri) const;

  [[nodiscard]] std::uint64_t bytesRead() const { return bytesRead_; }

 private:
  io::Bytes keep(std::string bytes);

  std::filesystem::path folder_;
  std::filesystem::path root_;
  std::function<void(const std::string&)> onRead_;
  std::deque<std::string> contents_;
  std::map<std::filesystem::path, io::Bytes> files_;
  std::uint64_t bytesRead_ = 0;
};

bool isDataUri(std::string_view uri);

}  // namespace weft::gltf
