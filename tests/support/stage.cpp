#include "support/stage.hpp"

#include <array>
#include <set>

namespace graft::test {
namespace {

/// Whether the running test is about loading code. Other tests would only repeat the same probes.
bool testsLoading() {
    const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
    const std::set<fs::path> folders{"guard", "os", "reload", "windows"};
    return test == nullptr || folders.contains(fs::path(test->file()).parent_path().filename());
}

}  // namespace

Stage::Stage(host::RuntimeOptions options)
    : runtime_(completed(std::move(options))), world_(&runtime_.createWorld()) {
    fs::create_directories(directory());
    fs::create_directories(temporaries());
}

host::RuntimeOptions Stage::completed(host::RuntimeOptions options) {
    options.log = [this](const host::LogEntry& entry) { record(entry); };
    options.temporaryDirectory = temporaries();
    // On a busy machine, a probe may need more than the default.
    if (options.probeLimit == host::RuntimeOptions().probeLimit) {
        options.probeLimit = !isShortRun || testsLoading() ? 60 : 0;
    }
    return options;
}

Trace Stage::trace(std::string_view part) {
    Trace lines = trace();
    std::erase_if(lines,
                  [&](const std::string& line) { return line.find(part) == std::string::npos; });
    return lines;
}

void Stage::record(const host::LogEntry& entry) {
    const std::string line(entry.text);
    // Backtraces vary with the compiler, so they stay out of the trace.
    if (entry.source == "graft" || line.starts_with("  ")) {
        hostLog_ += line + "\n";
        return;
    }
    trace_.push_back(line);
    if (const auto action = actions_.extract(line)) {
        action.mapped()();
    }
}

void Stage::during(const std::string& line, std::function<void()> action) {
    actions_[line] = std::move(action);
}

void Stage::TearDown() {
    for (const auto& [line, action] : std::exchange(actions_, {})) {
        ADD_FAILURE() << "no plugin logged \"" << line << "\"";
    }
}

void Stage::load(std::initializer_list<std::string_view> fixtures) {
    for (const std::string_view name : fixtures) {
        install(name, directory());
    }
    must(runtime_.loadDirectories({directory()}));
    trace();
    hostLog();
}

host::Report Stage::rebuild(std::initializer_list<std::string_view> fixtures) {
    for (const std::string_view name : fixtures) {
        install(name, directory());
    }
    return runtime_.reload();
}

GraftActor Stage::spawn(std::string_view archetype, std::string_view name) {
    return must(world_->spawn({archetype, name}));
}

void Stage::step(int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        must(world_->step(0.25));
    }
}

void Stage::scene(std::string_view actors) {
    must(world_->loadSceneText("{\"actors\": [" + std::string(actors) + "]}", "scene",
                               {.strict = true}));
}

void Stage::set(GraftActor actor, std::string_view component, std::string_view path,
                std::string_view json) {
    must(world_->set(actor, component, path, must(host::parseJson(json))));
}

GraftActor Stage::named(std::string_view name) const {
    return must(world_->find(name));
}

std::string Stage::get(GraftActor actor, std::string_view component, std::string_view path) const {
    const host::Result<host::Value> value = world_->get(actor, component, path);
    return value ? host::toJson(*value) : outcome(value);
}

Trace Stage::plugins() const {
    constexpr std::array states{" unloaded", " loaded", " suspended"};
    Trace lines;
    for (const host::PluginStatus& plugin : runtime_.plugins()) {
        lines.push_back(plugin.name + " " + std::to_string(plugin.generation) +
                        states.at(static_cast<std::size_t>(plugin.state)));
    }
    return lines;
}

GraftActor TracerStage::given(std::string_view archetype, std::string_view name) {
    const GraftActor actor = spawn(archetype, name);
    trace();
    return actor;
}

host::Status TracerStage::ping(GraftActor actor, int number) {
    return world().send(actor, "t.Ping", host::Value::Object{{"number", number}});
}

}  // namespace graft::test
