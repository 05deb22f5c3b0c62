#pragma once

#include <cstdio>
#include <weft/core/image.hpp>

/// Writes an RGBA8 image to standard output as Netpbm's PAM, which needs no codec.
inline void printImage(const weft::Image& image) {
  std::printf("P7\nWIDTH %u\nHEIGHT %u\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n",
              image.size().width, image.size().height);
  std::fwrite(image.bytes().data(), 1, image.bytes().size(), stdout);
}
