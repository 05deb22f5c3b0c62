#pragma once

#include <weft/core/image.hpp>

namespace weft::gpu {

/// Whether a mean of two texels means anything. That of IDs or depths does not.
bool canShrink(Format format);

/// Each side that is longer than `limit`, divided by the least whole number that makes it fit.
/// Texels are averaged as a sampler would decode them from `sampledAs`.
Image shrunk(const Image& image, std::uint32_t limit, Format sampledAs);

}  // namespace weft::gpu
