#pragma once

#include <string>
#include <weft/core/image.hpp>
#include <weft/scene/environment.hpp>

namespace weft {

/// The stored values of an image file, whose kind is told by its content. PNG, JPEG and WebP give
/// RGBA8Unorm; Radiance HDR and OpenEXR give RGBA32Float.
Image loadImage(const std::string& path);

/// An equirectangular image as light. 8-bit files are decoded from sRGB.
Environment loadEnvironment(const std::string& path);

/// Writes the values as they are, whole or not at all, in the kind of file the extension names.
/// `.png`, `.jpg` and `.webp` take 8-bit RGBA or BGRA; `.exr` and NumPy's `.npy` take floats and
/// integers. `.png` also takes R32Uint and RGBA32Uint, if their values fit 16 bits.
void saveImage(const Image& image, const std::string& path);

/// The format to render in for saveImage(): RGBA8Unorm or RGBA16Float. Throws Unsupported.
Format imageFormatFor(const std::string& path);

}  // namespace weft
