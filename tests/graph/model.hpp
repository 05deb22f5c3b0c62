#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <vector>
#include <weft/core/error.hpp>
#include <weft/core/name.hpp>

/// What a frame means, worked out by brute force and with nothing from the graph layer.
namespace weft::model {

/// Stands for the contents of one mip of one layer.
using Symbol = std::uint64_t;
using Contents = std::vector<Symbol>;
inline constexpr Symbol nothing = 0;
inline constexpr Symbol initial = 1;
inline constexpr Symbol garbage = 2;

enum class Type : std::uint8_t { Texture, ImportedTexture, Buffer, Zeroed, Upload, Token };
enum class Verb : std::uint8_t { Read, Store, Attach };

struct Resource {
  Type type = Type::Texture;
  std::uint32_t mips = 1;
  std::uint32_t layers = 1;
  bool output = false;

  [[nodiscard]] bool startsFilled() const {
    return type == Type::ImportedTexture || type == Type::Zeroed || type == Type::Upload;
  }
};

struct Use {
  std::uint32_t resource = 0;
  std::uint32_t version = 0;  ///< That it is given. Each resource counts its own, from 0.
  Verb verb = Verb::Read;
  bool discard = false;
  std::set<std::uint32_t> images{};  ///< Each is mip * layers + layer.

  [[nodiscard]] bool writes() const { return verb != Verb::Read; }
};

struct Pass {
  bool sideEffect = false;
  std::vector<Use> uses{};
  Symbol inputs = nothing;  ///< A digest of all that it is meant to see.
};

inline Symbol seedOf(std::size_t pass) {
  return hashMix(hashText("pass"), pass);
}

inline Symbol resultOf(Symbol inputs, const Use& use, std::uint32_t image) {
  return hashMix(hashMix(inputs, use.resource), image);
}

struct Frame {
  std::vector<Resource> resources;
  std::vector<Pass> passes;
  std::vector<std::vector<Contents>> versions;  ///< For each resource.

  void add(const Resource& resource) {
    resources.push_back(resource);
    versions.push_back(
        {Contents(resource.mips * resource.layers, resource.startsFilled() ? initial : nothing)});
  }

  [[nodiscard]] std::uint32_t newest(std::uint32_t resource) const {
    return static_cast<std::uint32_t>(versions[resource].size() - 1);
  }

  /// Why a pass that is being declared cannot have this use too.
  [[nodiscard]] std::optional<ErrorCode> refusal(const Pass& pass, const Use& use) const {
    for (const Use& other : pass.uses) {
      if (other.resource != use.resource || !(other.writes() || use.writes())) continue;
      for (const std::uint32_t image : use.images) {
        if (other.images.contains(image)) return ErrorCode::FeedbackLoop;
      }
    }
    if (use.writes()) {
      if (use.version != newest(use.resource)) return ErrorCode::StaleHandle;
      return std::nullopt;
    }
    for (const std::uint32_t image : use.images) {
      if (versions[use.resource][use.version][image] == nothing) return ErrorCode::MissingWriter;
    }
    return std::nullopt;
  }

  /// Runs the pass at once, on copies, so that every version lasts.
  void add(Pass pass) {
    pass.inputs = seedOf(passes.size());
    for (const Use& use : pass.uses) {
      for (const std::uint32_t image : use.images) {
        const Symbol seen = use.discard ? nothing : versions[use.resource][use.version][image];
        pass.inputs = hashMix(pass.inputs, seen);
      }
    }
    for (const Use& use : pass.uses) {
      if (!use.writes()) continue;
      std::vector<Contents>& all = versions[use.resource];
      if (use.version == newest(use.resource)) all.emplace_back(all.back());
      for (const std::uint32_t image : use.images) {
        all.back()[image] = resultOf(pass.inputs, use, image);
      }
    }
    passes.push_back(std::move(pass));
  }

  [[nodiscard]] bool isNeeded(const Use& write, const std::set<std::uint32_t>& live) const {
    const std::uint32_t made = write.version + 1;
    if (resources[write.resource].output && made == newest(write.resource)) return true;
    return std::ranges::any_of(live, [&](std::uint32_t pass) {
      return std::ranges::any_of(passes[pass].uses, [&](const Use& use) {
        const bool replacesAll =
            use.discard && use.images.size() == versions[use.resource][0].size();
        return use.resource == write.resource && use.version == made && !replacesAll;
      });
    });
  }

  [[nodiscard]] std::set<std::uint32_t> livePasses() const {
    std::set<std::uint32_t> live;
    for (auto pass = static_cast<std::uint32_t>(passes.size()); pass-- > 0;) {
      const auto matters = [&](const Use& use) { return use.writes() && isNeeded(use, live); };
      if (passes[pass].sideEffect || std::ranges::any_of(passes[pass].uses, matters))
        live.insert(pass);
    }
    return live;
  }

  /// Reads of a version lie between its write and the next.
  [[nodiscard]] bool mustPrecede(std::uint32_t first, std::uint32_t second) const {
    const auto moment = [](const Use& use) { return 2 * use.version + (use.writes() ? 1 : 0); };
    for (const Use& a : passes[first].uses) {
      for (const Use& b : passes[second].uses) {
        const bool conflict = a.resource == b.resource && (a.writes() || b.writes());
        if (conflict && first != second && moment(a) < moment(b)) return true;
      }
    }
    return false;
  }

  /// Nothing if there is a cycle.
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> order() const {
    std::vector<std::uint32_t> done;
    for (std::set<std::uint32_t> left = livePasses(); !left.empty();) {
      const auto ready = std::ranges::find_if(left, [&](std::uint32_t pass) {
        return std::ranges::none_of(left,
                                    [&](std::uint32_t other) { return mustPrecede(other, pass); });
      });
      if (ready == left.end()) return std::nullopt;
      done.push_back(*ready);
      left.erase(ready);
    }
    return done;
  }
};

}  // namespace weft::model
