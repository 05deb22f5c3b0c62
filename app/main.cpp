// The command line: which commands and options there are, and how failures end the program.
#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdlib>
#include <iostream>
#include <weft/core/text.hpp>
#include <weft/core/version.hpp>
#include <weft/renderer/renderer.hpp>

#include "batch/render_command.hpp"
#include "commands.hpp"
#include "effect_command.hpp"
#include "values.hpp"
#include "viewer/view_command.hpp"

namespace weft::app {
namespace {

constexpr int exitFailed = 1;
constexpr int exitWrongUsage = 2;
constexpr std::uint32_t maxFrames = 1'000'000;

/// Adds a command whose options are parsed into a new `Options`, which `run` then gets.
template <class Options>
std::pair<CLI::App&, Options&> addCommand(CLI::App& program, const char* name, const char* purpose,
                                          std::string (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App& command = *program.add_subcommand(name, purpose)->footer("");
  command.callback([options, run] { std::cout << run(*options); });
  command.add_flag("--json", options->json, "Print the result as one JSON object");
  return {command, *options};
}

/// Adds an option that calls `take` each time it is given, in command-line order.
CLI::Option* addOption(CLI::App& command, const std::string& name, const char* syntax,
                       const std::string& meaning, std::function<void(const std::string&)> take) {
  const auto takeOrBlame = [name, take = std::move(take)](const std::string& text) {
    try {
      if (text.empty()) throw UsageError("the value is empty");
      take(text);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", name.substr(name.find(',') + 1), error.what()));
    }
  };
  return command.add_option_function<std::string>(name, takeOrBlame, meaning)
      ->type_name(syntax)
      ->trigger_on_parse();
}

auto into(std::string& value) {
  return [&value](const std::string& text) { value = text; };
}

template <class Value, class Parse>
auto into(Value& value, Parse parse) {
  return [&value, parse](const std::string& text) { value = parse(text); };
}

auto countWithin(std::uint32_t min, std::uint32_t max) {
  return [min, max](std::string_view text) { return parseCount(text, min, max); };
}

void addDeviceOptions(CLI::App& command, DeviceOptions& device) {
  addOption(command, "--adapter", "NAME|INDEX", "The device, from `weft adapters`",
            into(device.adapter));
  command.add_flag("--require-gpu", device.requireGpu, "Fail rather than render in software");
  command.add_flag("--baseline", device.baseline, "Keep to WebGPU's default features and limits");
}

void addSettingsOptions(CLI::App& command, std::vector<SettingsEdit>& edits) {
  addOption(command, "--set", "KEY=VALUE", "A setting, from `weft settings`; later ones win",
            [&edits](const std::string& text) {
              edits.push_back({.assignment = splitAssignment(text, "KEY=VALUE", true)});
            });
  addOption(command, "--config", "FILE.json", "Settings from a file, in turn with --set",
            [&edits](const std::string& path) { edits.push_back({.file = path}); });
}

void addCameraOptions(CLI::App& command, CameraOptions& camera) {
  addOption(command, "--camera", "NAME|INDEX", "A camera in the file (default: its first)",
            into(camera.name));
  addOption(command, "--eye", "X,Y,Z", "Where the camera is; +Y is up",
            into(camera.eye, parsePoint))
      ->excludes("--camera");
  addOption(command, "--target", "X,Y,Z", "What it looks at (default: the scene's centre)",
            into(camera.target, parsePoint));
  addOption(command, "--fov", "DEG", "Vertical field of view", into(camera.yFov, parseFieldOfView));
  addOption(command, "--intrinsics", "FX,FY,CX,CY", "A pinhole in pixels, as in OpenCV",
            into(camera.intrinsics, parseIntrinsics))
      ->excludes("--fov");
}

void addEffectArguments(CLI::App& command, EffectArguments& arguments) {
  addOption(command, "--uniform", "NAME=V,V,...", "An effect's uniform, by its WGSL name",
            [&arguments](const std::string& text) { arguments.addUniform(text); });
  addOption(command, "--texture", "NAME=FILE", "An image for an effect's texture",
            [&arguments](const std::string& text) { arguments.addTexture(text); });
}

void addEffectOptions(CLI::App& command, SceneOptions& options) {
  addOption(command, "--effect", "FILE.wgsl", "An effect on the scene's linear colour",
            [&options](const std::string& path) { options.effects.push_back({path}); });
  addOption(command, "--display-effect", "FILE.wgsl", "An effect on the finished picture",
            [&options](const std::string& path) {
              options.effects.push_back({path, EffectStage::Display});
            });
  addEffectArguments(command, options.effectArguments);
}

void addEditOptions(CLI::App& command, SceneEdits& edits) {
  const auto asText = [](const std::string& text) { return text; };
  addOption(command, "--time", "S", "The time to pose the scene at (default: the rest pose)",
            into(edits.time, parseReal));
  addOption(command, "--animation", "NAME|INDEX",
            "The clip to pose it with (default: all that do not clash)",
            into(edits.animation, asText));
  addOption(command, "--variant", "NAME", "One of the file's material variants",
            into(edits.variant, asText));
  addOption(command, "--material", "NAME=FILE.wgsl",
            "Give a material your own surface or displacement", [&edits](const std::string& text) {
              edits.materials.push_back(splitAssignment(text, "NAME=FILE.wgsl"));
            });
}

/// All but the scene's file.
void addStageOptions(CLI::App& command, SceneOptions& options) {
  addOption(command, "--size", "WxH", "Pixels (default: 1280x720, or the camera's shape)",
            into(options.size, parseSize));
  addCameraOptions(command, options.camera);
  addEditOptions(command, options.edits);
  addOption(command, "--env", "FILE|studio|sky|none|R,G,B",
            "Light from all around (default: studio, or none if the file has lights)",
            into(options.environment));
  addSettingsOptions(command, options.settings);
  addEffectOptions(command, options);
  addOption(command, "--asset-root", "DIR", "The folder that the scene may read (default: its own)",
            into(options.assetRoot));
  addDeviceOptions(command, options.device);
}

void addSceneOptions(CLI::App& command, SceneOptions& options) {
  command.add_option("SCENE", options.scene, "A .gltf or .glb file")->type_name("")->required();
  addStageOptions(command, options);
}

void addBatchOptions(CLI::App& command, BatchOptions& batch) {
  addOption(command, "--frames", "A-B", "A sequence: a video, or images numbered at the ####",
            into(batch.frames, parseFrameRange));
  addOption(command, "--fps", "F", fmt::format("Frames a second (default: {})", batch.fps),
            into(batch.fps, parseFrameRate));
  addOption(command, "--shard", "I/N", "Only every Nth output, starting at I (from 0)",
            into(batch.shard, parseShard));
  command.add_flag("--skip-existing", batch.skipExisting, "Skip what an earlier run finished");
  command.add_flag("--events", batch.events, "Print a line of JSON as each image ends")
      ->excludes("--json");
}

void addRenderOutputs(CLI::App& command, RenderOptions& options) {
  Outputs& outputs = options.outputs;
  addOption(command, "-o,--output", "FILE",
            "A .png, .jpg, .webp, .exr, .mp4 or .webm file; {name} is the scene's",
            into(outputs.color));
  addOption(command, "--aov", "NAME=FILE", fmt::format("Data beside it: {}", listOf(aovNames)),
            [&outputs](const std::string& text) {
              const auto [name, path] = splitAssignment(text, "NAME=FILE");
              outputs.aovs.emplace_back(parseAov(name), path);
            });
  addOption(command, "--camera-json", "FILE", "Each image's camera matrices, as in OpenCV",
            into(outputs.camera));
  addOption(command, "--ids-json", "FILE", "Each scene's table from IDs to names",
            into(options.idTable));
}

void addRender(CLI::App& program) {
  auto [command, options] =
      addCommand(program, "render", "Render scenes to images or video", runRender);
  command.add_option("SCENE", options.scenes, ".gltf or .glb files")->type_name("")->required();
  addRenderOutputs(command, options);
  addOption(command, "--samples", "N",
            fmt::format("Jittered samples to average (default: {})", options.samples),
            into(options.samples, countWithin(1, ImageOptions::maxSamples)));
  addBatchOptions(command, options.batch);
  command.add_flag("--turntable", options.turntable, "A sequence that circles the scene");
  addOption(command, "--turn-frames", "N",
            fmt::format("Frames in a whole turn (default: {})", RenderOptions::defaultTurnFrames),
            into(options.turnFrames, countWithin(1, maxFrames)))
      ->needs("--turntable");
  addOption(command, "--jobs", "FILE|-", "JSON Lines, an image to a line", into(options.jobs))
      ->excludes("--frames", "--turntable");
  addStageOptions(command, options);
  command.footer(R"(Examples:
  weft render car.glb -o car.webp --size 800x800 --set background=transparent
  weft render car.glb -o car.exr --env sunset.hdr --eye 3,1,4 --target 0,0.5,0 --fov 30
  weft render car.glb -o car.png --aov depth=depth.exr --camera-json camera.json
  weft render car.glb -o car.mp4 --turntable
  weft render models/*.glb -o 'thumbnails/{name}.jpg' --size 256x256 --skip-existing
  weft render car.glb --jobs poses.jsonl -o 'out/####.png' --aov 'id=out/####-id.png')");
}

void addView(CLI::App& program) {
  const auto options = std::make_shared<SceneOptions>();
  CLI::App& command = *program.add_subcommand("view", "Explore a scene and its frame in a window");
  command.callback([options] { viewer::runViewer(*options); });
  addSceneOptions(command, *options);
  command.get_option("SCENE")->required(false);
  command.footer(R"(Examples:
  weft view car.glb
  weft view car.glb --env sunset.hdr --config look.json --effect ink.wgsl)");
}

void addEffect(CLI::App& program) {
  auto [command, options] =
      addCommand(program, "effect", "Show or render a fullscreen WGSL effect", runEffect);
  command.add_option("FILE", options.file, "A .wgsl file that defines effectFragment")
      ->type_name("")
      ->required();
  addOption(command, "-o,--output", "FILE",
            "An image or video (default: a window that reloads on save)", into(options.output));
  addOption(command, "--size", "WxH", "Pixels (default: 1280x720)", into(options.size, parseSize));
  addOption(command, "--time", "S", "The time of a still, or of frame 0",
            into(options.time, parseReal));
  addBatchOptions(command, options.batch);
  addEffectArguments(command, options.arguments);
  addOption(command, "--scissor", "X,Y,W,H",
            "Draw only this part, in fractions from the bottom left",
            into(options.scissor, parseScissor));
  addDeviceOptions(command, options.device);
  command.footer(R"(Examples:
  weft effect aurora.wgsl
  weft effect blur.wgsl -o soft.png --texture photo=cat.jpg --uniform radius=4
  weft effect aurora.wgsl -o frame-####.png --frames 0-119)");
}

void addBench(CLI::App& program) {
  auto [command, options] = addCommand(program, "bench", "Time real-time frames", runBench);
  addOption(command, "--frames", "N", fmt::format("Frames to time (default: {})", options.frames),
            into(options.frames, countWithin(1, maxFrames)));
  addOption(command, "--warmup", "N",
            fmt::format("Frames between the first and those (default: {})", options.warmUp),
            into(options.warmUp, countWithin(0, maxFrames)));
  addOption(command, "--sway", "M", "Move the camera along x by M * sin(time)",
            into(options.sway, parseReal));
  command.add_flag("--marginal", options.marginal, "Also time the frame without each effect");
  addOption(command, "-o,--output", "FILE", "Keep the last timed frame", into(options.output));
  addSceneOptions(command, options);
  command.footer(R"(Example:
  weft bench city.glb --size 1920x1080 --frames 200 --sway 2 --marginal)");
}

void addGraph(CLI::App& program) {
  auto [command, options] =
      addCommand(program, "graph", "Show a frame's modules, passes and memory", runGraph);
  command.add_option("--format", options.format, "How to print it (default: text)")
      ->check(CLI::IsMember({"text", "json", "dot"}))
      ->excludes("--json");
  addSceneOptions(command, options);
  command.footer(R"(Example:
  weft graph car.glb --format dot | dot -Tsvg -o frame.svg)");
}

void addListings(CLI::App& program) {
  addCommand(program, "adapters", "List the GPUs and their features", runAdapters);
  auto [command, options] =
      addCommand(program, "settings", "List the settings and their defaults", runSettings);
  command.add_flag("--markdown", options.markdown, "Print a Markdown page")->excludes("--json");
}

void run(int argc, char** argv) {
  CLI::App program("Weft renders glTF scenes on WebGPU.", "weft");
  program.set_version_flag("--version", fmt::format("weft {}", version()));
  program.require_subcommand(0, 1);
  program.get_formatter()->column_width(32);
  program.footer(R"(Examples:
  weft render car.glb -o car.png
  weft render car.glb -o car.png --size 1920x1080 --env sunset.hdr --set tonemap=agx
  weft bench car.glb --json
  weft render --help)");
  addRender(program);
  addView(program);
  addEffect(program);
  addBench(program);
  addGraph(program);
  addListings(program);
  try {
    program.parse(argc, argv);
    if (program.get_subcommands().empty()) throw CLI::RequiredError("A command");
  } catch (const CLI::Success& request) {
    program.exit(request);
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> given = program.get_subcommands();
    throw UsageError(fmt::format("{}; see `weft {}--help`", error.what(),
                                 given.empty() ? "" : given.front()->get_name() + ' '));
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
}

int fail(int status, const std::exception& error) {
  std::cerr << errorLine(error);
  return status;
}

}  // namespace
}  // namespace weft::app

int main(int argc, char** argv) {
  using namespace weft::app;
  // With no desktop session, Mesa's layer for choosing a GPU has nothing to do but complain.
  if (std::getenv("XDG_RUNTIME_DIR") == nullptr) setenv("NODEVICE_SELECT", "1", 0);
  try {
    run(argc, argv);
    return 0;
  } catch (const UsageError& error) {
    return fail(exitWrongUsage, error);
  } catch (const std::exception& error) {
    return fail(exitFailed, error);
  }
}
