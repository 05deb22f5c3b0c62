#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <array>

#include "codecs/codecs.hpp"

namespace weft::io {
namespace {

constexpr std::array channelNames{"R", "G", "B", "A"};

/// Runs `action` on a stream of the file, and turns OpenEXR's exceptions into Weft's.
template <class Action>
auto reading(Bytes file, const Action& action) {
  try {
    Imf::StdISStream stream;
    stream.str(std::string(file));
    return action(stream);
  } catch (const Iex::BaseExc& error) {
    failDecoding("OpenEXR", error.what());
  } catch (const std::logic_error& error) {
    failDecoding("OpenEXR", error.what());
  }
}

/// From the header alone, since opening the file takes memory in proportion to its size.
Size measure(Bytes file) {
  constexpr std::size_t headerStart = 8;
  if (file.size() < headerStart) return {};
  return reading(file.substr(headerStart), [&](Imf::IStream& stream) {
    Imf::Header header;
    int version = valueAt<int>(file, 4);
    header.readFrom(stream, version);
    const Imath::Box2i& window = header.dataWindow();
    return Size{static_cast<std::uint32_t>(std::int64_t{window.max.x} - window.min.x + 1),
                static_cast<std::uint32_t>(std::int64_t{window.max.y} - window.min.y + 1)};
  });
}

/// Null for an image in colour.
const char* greyChannel(const Imf::ChannelList& channels) {
  if (channels.findChannel("R") != nullptr) return nullptr;
  if (channels.findChannel("Y") != nullptr && channels.findChannel("RY") == nullptr) return "Y";
  int count = 0;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) ++count;
  if (count == 1) return channels.begin().name();
  throw Error(ErrorCode::Unsupported, "the OpenEXR image has neither RGB nor plain Y channels",
              {.remedy = "save it as a single RGB layer"});
}

void decode(Bytes file, Image& image) {
  reading(file, [&](Imf::IStream& stream) {
    Imf::InputFile input(stream);
    const Imath::Box2i window = input.header().dataWindow();
    const char* grey = greyChannel(input.header().channels());
    Imf::FrameBuffer frame;
    for (std::size_t channel = 0; channel < channelNames.size(); ++channel) {
      const double fill = channel == 3 ? 1 : 0;
      frame.insert(channel == 0 && grey != nullptr ? grey : channelNames.at(channel),
                   Imf::Slice::Make(Imf::FLOAT, &image.bytes()[channel * sizeof(float)], window,
                                    sizeof(vec4), image.rowBytes(), 1, 1, fill));
    }
    input.setFrameBuffer(frame);
    input.readPixels(window.min.y, window.max.y);
    for (std::size_t at = 0; grey != nullptr && at < image.bytes().size(); at += sizeof(vec4)) {
      std::byte* red = &image.bytes()[at];
      std::memcpy(red + sizeof(float), red, sizeof(float));
      std::memcpy(red + 2 * sizeof(float), red, sizeof(float));
    }
  });
}

std::string encode(const Image& image) {
  const FormatInfo& info = infoOf(image.format());
  const std::size_t channelBytes = info.bytes / info.channels;
  Imf::PixelType type = channelBytes == 2 ? Imf::HALF : Imf::FLOAT;
  if (info.kind == TexelKind::Uint) type = Imf::UINT;

  Imf::Header header(static_cast<int>(image.size().width), static_cast<int>(image.size().height));
  header.compression() = Imf::ZIP_COMPRESSION;
  header.zipCompressionLevel() = 1;
  Imf::FrameBuffer frame;
  for (std::size_t channel = 0; channel < info.channels; ++channel) {
    const char* name = info.channels == 1 ? "Y" : channelNames.at(channel);
    header.channels().insert(name, Imf::Channel(type));
    frame.insert(name, Imf::Slice::Make(type, &image.bytes()[channel * channelBytes],
                                        header.dataWindow(), info.bytes, image.rowBytes()));
  }
  Imf::StdOSStream stream;
  try {
    Imf::OutputFile output(stream, header);
    output.setFrameBuffer(frame);
    output.writePixels(static_cast<int>(image.size().height));
  } catch (const Iex::BaseExc& error) {
    failEncoding("OpenEXR", error.what());
  }
  return stream.str();
}

}  // namespace

constinit const Codec exrCodec{"v/1\x01", Format::RGBA32Float, measure, decode, encode};

}  // namespace weft::io
