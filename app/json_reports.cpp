#include "json_reports.hpp"

#include <nlohmann/json.hpp>

#include "signals.hpp"

namespace weft::app {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <class T>
Json orNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// An array with `describe(index)` for each item.
template <class Items, class Describe>
Json arrayOf(const Items& items, const Describe& describe) {
  Json array = Json::array();
  for (std::size_t index = 0; index < items.size(); ++index) array.push_back(describe(index));
  return array;
}

/// An object whose numbers stay plain, with their tags by the same names in `tags`.
class TaggedObject {
 public:
  explicit TaggedObject(const Conditions& conditions) {
    const FrameReport& frame = conditions.frame;
    add("adapter", conditions.adapter.name);
    add("software", conditions.adapter.software);
    add("size", {frame.outputSize.width, frame.outputSize.height}, tag::authored);
    add("render_size", {frame.renderSize.width, frame.renderSize.height}, tag::derived);
    add("render_scale", conditions.renderScale(), tag::derived);
    add("enabled_modules", conditions.enabledModules());
    add("statistic", Conditions::statistic);
    add("warmup", conditions.warmUp, tag::authored);
    add("frames", conditions.frames, tag::authored);
  }

  void add(const char* name, Json value, std::string_view tag = {}) {
    fields_[name] = std::move(value);
    if (!tag.empty()) setTag(name, tag);
  }
  void setTag(const std::string& path, std::string_view tag) { tags_[path] = tag; }

  [[nodiscard]] std::string text() const {
    Json object = fields_;
    object["tags"] = tags_;
    return dump(object);
  }

 private:
  Json fields_;
  Json tags_;
};

Json describe(const Trial& trial) {
  return {{"value", trial.value},
          {"frame_ms", trial.frameMs},
          {"gpu_ms", orNull(trial.gpuMs)},
          {"target_bytes", trial.targetBytes}};
}

Json describe(const EffectCost& effect) {
  return {{"setting", effect.key},
          {"frame_ms", effect.frameMs()},
          {"gpu_ms", orNull(effect.gpuMs())},
          {"target_bytes", effect.targetBytes()},
          {"with", describe(effect.with)},
          {"without", describe(effect.without)}};
}

Json describe(const SourceChoice& source) {
  return {{"setting", source.key},
          {"default", source.initial},
          {"winner", source.winner().value},
          {"choices",
           arrayOf(source.trials, [&](std::size_t at) { return describe(source.trials[at]); })}};
}

Json describe(const PassTime& pass) {
  return {{"name", pass.name}, {"module", pass.module}, {"gpu_ms", orNull(pass.gpuMs)}};
}

Json describe(const ModuleStatus& module) {
  return {{"type", module.type},
          {"enabled", module.enabled},
          {"disabled_by", module.disabledBy},
          {"notes", module.notes}};
}

Json describe(const GraphReport::Pass& pass, std::optional<double> milliseconds) {
  Json json = describe(PassTime{pass.name, pass.module, milliseconds});
  json["culled"] = pass.culled;
  json["cull_reason"] = pass.cullReason;
  json["side_effect"] = pass.sideEffect;
  json["subpasses"] = pass.subpasses;
  json["reads"] = json["writes"] = Json::array();
  for (const GraphReport::Access& access : pass.accesses) {
    if (consumes(access)) json["reads"].push_back(access.resource);
    if (access.writes) json["writes"].push_back(access.resource);
  }
  return json;
}

Json describe(const GraphReport::Resource& resource, const Signal& signal) {
  Json json{{"name", resource.name},
            {"format", signal.format},
            {"bytes", resource.bytes},
            {"first", orNull(resource.first)},
            {"last", orNull(resource.last)},
            {"slot", orNull(resource.slot)},
            {"domain", resource.domain},
            {"lifetime", signal.lifetime},
            {"history", resource.lifetime == declared::Lifetime::History},
            {"producers", signal.producers},
            {"consumers", signal.consumers},
            {"disabled_by", signal.disabledBy}};
  if (resource.kind == declared::Kind::Texture) {
    const TextureShape& shape = resource.shape;
    json["size"] = {shape.size.width, shape.size.height};
    json["depth"] = std::max(shape.depth, 1U);
    json["layers"] = shape.layers;
    json["mips"] = shape.mips;
  }
  return json;
}

Json describe(const AdapterInfo& adapter) {
  return {{"name", adapter.name},
          {"type", adapter.type},
          {"software", adapter.software},
          {"backend", adapter.backend},
          {"driver", adapter.driver},
          {"max_texture_size", adapter.maxTextureSize},
          {"max_storage_binding", adapter.maxStorageBinding},
          {"features", adapter.features}};
}

Json describe(const SettingInfo* setting) {
  Json json{
      {"key", setting->key},
      {"type", setting->typeName()},
      {"range", setting->range()},
      {"default", std::visit([](const auto& value) { return Json(value); }, setting->initial)},
      {"meaning", setting->meaning}};
  if (setting->type == SettingType::Choice) json["choices"] = setting->choices;
  if (setting->type == SettingType::Integer) json["default"] = json["default"].get<int>();
  if (setting->type == SettingType::Integer || setting->type == SettingType::Number) {
    json["min"] = setting->min;
    json["max"] = setting->max;
  }
  return json;
}

template <class Item>
Json describeEach(const std::vector<Item>& items) {
  return arrayOf(items, [&](std::size_t index) { return describe(items[index]); });
}

}  // namespace

std::string toJson(const BenchReport& report) {
  const std::string_view gpuTag = tag::ofGpuTime(report.gpuMs.has_value());
  TaggedObject object(report.conditions);
  object.add("sway", report.sway, tag::authored);
  object.add("frame_ms", report.frameMs, tag::measured);
  object.add("cpu_ms", report.cpuMs, tag::measured);
  object.add("gpu_ms", orNull(report.gpuMs), gpuTag);
  object.add("pass_sum_ms", orNull(report.passSumMs), gpuTag);
  object.add("copy_ms", orNull(report.copyMs), gpuTag);
  object.add("first_image_ms", report.firstImageMs, tag::measured);
  object.add("target_bytes", report.conditions.frame.residentBytes(), tag::derived);
  object.add("passes", describeEach(report.passes));
  object.setTag("passes.gpu_ms", gpuTag);
  if (report.marginal) {
    object.add("marginal", describeEach(report.effects));
    object.add("sources", describeEach(report.sources));
    for (const std::string list : {"marginal", "sources"}) {
      object.setTag(list + ".frame_ms", tag::measured);
      object.setTag(list + ".gpu_ms", gpuTag);
      object.setTag(list + ".target_bytes", tag::derived);
    }
  }
  return object.text();
}

std::string toJson(const FrameSummary& summary) {
  const FrameReport& frame = summary.conditions.frame;
  const GraphReport& graph = summary.graph();
  const std::vector<Signal> signals = signalsOf(frame);
  TaggedObject object(summary.conditions);
  object.add("modules", describeEach(frame.modules));
  object.add("passes", arrayOf(graph.passes, [&](std::size_t index) {
               return describe(graph.passes[index], summary.timeOf(index));
             }));
  object.setTag("passes.gpu_ms", tag::ofGpuTime(!summary.passTimes.empty()));
  object.add("resources", arrayOf(signals, [&](std::size_t index) {
               return describe(graph.resources[index], signals[index]);
             }));
  object.setTag("resources.bytes", tag::derived);
  object.add("resident_bytes", frame.residentBytes(), tag::derived);
  object.add("transient_bytes", graph.transientBytes, tag::derived);
  object.add("history_bytes", frame.historyBytes, tag::derived);
  object.add("output_bytes", frame.outputBytes, tag::derived);
  object.add("peak_live_bytes", graph.peakLiveBytes, tag::derived);
  object.add("bandwidth_bytes", graph.bandwidthBytes, tag::derived);
  return object.text();
}

std::string toJson(const std::vector<AdapterInfo>& adapters) {
  return dump({{"adapters", describeEach(adapters)}});
}

std::string toJson(const std::vector<const SettingInfo*>& settings) {
  return dump({{"settings", describeEach(settings)}});
}

std::string validUtf8(const std::string& text) {
  return Json::parse(dump(text)).get<std::string>();
}

}  // namespace weft::app
