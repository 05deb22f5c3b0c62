#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfStdIO.h>

#include <array>

#include "codecs/codecs.hpp"

namespace weft::io {
namespace {

constexpr std::string_view signature = "v/1\x01";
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

template <class T>
void append(std::string& file, T value) {
  file.resize(file.size() + sizeof value);
  std::memcpy(&file[file.size() - sizeof value], &value, sizeof value);
}

/// Rows as the file holds them: channel by channel, in the order of their names, so A, B, G, R.
template <class Sample>
std::string planarRows(const Image& image, std::uint32_t first, std::uint32_t count) {
  const std::size_t texelBytes = infoOf(image.format()).bytes;
  std::string rows(count * image.rowBytes(), '\0');
  char* to = rows.data();
  for (std::uint32_t y = first; y < first + count; ++y) {
    const std::span row = image.bytes().subspan(y * image.rowBytes(), image.rowBytes());
    for (std::size_t end = texelBytes; end > 0; end -= sizeof(Sample)) {
      for (std::size_t at = end - sizeof(Sample); at < row.size(); at += texelBytes) {
        std::memcpy(to, &row[at], sizeof(Sample));
        to += sizeof(Sample);
      }
    }
  }
  return rows;
}

/// OpenEXR's ZIP: the even bytes and then the odd ones, each as its difference from the last.
std::string zipped(const std::string& rows) {
  const std::size_t half = rows.size() / 2;
  std::string differences(rows.size(), '\0');
  const unsigned char* from = octets(rows.data());
  unsigned char* to = octets(differences.data());
  to[0] = from[0];
  to[half] = from[1] - from[rows.size() - 2] + 128;
  for (std::size_t at = 1; at < half; ++at) {
    to[at] = from[2 * at] - from[2 * at - 2] + 128;
    to[half + at] = from[2 * at + 1] - from[2 * at - 1] + 128;
  }
  const std::string packed = deflated(differences);
  // A reader knows by their length that rows are stored as they are.
  return packed.size() < rows.size() ? packed : rows;
}

std::string headerOf(const Image& image) {
  const FormatInfo& info = infoOf(image.format());
  Imf::PixelType type = info.bytes == 2 * info.channels ? Imf::HALF : Imf::FLOAT;
  if (info.kind == TexelKind::Uint) type = Imf::UINT;
  Imf::Header header(static_cast<int>(image.size().width), static_cast<int>(image.size().height));
  header.compression() = Imf::ZIP_COMPRESSION;
  for (std::size_t channel = 0; channel < info.channels; ++channel) {
    header.channels().insert(info.channels == 1 ? "Y" : channelNames.at(channel),
                             Imf::Channel(type));
  }
  Imf::StdOSStream stream;
  header.writeTo(stream);
  return std::string(signature) + std::string{2, 0, 0, 0} + stream.str();
}

/// The pixels do not go through the library, which is tied to zlib.
std::string encode(const Image& image) {
  constexpr std::uint32_t rowsInBlock = 16;
  const FormatInfo& info = infoOf(image.format());
  const auto rowsOf =
      info.bytes == 2 * info.channels ? planarRows<std::uint16_t> : planarRows<std::uint32_t>;
  const std::uint32_t height = image.size().height;
  std::string file = headerOf(image);
  const std::uint64_t firstBlock =
      file.size() + sizeof(std::uint64_t) * divideUp(height, rowsInBlock);
  std::string blocks;
  for (std::uint32_t y = 0; y < height; y += rowsInBlock) {
    const std::string block = zipped(rowsOf(image, y, std::min(rowsInBlock, height - y)));
    append<std::uint64_t>(file, firstBlock + blocks.size());
    append(blocks, y);
    append(blocks, static_cast<std::uint32_t>(block.size()));
    blocks += block;
  }
  return file + blocks;
}

}  // namespace

constinit const Codec exrCodec{signature, Format::RGBA32Float, measure, decode, encode};

}  // namespace weft::io
