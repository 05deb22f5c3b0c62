#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <glm/ext/quaternion_geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>
#include <weft/core/text.hpp>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/calibration.hpp>

#include "batch/job.hpp"

namespace weft::app {
namespace {

using Json = nlohmann::json;
using Reader = std::function<void(const Json&)>;
using Members = std::vector<std::pair<std::string_view, Reader>>;

/// A value as the command line would give it, so that one set of parsers and limits serves both.
std::string textOf(const Json& value, char separator = ',') {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_array()) return value.dump();
  std::string text;
  for (const Json& item : value) text += textOf(item, separator) + separator;
  return text.substr(0, text.size() - 1);
}

std::string stringOf(const Json& value) {
  expect(value.is_string(), "text in quotes", value.dump());
  return value.get<std::string>();
}

std::vector<double> numbersOf(const Json& value, std::size_t count) {
  std::vector<double> numbers = numbersIn(textOf(value));
  expect(numbers.size() == count, fmt::format("{} numbers", count), textOf(value));
  return numbers;
}

dvec3 vectorOf(const Json& value) {
  const std::vector<double> numbers = numbersOf(value, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

double realOf(const Json& value) {
  return parseReal(textOf(value));
}

dvec3 scaleOf(const Json& value) {
  return value.is_number() ? dvec3(realOf(value)) : vectorOf(value);
}

double amountOf(const Json& value) {
  expect(realOf(value) >= 0, "at least 0", textOf(value));
  return realOf(value);
}

double fractionOf(const Json& value) {
  expect(realOf(value) >= 0 && realOf(value) <= 1, "a number from 0 to 1", textOf(value));
  return realOf(value);
}

/// From RGB or RGBA.
vec3 colorOf(const Json& value) {
  const std::vector<double> parts = numbersOf(value, value.size() == 4 ? 4 : 3);
  expect(std::ranges::min(parts) >= 0, "a linear colour with no part below 0", textOf(value));
  return {parts[0], parts[1], parts[2]};
}

/// A flat list is refused, since glTF's are by columns and NumPy's by rows.
dmat4 matrixOf(const Json& value) {
  const bool nested = value.is_array() && (value.size() == 3 || value.size() == 4);
  expect(nested, "3 or 4 rows of 4 numbers", textOf(value));
  dmat4 rows(1);
  for (int index = 0; const Json& row : value) {
    const std::vector<double> numbers = numbersOf(row, 4);
    rows[index++] = {numbers[0], numbers[1], numbers[2], numbers[3]};
  }
  expect(glm::distance(rows[3], dvec4(0, 0, 0, 1)) < 1e-6, "a last row of 0,0,0,1",
         textOf(value.back()));
  rows[3] = {0, 0, 0, 1};
  return glm::transpose(rows);
}

double distanceFromIdentity(const dmat4& matrix) {
  const dmat4 error = matrix - dmat4(1);
  return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) +
         glm::length(error[3]);
}

dmat4 rigidMatrixOf(const Json& value) {
  const dmat4 matrix = matrixOf(value);
  const dmat3 axes(matrix);
  expect(
      distanceFromIdentity(dmat4(glm::transpose(axes) * axes)) < 0.01 && glm::determinant(axes) > 0,
      "a rotation and a translation", textOf(value));
  return matrix;
}

/// FX, FY, CX and CY, or the matrix that holds them.
dvec4 intrinsicsOf(const Json& value) {
  if (value.size() != 3) return parseIntrinsics(textOf(value));
  const std::vector<double> k = numbersOf(value, 9);
  expect(k[1] == 0 && k[3] == 0 && k[6] == 0 && k[7] == 0 && k[8] == 1,
         "the rows FX,0,CX and 0,FY,CY and 0,0,1", textOf(value));
  return parseIntrinsics(fmt::format("{},{},{},{}", k[0], k[4], k[2], k[5]));
}

glm::dquat rotationOf(const Json& value) {
  const std::vector<double> parts = numbersOf(value, 4);
  const glm::dquat rotation(parts[3], parts[0], parts[1], parts[2]);
  expect(glm::length(rotation) > 0, "a quaternion as X,Y,Z,W", textOf(value));
  return glm::normalize(rotation);
}

std::vector<float> weightsOf(const Json& value) {
  const std::vector<double> numbers = numbersOf(value, value.size());
  return {numbers.begin(), numbers.end()};
}

bool flagOf(const Json& value) {
  expect(value.is_boolean(), "true or false", value.dump());
  return value.get<bool>();
}

LightType lightTypeOf(const Json& value) {
  constexpr std::array<std::string_view, 3> names{"directional", "point", "spot"};
  const auto* const found = std::ranges::find(names, textOf(value));
  expect(found != names.end(), "one of " + listOf(names), textOf(value));
  return static_cast<LightType>(found - names.begin());
}

dvec2 coneOf(const Json& value) {
  const std::vector<double> degrees = numbersOf(value, 2);
  return glm::radians(dvec2(degrees[0], degrees[1]));
}

template <class Value, class Convert>
Reader into(Value& target, Convert convert) {
  return [&target, convert](const Json& value) { target = convert(value); };
}

/// For one of the command line's parsers.
template <class Parse>
auto asOption(Parse parse, char separator = ',') {
  return [parse, separator](const Json& value) { return parse(textOf(value, separator)); };
}

std::string nameOrIndexOf(const Json& value) {
  return textOf(value);
}

void forEachMember(const Json& object,
                   const std::function<void(const std::string&, const Json&)>& read) {
  if (!object.is_object())
    throw UsageError(fmt::format("expected an object, not {}", object.dump()));
  for (const auto& [key, value] : object.items()) {
    try {
      read(key, value);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", key, error.what()));
    }
  }
}

void readMembers(const Json& object, const Members& members) {
  forEachMember(object, [&](const std::string& key, const Json& value) {
    std::vector<std::string_view> known;
    for (const auto& [name, read] : members) {
      if (name == key) {
        read(value);
        return;
      }
      known.push_back(name);
    }
    throw UsageError(fmt::format("unknown key; did you mean '{}'?", nearestWord(key, known)));
  });
}

/// Whether the object has any of the keys. It may not have two.
bool hasOneOf(const Json& object, std::initializer_list<std::string_view> keys) {
  const auto count = std::ranges::count_if(keys, [&](auto key) { return object.contains(key); });
  if (count > 1) throw UsageError("give only one of " + listOf({keys.begin(), keys.end()}));
  return count == 1;
}

dmat4 rolledTowards(const dvec3& up, const CameraOptions& camera) {
  if (!camera.eye || !camera.target) throw UsageError("up needs eye and target");
  const dmat4 axes(dvec4(0), dvec4(up, 0), dvec4(*camera.eye - *camera.target, 0),
                   dvec4(*camera.eye, 1));
  dmat4 transform(Camera{.transform = axes}.orientation());
  transform[3] = axes[3];
  return transform;
}

/// It takes what `--camera-json` writes, too. The line's placement replaces the command line's, and
/// so does its lens.
void readCamera(const Json& value, CameraOptions& camera, std::optional<Size>& size) {
  CameraOptions given{.target = camera.target};
  std::optional<dvec3> up;
  std::optional<dmat4> fromWorld;
  std::string projection = "perspective";
  const auto farOf = [](const Json& far) { return far.is_null() ? Lens().zFar : realOf(far); };
  readMembers(value, {{"name", into(given.name, nameOrIndexOf)},
                      {"eye", into(given.eye, vectorOf)},
                      {"target", into(given.target, vectorOf)},
                      {"up", into(up, vectorOf)},
                      {"world_to_camera", into(fromWorld, rigidMatrixOf)},
                      {"camera_to_world", into(given.transform, rigidMatrixOf)},
                      {"fov", into(given.yFov, asOption(parseFieldOfView))},
                      {"intrinsics", into(given.intrinsics, intrinsicsOf)},
                      {"ortho_height", into(given.orthographicHeight, amountOf)},
                      {"projection", into(projection, stringOf)},
                      {"size", into(size, asOption(parseSize, 'x'))},
                      {"near", into(camera.zNear, realOf)},
                      {"far", into(camera.zFar, farOf)}});
  if (fromWorld && given.transform && distanceFromIdentity(*fromWorld * *given.transform) > 0.01)
    throw UsageError("world_to_camera and camera_to_world disagree; give one");
  if (fromWorld && !given.transform) given.transform = glm::inverse(*fromWorld);
  if (given.transform) given.transform = flipCameraAxes(*given.transform);
  if (up) given.transform = rolledTowards(*up, given);
  if (projection != "perspective") {
    expect(projection == "orthographic" && given.intrinsics && size,
           "perspective, or orthographic with intrinsics and size", projection);
    given.orthographicHeight = size->height / given.intrinsics->y;
  }
  camera.target = given.target;
  if (hasOneOf(value, {"name", "eye", fromWorld ? "world_to_camera" : "camera_to_world"})) {
    std::tie(camera.name, camera.eye, camera.transform) =
        std::tie(given.name, given.eye, given.transform);
  }
  if (hasOneOf(value, {"fov", "intrinsics", "ortho_height"})) {
    std::tie(camera.yFov, camera.intrinsics, camera.orthographicHeight) =
        std::tie(given.yFov, given.intrinsics, given.orthographicHeight);
  }
}

Members membersOf(NodeChange& node) {
  return {{"matrix", into(node.matrix, matrixOf)},
          {"translation", into(node.translation, vectorOf)},
          {"rotation", into(node.rotation, rotationOf)},
          {"scale", into(node.scale, scaleOf)},
          {"weights", into(node.weights, weightsOf)},
          {"visible", into(node.visible, flagOf)}};
}

Members membersOf(MaterialChange& material) {
  const auto baseColor = [&](const Json& value) {
    material.baseColor = colorOf(value);
    if (value.size() == 4) material.alpha = fractionOf(value.back());
  };
  return {{"base_color", baseColor},
          {"metallic", into(material.metallic, fractionOf)},
          {"roughness", into(material.roughness, fractionOf)},
          {"emissive", into(material.emissive, colorOf)}};
}

Members membersOf(LightChange& light) {
  return {{"type", into(light.type, lightTypeOf)},
          {"color", into(light.color, colorOf)},
          {"intensity", into(light.intensity, amountOf)},
          {"range", into(light.range, amountOf)},
          {"cone", into(light.cone, coneOf)},
          {"position", into(light.position, vectorOf)},
          {"direction", into(light.direction, vectorOf)}};
}

/// Reads an object of changes by the names of what they change.
template <class Change>
Reader intoChanges(std::vector<Change>& changes) {
  return [&changes](const Json& object) {
    forEachMember(object, [&](const std::string& name, const Json& value) {
      readMembers(value, membersOf(changes.emplace_back(Change{.name = name})));
    });
  };
}

Members membersOf(Pose& pose, std::optional<Size>& size) {
  const auto camera = [&](const Json& value) {
    readCamera(value.is_object() ? value : Json{{"name", value}}, pose.camera, size);
  };
  return {{"camera", camera},
          {"time", [&](const Json& value) { pose.time = pose.clock = realOf(value); }},
          {"animation", into(pose.animation, nameOrIndexOf)},
          {"nodes", intoChanges(pose.nodes)}};
}

Members membersOf(Outputs& outputs) {
  Members members{{"color", into(outputs.color, stringOf)},
                  {"camera", into(outputs.camera, stringOf)}};
  for (const std::string_view name : aovNames) {
    members.emplace_back(name, [&outputs, aov = parseAov(name)](const Json& value) {
      std::erase_if(outputs.aovs, [&](const auto& output) { return output.first == aov; });
      if (!stringOf(value).empty()) outputs.aovs.emplace_back(aov, stringOf(value));
    });
  }
  return members;
}

/// Keys are dotted, or nested as in a settings file.
void readSettings(const Json& object, const std::string& prefix, Settings& settings) {
  forEachMember(object, [&](const std::string& key, const Json& value) {
    if (value.is_object()) {
      readSettings(value, prefix + key + '.', settings);
    } else {
      settings.set(prefix + key, textOf(value));
    }
  });
}

Json parseLine(std::string_view line) {
  // Reading a value recurses into it.
  constexpr int maxDepth = 16;
  try {
    return Json::parse(line, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > maxDepth) throw UsageError("its values are nested too deeply");
      return true;
    });
  } catch (const Json::exception& error) {
    // It begins with a code, and a line number that is always 1.
    const std::string_view text = error.what();
    const std::size_t column = text.find("column");
    throw UsageError(
        fmt::format("each line must be one JSON object: {}",
                    text.substr(column != std::string_view::npos ? column : text.find("] ") + 2)));
  }
}

}  // namespace

Job parseJob(std::string_view line, Job job) {
  const Json object = parseLine(line);
  const auto samplesIn = [](std::string_view text) {
    return parseCount(text, 1, ImageOptions::maxSamples);
  };
  Members members = membersOf(job.pose, job.size);
  members.insert(
      members.end(),
      {{"output", into(job.outputs.color, stringOf)},
       {"outputs", [&](const Json& value) { readMembers(value, membersOf(job.outputs)); }},
       {"size", into(job.size, asOption(parseSize, 'x'))},
       {"samples", into(job.samples, asOption(samplesIn))},
       {"variant", into(job.variant, stringOf)},
       {"env", into(job.environment, nameOrIndexOf)},
       {"materials", intoChanges(job.materials)},
       {"lights", intoChanges(job.lights)},
       {"settings", [&](const Json& value) { readSettings(value, "", job.settings); }},
       // It starts from the whole of the pose, so it is read last.
       {"previous", [](const Json&) {}}});
  readMembers(object, members);
  forEachMember(object, [&](const std::string& key, const Json& value) {
    if (key == "previous") readMembers(value, membersOf(job.previous.emplace(job.pose), job.size));
  });
  return job;
}

}  // namespace weft::app
