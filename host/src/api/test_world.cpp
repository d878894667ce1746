#include "api/world_impl.hpp"
#include "base/text.hpp"
#include "os/files.hpp"

#include <graft/host/json.hpp>
#include <graft/host/paths.hpp>
#include <graft/host/test_world.hpp>

#include <set>
#include <stdexcept>
#include <utility>

namespace graft::host {

class TestWorld::Recorder final : public Profiler {
public:
    RuntimeOptions attachedTo(RuntimeOptions options) {
        options.profiler = this;
        options.log = [this, next = std::move(options.log)](const LogEntry& entry) {
            if (entry.source != "graft") {
                log_.emplace_back(entry.text);
            }
            if (next) {
                next(entry);
            }
        };
        return options;
    }

    void begin(const Zone& zone) override {
        if (zone.actor != 0) {
            hooks_.push_back(
                concat(zone.actorName.empty() ? formatHandle(zone.actor) : zone.actorName, " ",
                       zone.type.empty() ? zone.plugin : zone.type, " ", zone.name));
        }
    }
    void end() override {}
    bool perActor() const override { return true; }

    Lines takeHooks() { return std::exchange(hooks_, {}); }
    Lines takeLog() { return std::exchange(log_, {}); }

    /// Gives each fault once, so that a test can go on after one that it expects.
    std::string takeFaults(const std::vector<PluginStatus>& plugins) {
        std::string faults;
        for (const PluginStatus& plugin : plugins) {
            if (!plugin.fault) {
                suspended_.erase(plugin.name);
            } else if (suspended_.insert(plugin.name).second) {
                faults += (faults.empty() ? "" : "\n") + withBacktrace(*plugin.fault);
            }
        }
        return faults;
    }

private:
    static std::string withBacktrace(const Fault& fault) {
        std::string text = summarise(fault);
        for (const Fault::Frame& frame : fault.backtrace) {
            text += "\n  " + summarise(frame);
        }
        return text;
    }

    Lines hooks_;
    Lines log_;
    std::set<std::string> suspended_;
};

template <class Outcome>
void TestWorld::require(const Outcome& outcome) const {
    if (const std::string faults = recorder_->takeFaults(runtime_.plugins()); !faults.empty()) {
        throw std::runtime_error(faults);
    }
    if (outcome) {
        return;
    }
    if constexpr (std::is_same_v<Outcome, Report>) {
        throw std::runtime_error(outcome.refusals.at(0).message);
    } else {
        throw std::runtime_error(outcome.error().message);
    }
}

TestWorld::TestWorld(TestOptions options)
    : recorder_(std::make_unique<Recorder>()),
      runtime_(recorder_->attachedTo(std::move(options.runtime))),
      onLastFault_(std::move(options.onLastFault)) {
    for (const std::filesystem::path& file : options.plugins) {
        const Report report = runtime_.load(utf8Of(absolutePathOf(file)));
        require(report);
        // The plugins before the last are the standard plugins that it needs.
        if (!report.plugins.empty()) {
            plugins_.push_back(report.plugins.back().name);
        }
    }
    world_ = &runtime_.createWorld(options.world);
    require(Status());
}

TestWorld::~TestWorld() {
    (void)runtime_.endWorld(*world_);
    if (const std::string faults = recorder_->takeFaults(runtime_.plugins());
        !faults.empty() && onLastFault_) {
        onLastFault_(faults);
    }
}

GraftActor TestWorld::find(std::string_view actor) const {
    const Result<GraftActor> found = world_->find(actor);
    require(found);
    return *found;
}

Value TestWorld::parsed(std::string_view json) const {
    const Result<Value> value = parseJson(json);
    require(value);
    return *value;
}

std::string TestWorld::spawn(std::string_view archetype, std::string_view name) {
    const Result<GraftActor> actor = world_->spawn({archetype, name});
    require(actor);
    return formatHandle(*actor);
}

void TestWorld::loadScene(std::string_view json) {
    require(world_->loadSceneText(json, "the scene", {.strict = true}));
}

void TestWorld::destroy(std::string_view actor) {
    require(world_->destroy(find(actor)));
}

void TestWorld::setActive(std::string_view actor, bool active) {
    require(world_->setActive(find(actor), active));
}

void TestWorld::send(std::string_view actor, std::string_view message, std::string_view json) {
    require(world_->send(find(actor), message, parsed(json)));
}

void TestWorld::set(std::string_view actor, std::string_view component, std::string_view path,
                    std::string_view json) {
    require(world_->set(find(actor), component, path, parsed(json)));
}

std::string TestWorld::get(std::string_view actor, std::string_view component,
                           std::string_view path) const {
    const Result<Value> value = world_->get(find(actor), component, path);
    require(value);
    return toJson(*value);
}

void TestWorld::step(unsigned frames, double dt) {
    for (unsigned frame = 0; frame < frames; ++frame) {
        // `require` reports the faults between frames, so `step` must not report them again.
        WorldImpl& impl = WorldImpl::of(*world_);
        impl.faultsReported() = impl.host().environment->faults.count();
        require(world_->step(dt));
    }
}

void TestWorld::reload() {
    require(runtime_.reload(plugins_));
}

TestWorld::Lines TestWorld::hooks() {
    return recorder_->takeHooks();
}

TestWorld::Lines TestWorld::log() {
    return recorder_->takeLog();
}

World& TestWorld::world() {
    return *world_;
}

Runtime& TestWorld::runtime() {
    return runtime_;
}

}  // namespace graft::host
