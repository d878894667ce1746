#include "api/flow_requests.hpp"

#include "api/call_checks.hpp"
#include "base/scope_exit.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/system_path.hpp>

#include <algorithm>
#include <array>

namespace graft::host {
namespace {

using Request = FlowQueue::Request;

FlowQueue& queueOf(const WorldImpl& impl) {
    return impl.world().get<FlowQueue>();
}

Status changeScenes(const WorldImpl& impl, const Request& request) {
    auto& scenes = impl.world().get<Scenes>();
    const std::u8string normal = pathFromUtf8(request.name).lexically_normal().generic_u8string();
    const std::string name(normal.begin(), normal.end());
    std::vector<Scenes::SceneId> leaving;
    for (const auto& [id, scene] : scenes.all()) {
        if (request.kind != GRAFT_FLOW_LOAD_SCENE &&
            (scene.name == name ||
             (request.kind == GRAFT_FLOW_SWITCH_SCENE && !scene.persistent))) {
            leaving.push_back(id);
        }
    }
    if (request.kind == GRAFT_FLOW_UNLOAD_SCENE) {
        scenes.unload(leaving);
        return leaving.empty() ? failure(GRAFT_ERROR_UNKNOWN_SCENE, "it is not loaded") : Status();
    }
    // A script that loads a scene in each frame must not fill the memory.
    constexpr std::ptrdiff_t mostCopies = 64;
    if (request.kind == GRAFT_FLOW_LOAD_SCENE &&
        std::ranges::count(scenes.all(), name, [](const auto& each) { return each.second.name; }) >=
            mostCopies) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "gameplay loads a scene at most ", mostCopies,
                       " times at once");
    }
    Assets& assets = impl.host().environment->assets;
    const Result<std::string_view> text = assets.read(name, Assets::Form::bytes);
    if (!text) {
        return text.error();
    }
    const Assets::Origin origin = assets.originOf(name);
    return impl.sceneFiles().add({.source = name,
                                  .text = std::make_shared<const std::string>(*text),
                                  .name = name,
                                  .file = origin.file,
                                  .stamp = origin.stamp},
                                 leaving);
}

/// A change of the plugins cannot be a part of an input, so it comes first.
void loadStandardPluginsFor(const WorldImpl& impl, std::string_view scene) {
    const PluginSource& plugins = impl.host().source;
    const Result<std::string_view> text =
        impl.host().environment->assets.read(scene, Assets::Form::bytes);
    const auto unloaded = plugins.unloadedStandard();
    std::set<std::string> names =
        text && !unloaded.empty() ? prefixesIn(*text) : std::set<std::string>();
    std::erase_if(names, [&](const std::string& name) { return !unloaded.contains(name); });
    if (!names.empty()) {
        plugins.loadStandard(names);
    }
}

/// The slots in a folder, or the engine's own.
class SlotAccess {
public:
    explicit SlotAccess(World& world) : world_(&world), host_(&WorldImpl::of(world).host()) {}

    Status find(std::string_view slot) const {
        if (host_->saveDirectory.empty() && host_->saveSlots == nullptr) {
            return failure(GRAFT_ERROR_UNSUPPORTED, "the engine has no place for save slots");
        }
        return (isInFolder() ? stampOf(fileOf(slot)).has_value() : host_->saveSlots->has(slot))
                   ? Status()
                   : failure(GRAFT_ERROR_ABSENT, "nothing has been saved in that slot");
    }

    Status save(std::string_view slot) const {
        const Status found = find(slot);
        if (!found && found.error().code != GRAFT_ERROR_ABSENT) {
            return found.error();
        }
        if (isInFolder()) {
            const Status room = found ? Status() : makeRoom();
            return room ? world_->save(fileOf(slot)) : room;
        }
        if (found && world_->hasFaulted()) {
            return failure(GRAFT_ERROR_FAULT,
                           "a plugin has faulted, so the slot keeps its earlier save");
        }
        const Result<std::string> bytes = world_->saveBytes(SaveFormat::snapshot);
        return bytes ? host_->saveSlots->write(slot, *bytes) : bytes.error();
    }

    Status open(std::string_view slot) const {
        if (Status found = find(slot); !found) {
            return found;
        }
        if (isInFolder()) {
            return firstRefusalOf(world_->open(fileOf(slot)));
        }
        const Result<std::string> bytes = host_->saveSlots->read(slot);
        return bytes ? firstRefusalOf(world_->openBytes(*bytes, concat("the slot ", slot)))
                     : bytes.error();
    }

private:
    /// Without it, a slot could be named like a device of Windows.
    static constexpr std::string_view prefix = "slot-";

    bool isInFolder() const { return !host_->saveDirectory.empty(); }
    std::filesystem::path fileOf(std::string_view slot) const {
        return host_->saveDirectory / concat(prefix, slot, ".sav");
    }

    /// A script must not fill the disk.
    Status makeRoom() const {
        constexpr std::ptrdiff_t mostSlots = 256;
        std::error_code error;
        std::filesystem::create_directories(systemPathOf(host_->saveDirectory), error);
        if (error) {
            return failure(GRAFT_ERROR_IO, "cannot make the folder ", utf8Of(host_->saveDirectory),
                           ": ", error.message());
        }
        const auto isSlot = [](const std::filesystem::path& file) {
            return utf8Of(file.filename()).starts_with(prefix) && file.extension() == ".sav";
        };
        return std::ranges::count_if(entriesOf(host_->saveDirectory), isSlot) < mostSlots
                   ? Status()
                   : failure(GRAFT_ERROR_OVER_LIMIT, "a folder has at most ", mostSlots, " slots");
    }

    World* world_;
    const WorldHost* host_;
};

/// The player's hands are where they are now, and not where they were at the save.
Status openKeepingInput(World& world, const SlotAccess& slots, std::string_view slot) {
    constexpr std::array<std::string_view, 2> inputs{"core.Input", "core.Buttons"};
    const std::array present{world.getResource(inputs[0]), world.getResource(inputs[1])};
    if (Status status = slots.open(slot); !status) {
        return status;
    }
    WorldImpl& impl = WorldImpl::of(world);
    impl.slotScenes().noteOpened(slot, impl.world().get<Scenes>(), impl.host().environment->assets);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (present.at(i)) {
            (void)world.setResource(inputs.at(i), "", *present.at(i));
        }
    }
    return {};
}

/// Does what a replay does not repeat.
Status reachOutside(World& world, const Request& request) {
    WorldImpl& impl = WorldImpl::of(world);
    const SlotAccess slots(world);
    std::vector<Request> waiting = queueOf(impl).requests();
    switch (request.kind) {
        case GRAFT_FLOW_SAVE: {
            // Whoever opens the slot must not quit, or leave the level, as this game is about to.
            queueOf(impl).requests().clear();
            const ScopeExit putBack([&] { queueOf(impl).requests().swap(waiting); });
            Status status = slots.save(request.name);
            if (status) {
                impl.slotScenes().noteSaved(request.name, impl.world().get<Scenes>());
            }
            return status;
        }
        case GRAFT_FLOW_OPEN: {
            Status status = openKeepingInput(world, slots, request.name);
            if (status) {
                std::vector<Request>& now = queueOf(impl).requests();
                now.insert(now.begin(), waiting.begin(), waiting.end());
                impl.flowEvents().hasOpened = true;
            }
            return status;
        }
        case GRAFT_FLOW_FIND_SLOT:
            return slots.find(request.name);
        case GRAFT_FLOW_QUIT:
            impl.flowEvents().wantsToQuit = true;
            return {};
        case GRAFT_FLOW_UNLOAD_SCENE:
            return {};
        default:
            loadStandardPluginsFor(impl, request.name);
            return {};
    }
}

}  // namespace

void carryOutRequests(World& world) {
    const WorldImpl& impl = WorldImpl::of(world);
    // What the hooks of a new scene ask for waits, so that this comes to an end.
    for (std::size_t left = queueOf(impl).requests().size();
         left > 0 && !queueOf(impl).requests().empty(); --left) {
        const Request request = queueOf(impl).requests().front();
        (void)recordRequest(impl, request.kind, request.name, reachOutside(world, request));
    }
}

Status finishRequest(const WorldImpl& impl, GraftFlowKind kind, std::string_view name,
                     const Status& outcome) {
    const Request request{kind, std::string(name)};
    if (queueOf(impl).take(kind, name)) {
        queueOf(impl).addOutcome(
            request, request.isAboutScene()
                         ? whileMemoryLasts(impl, [&] { return changeScenes(impl, request); })
                         : outcome);
    }
    return {};
}

void finishUnrecordedRequests(const WorldImpl& impl) {
    if (queueOf(impl).requests().empty()) {
        return;
    }
    for (const Request& request : std::vector(queueOf(impl).requests())) {
        if (request.madeInFrame) {
            (void)finishRequest(
                impl, request.kind, request.name,
                failure(GRAFT_ERROR_WRONG_PHASE,
                        "this is a replay, and the first run did not ask for that"));
        }
    }
}

}  // namespace graft::host
