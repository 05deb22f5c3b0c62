#include <array>
#include <cstring>
#include <weft/frame/executor.hpp>
#include <weft/frame/history.hpp>
#include <weft/frame/pixel_pass.hpp>

#include "support/errors.hpp"
#include "support/pixels.hpp"
#include "support/properties.hpp"

namespace weft {
namespace {

using test::device;
using test::fails;
using test::matches;
using test::pick;
using enum ErrorCode;

constexpr vec4 red(1, 0, 0, 1);
constexpr vec4 green(0, 1, 0, 1);

/// Draws `color` at `depth` over the whole target, and adds it to what is there.
auto paint(vec4 color, float depth = 0) {
  static const Shader flat = Shader::fromText(R"(
    var<uniform> color: vec4f;
    var<uniform> depth: f32;
    @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
      return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i & 2u) * 2.0 - 1.0, depth, 1.0);
    }
    @fragment fn fill() -> @location(0) vec4f { return color; })");
  return [=](PassContext& gpu) {
    gpu.setUniform("color", color);
    gpu.setUniform("depth", depth);
    gpu.setProgram(
        flat,
        {.depthTest = DepthTest::NearerOrEqual, .depthWrite = true, .blend = Blend::additive()});
    gpu.draw(3);
  };
}

class Frames : public testing::Test {
 public:
  /// `amount`, plus the first texel of each input.
  TextureHandle sum(TextureHandle target, float amount, TextureHandle a = {},
                    TextureHandle b = {}) {
    static const Shader shader = Shader::fromText(R"(
      #include "weft/pixel_pass.wgsl"
      var a: texture_2d<f32>;
      var b: texture_2d<f32>;
      var<uniform> amount: f32;
      fn shadePixel(pixel: vec2u) -> vec4f {
        var total = vec4f(amount);
      #if has(a)
        total += textureLoad(a, vec2u(), 0);
      #endif
      #if has(b)
        total += textureLoad(b, vec2u(), 0);
      #endif
        return total;
      })");
    return graph.addPass("Sum", [&](PassBuilder& pass) {
      if (a) pass.sample("a", a);
      if (b) pass.sample("b", b);
      pass.setUniform("amount", amount);
      return shadePixels(pass, device(), shader, target);
    });
  }

  TextureHandle add(TextureHandle target, vec4 color) {
    return graph.addPass("Add", [&](PassBuilder& pass) {
      pass.setExecute(paint(color));
      return pass.attach(target);
    });
  }

  /// Adds a pass that reads it back.
  template <class HandleType>
  const Readback& capture(HandleType handle) {
    Readback& result = captures_.emplace_back();
    graph.addPass("Capture", [&](PassBuilder& pass) {
      pass.copyFrom(handle);
      pass.sideEffect();
      pass.setExecute([&result, handle](PassContext& gpu) {
        if constexpr (std::is_same_v<HandleType, BufferHandle>) {
          result = gpu.read(gpu.getBuffer(handle));
        } else {
          result = gpu.read(gpu.getTexture(handle), handle.range.firstMip, handle.range.firstLayer);
        }
      });
    });
    return result;
  }

  void run(const RunOptions& options = {}) {
    executor.run(graph, options);
    graph.reset({4, 4});
  }

  Graph graph{{4, 4}};
  Executor executor{device()};

 private:
  std::deque<Readback> captures_;
};

std::uint32_t wordOf(const Readback& readback, std::size_t index) {
  std::uint32_t word = 0;
  std::memcpy(&word, &readback.bytes().at(4 * index), sizeof word);
  return word;
}

TEST_F(Frames, RandomChainsGiveTheirSumsWithAndWithoutAliasing) {
  int smaller = 0;
  EXPECT_TRUE(test::holdsFor(100, [&] {
    graph.reset({4, 4});
    std::vector<std::pair<TextureHandle, float>> made{{sum(graph.createTexture({}), 1), 1}};
    // Ten steps keep the sums whole numbers that a half float holds.
    for (int step = 0; step < 10; ++step) {
      const auto [a, inA] = made.back();
      auto& [b, inB] = made[pick(made.size())];
      const TextureHandle fresh = graph.createTexture({.scale = dvec2(test::oneIn(4) ? 0.5 : 1)});
      const std::uint32_t kind = pick(4);
      if (kind == 0) {
        b = add(b, vec4(1));
        ++inB;
      } else if (kind == 1) {
        made.emplace_back(sum(graph.createTexture({}), 0, a, add(fresh, vec4(1))), inA + 1);
      } else {
        made.emplace_back(sum(fresh, 0, a, b), inA + inB);
      }
    }
    const Readback& result = capture(made.back().first);
    std::array<std::uint64_t, 2> bytes{};
    for (const bool aliasing : {false, true}) {
      executor.run(graph, {.compile = {aliasing}});
      RC_ASSERT(result.image().at(0, 0).r == made.back().second);
      bytes.at(aliasing ? 1 : 0) = executor.report()->transientBytes;
    }
    smaller += bytes[1] < bytes[0] ? 1 : 0;
  }));
  EXPECT_GT(smaller, 50);
}

TEST_F(Frames, AReaderOfAnOldVersionRunsBeforeItsOverwrite) {
  const TextureHandle first = add(graph.createTexture({}), red);
  const Readback& after = capture(add(first, green));
  const Readback& before = capture(first);
  run();
  EXPECT_TRUE(matches(before.image(), red, 0));
  EXPECT_TRUE(matches(after.image(), vec4(1, 1, 0, 1), 0));
}

TEST_F(Frames, EachMipAndLayerStartsClearInMemoryThatWasUsed) {
  // The second round takes the first one's memory.
  for (const float amount : {100.0F, 1.0F}) {
    TextureHandle array = graph.createTexture({.mips = 2, .layers = 2});
    for (std::uint32_t image = 0; image < 4; ++image) {
      array = add(array.mip(image % 2).layer(image / 2), vec4(amount + image));
    }
    const Readback& last = capture(array.mip(1).layer(1));
    const Readback& second = capture(array.mip(1).layer(0));
    run();
    EXPECT_EQ(last.image().size(), (Size{2, 2}));
    EXPECT_TRUE(matches(last.image(), vec4(amount + 3), 0));
    EXPECT_TRUE(matches(second.image(), vec4(amount + 1), 0));
  }
}

TEST_F(Frames, APassReadsOneMipAndWritesTheNext) {
  TextureHandle chain = sum(graph.createTexture({.mips = TextureDesc::allMips}).mip(0), 1);
  for (const std::uint32_t mip : {1, 2}) chain = sum(chain.mip(mip), 2, chain.mip(mip - 1));
  const Readback& tip = capture(chain.mip(2));
  run();
  EXPECT_TRUE(matches(tip.image(), vec4(5), 0));
}

TEST_F(Frames, SubpassesBuildOnEachOtherInTheirOwnOrder) {
  const auto [color, cleared] = graph.addPass("Layers", [&](PassBuilder& pass) {
    const Framebuffer late = pass.createFramebuffer({.colors = {{pass.createTexture({})}}});
    const Framebuffer early =
        pass.createFramebuffer({.colors = {{late.colors[0]}},
                                .depth = {pass.createTexture({.format = Format::Depth32Float})}});
    const Framebuffer tested = pass.createFramebuffer(
        {.colors = {{early.colors[0]}}, .depth = {.texture = early.depth, .readOnly = true}});
    const Framebuffer idle = pass.createFramebuffer({.colors = {{pass.createTexture({}), green}}});
    pass.addSubpass("first", early, paint(red, 0.5F));
    pass.addSubpass("behind", tested, paint(vec4(8), 0.25F));
    pass.addSubpass("in front", tested, paint(red, 0.75F));
    pass.addSubpass("again", early, paint(red, 0.6F));
    pass.addSubpass("last", late, paint(green));
    return std::pair(tested.colors[0], idle.colors[0]);
  });
  const Readback& drawn = capture(color);
  const Readback& untouched = capture(cleared);
  run();
  EXPECT_TRUE(matches(drawn.image(), vec4(3, 1, 0, 1), 0));
  EXPECT_TRUE(matches(untouched.image(), green, 0));
  EXPECT_EQ(executor.report()->passes[0].subpasses.size(), 5U);
}

TEST_F(Frames, UploadsAndZeroedBuffersAreFreshEachFrame) {
  const Shader shader = Shader::fromText(R"(
    var<storage> terms: array<u32>;
    var<storage, read_write> total: u32;
    @compute @workgroup_size(1) fn main() { total += terms[0] + terms[1]; })");
  for (const std::uint8_t value : {7, 9}) {
    const std::array<std::uint8_t, 5> terms{value, 0, 0, 0, 20};
    BufferHandle total = graph.createBuffer({.bytes = 4, .zeroed = true});
    const BufferHandle uploaded = graph.upload("terms", bytesOf(terms));
    for (int round = 0; round < 2; ++round) {
      graph.addPass("Add", [&](PassBuilder& pass) {
        pass.load("terms", uploaded);
        total = pass.store("total", total);
        pass.setExecute([&](PassContext& gpu) { gpu.dispatch(shader, Size{1, 1}); });
      });
    }
    const Readback& result = capture(total);
    run();
    EXPECT_EQ(wordOf(result, 0), 2U * (value + 20));
  }
}

TEST_F(Frames, TokensOrderPassesAndKeepThemAlive) {
  std::string ran;
  const auto step = [&](char name, bool shown, const auto& declare) {
    graph.addPass({&name, 1}, [&](PassBuilder& pass) {
      declare(pass);
      if (shown) pass.sideEffect();
      pass.setExecute([&ran, name](PassContext&) { ran += name; });
    });
  };
  Token token;
  step('a', false, [&](PassBuilder& pass) { token = pass.createToken(); });
  step('c', true, [&](PassBuilder& pass) { static_cast<void>(pass.write(token)); });
  step('b', true, [&](PassBuilder& pass) { pass.read(token); });
  step('x', false, [&](PassBuilder& pass) { pass.read(token); });
  run();
  EXPECT_EQ(ran, "abc");
}

TEST_F(Frames, AnAllocationKeyKeepsItsTextureWhenThePlanChanges) {
  const auto texturesFor = [&](std::initializer_list<std::string> keys) {
    std::map<std::string, std::uint64_t> ids;
    graph.addPass("Keys", [&](PassBuilder& pass) {
      pass.sideEffect();
      for (const std::string& key : keys) {
        const TextureHandle texture = pass.write(pass.createTexture({.allocationKey = key}));
        pass.addSubpass(key, [&ids, key, texture](PassContext& gpu) {
          ids[key] = gpu.getTexture(texture).id();
        });
      }
    });
    run();
    return ids;
  };
  const auto before = texturesFor({"a", "b", "c"});
  EXPECT_EQ(texturesFor({"c", "a", "b"}), before);
  EXPECT_EQ(texturesFor({"", "b"}).at("b"), before.at("b"));
}

TEST_F(Frames, EveryPassHasATimeWhereTheDeviceHasTimestamps) {
  add(graph.createTexture({}), red);
  capture(add(sum(graph.createTexture({}), 1), red));
  run({.timing = Timing::Passes});
  const std::optional<GpuTimes>& times = executor.times(true);
  ASSERT_EQ(times.has_value(), device().capabilities().timestamps);
  if (!times) return;
  std::vector<std::string> names;
  double total = 0;
  for (const GpuTimes::Pass& pass : times->passes) {
    names.push_back(pass.name);
    total += pass.milliseconds;
  }
  EXPECT_THAT(names, testing::ElementsAre("Sum", "Add", "Capture"));
  EXPECT_GT(total, 0);
  EXPECT_NEAR(total, times->milliseconds, 1e-6);
}

TEST_F(Frames, ATextureBeyondTheDeviceNamesItsPass) {
  capture(add(graph.createTexture({.label = "vast", .size = {1U << 20U, 1}}), red));
  EXPECT_TRUE(fails(LimitExceeded, [&] { run(); }, {"'Add'", "vast"}));
  graph.reset({4, 4});
  const Readback& next = capture(add(graph.createTexture({}), red));
  run();
  EXPECT_TRUE(matches(next.image(), red, 0));
}

TEST_F(Frames, HistoryIsImportedOnlyIfCompatible) {
  History history(device());
  EXPECT_TRUE(fails(InvalidArgument, [&] { static_cast<void>(history.createNext("h", {})); }));
  history.begin(graph);
  sum(history.createNext("h", {}), 1);
  EXPECT_TRUE(fails(ConflictingWriters, [&] { static_cast<void>(history.createNext("h", {})); }));
  executor.run(graph);
  history.commit();
  for (const TextureDesc& other : std::initializer_list<TextureDesc>{
           {.format = Format::R32Float}, {.size = {4, 5}}, {.mips = 2}, {.layers = 2}}) {
    EXPECT_FALSE(history.importPreviousIfCompatible("h", other));
  }
  EXPECT_FALSE(history.importPreviousIfCompatible("other", {}));
  EXPECT_TRUE(history.importPreviousIfCompatible("h", {}));
  history.reset("h");
  EXPECT_FALSE(history.importPreviousIfCompatible("h", {}));
}

TEST_F(Frames, ACacheOutlastsResetsAndAKeptBufferDoesNot) {
  History history(device());
  const auto frame = [&](std::uint64_t contents, bool succeeds = true) {
    graph.reset({4, 4});
    history.begin(graph);
    const Kept<TextureHandle> table = history.cache("table", TextureDesc(), contents);
    const Kept<BufferHandle> state = history.keep("state", 4);
    if (!table.valid) sum(table.handle, 1);
    graph.addPass("Update", [&](PassBuilder& pass) { return pass.write(state.handle); });
    if (succeeds) {
      executor.run(graph);
      history.commit();
    }
    return std::pair(table.valid, state.valid);
  };
  EXPECT_EQ(frame(1), std::pair(false, false));
  EXPECT_EQ(frame(2, false), std::pair(false, true));
  history.reset();
  EXPECT_EQ(frame(1), std::pair(true, false));
  EXPECT_EQ(frame(2), std::pair(false, true));
  history.commit();
  history.releaseUnused();
  EXPECT_EQ(history.bytes(), 0U);
}

}  // namespace
}  // namespace weft
