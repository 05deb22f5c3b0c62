#include <fmt/core.h>
#include <rapidcheck.h>

#include <cstring>
#include <weft/gpu/commands.hpp>
#include <weft/gpu/reflection.hpp>

#include "support/assets.hpp"
#include "support/errors.hpp"
#include "support/pixels.hpp"

namespace weft::test {
namespace {

using enum ErrorCode;
using testing::ElementsAre;
using testing::HasSubstr;

/// Runs one thread, and returns what it stored in `result`.
std::vector<std::uint32_t> run(const Shader& shader,
                               const std::function<void(Commands&)>& bind = {}) {
  const Buffer result(device(), 256, Usage::Storage | Usage::CopySource);
  Encoder encoder(device());
  encoder.bind("result", result);
  if (bind) bind(encoder);
  encoder.dispatchGroups(shader, {1, 1, 1});
  encoder.submit();
  std::vector<std::uint32_t> words(64);
  std::memcpy(words.data(), result.read().data(), 256);
  return words;
}

std::string kernel(std::string_view body) {
  return fmt::format(
      "var<storage, read_write> result: array<u32>;\n@compute @workgroup_size(1) fn main() "
      "{{\n{}\n}}\n",
      body);
}

Error errorIn(const Shader& shader) {
  try {
    reflectChecked(device(), shader);
  } catch (const Error& error) {
    return error;
  }
  return {InvalidArgument, "it compiles"};
}

// Each word of the buffer holds its own offset, so the compiler says where it puts each member.
TEST(Reflection, OffsetsAreTheCompilers) {
  struct Type {
    std::string name;
    std::string firstScalar;
  };
  const std::vector<Type> types{{"f32", ""},
                                {"u32", ""},
                                {"vec2f", ".x"},
                                {"vec3<i32>", ".x"},
                                {"vec4u", ".x"},
                                {"mat2x2f", "[0].x"},
                                {"mat3x3<f32>", "[0].x"},
                                {"mat4x2f", "[0].x"},
                                {"mat2x3f", "[0].x"},
                                {"array<vec3f, N>", "[0].x"},
                                {"array<f32, 0x3u>", "[0]"},
                                {"Colour", ".x"},
                                {"Inner", ".a"},
                                {"array<Inner, 2>", "[0].a"}};
  const std::vector<std::string> attributes{"", "", "", "@align(32) ", "@size(128) "};
  std::vector<std::uint32_t> offsets(2048);
  for (std::uint32_t word = 0; word < offsets.size(); ++word) offsets[word] = 4 * word;
  const Buffer data(device(), 4 * offsets.size(), Usage::Storage | Usage::CopyTarget);
  data.write(std::as_bytes(std::span(offsets)));

  rc::Random random(1);
  for (int round = 0; round < 6; ++round) {
    std::string members;
    std::string body;
    for (int index = 0; index < 24; ++index) {
      const Type& type = types[random.next() % types.size()];
      members += fmt::format("{}m{}: {},\n", attributes[random.next() % attributes.size()], index,
                             type.name);
      body += fmt::format("result[{0}] = bitcast<u32>(data.m{0}{1});\n", index, type.firstScalar);
    }
    const Shader shader = Shader::fromText(
        "const N = 2; alias Colour = vec3f; struct Inner { a: f32, b: vec2f, c: u32 }\n"
        "var<storage> data: Data; struct Data {" +
        members + "}\n" + kernel(body));
    const std::vector<std::uint32_t> real =
        run(shader, [&](Commands& gpu) { gpu.bind("data", data); });
    const std::vector<wgsl::Field> fields = reflect(shader).resources[0].fields;
    for (int index = 0; index < 24; ++index) {
      const auto field = std::ranges::find(fields, fmt::format("m{}", index), &wgsl::Field::path);
      ASSERT_NE(field, fields.end());
      EXPECT_EQ(field->offset, real[index]) << "member " << index << " of\n" << members;
    }
  }
}

TEST(Reflection, EntryPointsUseWhatTheyReachAndDoNotShadow) {
  const wgsl::Module module = reflectChecked(device(), Shader::fromText(R"(
    var<uniform> direct: f32; var<uniform> called: f32; var<uniform> shadowed: f32;
    var<uniform> member: f32; var<uniform> counter: f32; /* var<uniform> /* nested */ gone: f32; */
    struct S { member: f32 }
    const SIDE = 8u;
    fn helper(shadowed: f32) -> f32 { return called + shadowed; }
    @compute @workgroup_size(SIDE, 4) fn main() {
      let direct = direct + S().member;
      for (var counter = 0; counter < 2; counter++) { { _ = counter; } }
      _ = helper(counter);
    }
    @fragment fn cut() { discard; })"));
  ASSERT_EQ(module.entryPoints.size(), 2);
  EXPECT_TRUE(module.entryPoints[0].discards);
  EXPECT_FALSE(module.entryPoints[1].discards);
  EXPECT_EQ(module.entryPoints[1].workgroupSize, uvec3(8, 4, 1));
  EXPECT_THAT(module.entryPoints[1].resources, ElementsAre(0, 1, 4));
  EXPECT_EQ(module.resources.size(), 5);
}

TEST(Reflection, AnyTextGivesAnAnswerOrAPlaceInTheFile) {
  const std::vector<std::string> words{
      "var", "<",  ">",      "uniform", "a",  "b",     ":",     ";",     "{",     "}",   "(",
      ")",   "fn", "struct", "alias",   "=",  "array", ",",     "@",     "group", "1",   "for",
      "let", "é",  "漢",     "\n",      "/*", "*/",    "vec3f", "const", "\t",    "\r\n"};
  EXPECT_TRUE(rc::check([&] {
    std::string text;
    for (const std::string& word :
         *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(words))) {
      text += word + ' ';
    }
    const Error error = errorIn(Shader::fromText(text, "soup.wgsl"));
    if (error.code() != ShaderInvalid) return;
    RC_ASSERT(error.context().file == "soup.wgsl");
    RC_ASSERT(error.context().line >= 1U);
    RC_ASSERT(error.context().line <= std::ranges::count(text, '\n') + 1U);
  }));
}

TEST(Directives, SelectAndSubstitute) {
  const Shader shader = Shader::fromText(kernel(R"(
    #if A && !B
      result[0] = 1;
    #elif B || C // a comment
      #if C
        result[0] = $C;
      #else
        result[0] = 2;
      #endif
    #else
      result[0] = 3; // $UNDEFINED
    #endif)"));
  EXPECT_EQ(run(shader.define("A"))[0], 1);
  EXPECT_EQ(run(shader.define("A").define("B"))[0], 2);
  EXPECT_EQ(run(shader.define("A", 0U))[0], 3);
  EXPECT_EQ(run(shader.define("C", 7).define("C", 40))[0], 40);
}

TEST(Directives, FaultsNameTheirLine) {
  for (const char* line : {"#if A", "#endif", "#define A", "#include nothing",
                           "#include \"gone.wgsl\"", "#if (A)\n#endif", "const a = $A;"}) {
    EXPECT_TRUE(fails(ShaderInvalid, [&] { reflect(Shader::fromText(std::string("\n") + line)); },
                      {"shader.wgsl:2:"}))
        << line;
  }
}

TEST(Directives, FilesAreIncludedOnceAndErrorsNameThem) {
  TemporaryFolder folder;
  const std::string part =
      folder.write("my parts/ü.wgsl", "\xEF\xBB\xBF#include \"../main.wgsl\"\r\nconst five = 5u;");
  const std::string include = "#include \"my parts/ü.wgsl\"\n";
  const std::string main =
      folder.write("main.wgsl", include + include + kernel("result[0] = five;"));
  EXPECT_EQ(run(Shader::fromFile(main))[0], 5);
  EXPECT_THAT(Shader::fromFile(main).filesRead(), ElementsAre(main, part));
  folder.write("my parts/ü.wgsl", "\n\nconst five = ;");
  EXPECT_THAT(errorIn(Shader::fromFile(main)).what(), HasSubstr(part + ":3:14: "));
}

TEST(Variants, FollowWhatIsBoundAndAreMadeOnce) {
  const Shader shader =
      Shader::fromText("var<uniform> extra: u32;\n" +
                       kernel("result[0] = 1;\n#if has(extra)\nresult[0] = extra;\n#endif"));
  const auto withExtra = [](Commands& gpu) { gpu.setUniform("extra", 9U); };
  const std::uint64_t before = device().counters().created.pipelines;
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(run(shader)[0], 1);
    EXPECT_EQ(run(shader, withExtra)[0], 9);
  }
  EXPECT_EQ(device().counters().created.pipelines, before + 2);
}

struct Fault {
  std::string text;  ///< With § where the fault is.
  std::string words;
};

const std::vector<Fault> faults{
    {"fn f() -> f32 {\n  let x = §;\n}", "expected expression"},
    {"fn f() -> f32 {\n\t\treturn §1u;\n}", "does not match the declared return type"},
    {"fn f() -> f32 {\n  let é漢字 = 1.0; return §nope;\n}", "`nope`"},
    {"fn f(a: f32) {\n  let 漢字 = 1u; /* ü😀 */ let y = §a + 漢字;\n}",
     "can't work with f32 and u32"},
    {"fn f(a: vec3f, b: vec2f) {\n  let y = §a +\n    b;\n}", "vec3<f32> and vec2<f32>"},
    {"fn f(a: vec3f, b: vec2f) {\n  let y =\n    §a +\n    b;\n}", "vec3<f32> and vec2<f32>"},
    {"fn f(a: vec3f) -> vec4f { return §vec4f(a, a); }", "4 components"},
    {"fn g(a: f32) {}\nfn f(a: vec3f) {\n  §g(a);\n}", "invalid function call"},
    {"fn f(a: vec3f) -> f32 {\n  return dot(a, §a.xy);\n}", "argument #2"},
    {"fn f() {}\n\nfn §f() {}", "redefinition"},
    {"fn f(a: f32) {\n  let b = a; §b = 2.0;\n}", "cannot assign"},
    {"fn f() {\n  return;§\n\n", "expected"},
    {"var<uniform> a: f32; var<uniform> b: §Nope; var<uniform> c: f32;", "`Nope`"},
    {"struct S { a: array<f32, 4> }\n  §var<uniform> s: S;", "stride 4"},
    {"\n@fragment §fn f(a: vec3f) {}", "must all have bindings"},
};

TEST(CompilerErrors, GiveTheUsersFileLineAndColumn) {
  const Shader prelude = Shader::fromText("#include \"weft/noise.wgsl\"\n", "prelude.wgsl");
  for (const Fault& fault : faults) {
    const std::string before = fault.text.substr(0, fault.text.find("§"));
    const auto line = std::ranges::count(before, '\n') + 1;
    const auto column =
        1 + std::ranges::count_if(before.substr(before.rfind('\n') + 1),
                                  [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
    for (const std::string lineEnd : {"\n", "\r\n", "\r"}) {
      std::string text;
      for (const char letter : before + fault.text.substr(before.size() + 2)) {
        text += letter == '\n' ? lineEnd : std::string(1, letter);
      }
      const Error error = errorIn(prelude.followedBy(Shader::fromText(text, "mine.wgsl")));
      EXPECT_EQ(error.code(), ShaderInvalid);
      EXPECT_THAT(error.what(),
                  testing::StartsWith(fmt::format("mine.wgsl:{}:{}: ", line, column)));
      EXPECT_THAT(error.what(), HasSubstr(fault.words));
    }
  }
}

TEST(CompilerErrors, TextThatWouldAbortTheCompilerIsRefused) {
  EXPECT_TRUE(
      fails(ShaderInvalid, [] { Shader::fromText("fn f() {\n  let \xFF = ;"); }, {":2:", "UTF-8"}));
  std::string sum = "fn f(a: f32) -> f32 {\n  return a";
  for (int term = 0; term < 100000; ++term) sum += " + a";
  EXPECT_THAT(errorIn(Shader::fromText(sum + ";\n}")).what(), HasSubstr("shader.wgsl:2:"));
}

}  // namespace
}  // namespace weft::test
