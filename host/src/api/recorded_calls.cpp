// The methods of `host::World` that are recorded. Each goes through a row.
#include "api/flow_requests.hpp"
#include "api/host_row.hpp"

namespace graft::host {
namespace {

template <class Argument>
auto toAbi(Argument argument) {
    if constexpr (std::is_same_v<Argument, Value::Handle>) {
        return argument.actor;
    } else if constexpr (std::is_same_v<Argument, TypeName>) {
        return graftId(abiText(argument.name));
    } else if constexpr (std::is_same_v<Argument, std::string_view>) {
        return abiText(argument);
    } else {
        return argument;
    }
}

/// Makes a recorded call of the C tables, through the row of `member`.
template <auto member, class... Args>
Status callTable(const WorldImpl& impl, Args... args) {
    static const CallRow& row = rowWithKey(&rowKey<member>);
    return changing<Recorded::yes>(impl, [&] {
        const HostCall call(impl);
        const auto run = [&] {
            return statusOfCall(call, row.runAs(member)(call, toAbi(args)...), args...);
        };
        return journaled(
            call, row.alias.name.empty() ? InputName{row.name, true} : InputName{row.alias.name},
            run, args...);
    });
}

Result<GraftActor> spawnByName(Call call, Drafts& drafts, const Spawn& spawn) {
    GraftActor actor = 0;
    const Status status = call.errors().status(drafts.spawn(spawn, {}, actor));
    return status ? Result<GraftActor>(actor) : status.error();
}

Status setByName(WritesByName& byName, Value::Handle actor, TypeName component, PathInType path,
                 const Value& value) {
    return byName.toComponent(actor.actor, component.name, path.text, value);
}

Status setResourceByName(WritesByName& byName, TypeName resource, PathInType path,
                         const Value& value) {
    return byName.toResource(resource.name, path.text, value);
}

Status sendByName(Call call, Messages& messages, Value::Handle actor, TypeName message,
                  const Value& fields, std::uint64_t peer) {
    const Result<Payload> made = makePayload(call.storage(), message.name, fields);
    return made ? statusOfCall(
                      call, messages.send(actor.actor, {made->type, made->value.data(), 0, peer}),
                      actor)
                : made.error();
}

Status emitByName(Call call, Messages& messages, TypeName message, const Value& fields,
                  std::uint64_t peer) {
    const Result<Payload> made = makePayload(call.storage(), message.name, fields);
    return made ? call.errors().status(messages.emit({made->type, made->value.data(), 0, peer}))
                : made.error();
}

Status previewByName(Call call, Broadcasts& broadcasts, TypeName message, const Value& settings) {
    const Result<Payload> made = makePayload(call.storage(), message.name, settings);
    return made ? call.errors().status(broadcasts.preview(true, made->type, made->value.data()))
                : made.error();
}

Result<std::vector<Parked>> purgeParked(HostCall call, Parking& parking, std::string_view type,
                                        std::string_view field) {
    const auto purge = [&]() -> Result<std::vector<Parked>> {
        std::vector<Parked> purged = parking.purge(type, field);
        if (purged.empty() && !type.empty()) {
            return failure(GRAFT_ERROR_ABSENT, "nothing is parked of ", type,
                           field.empty() ? "" : ".", field);
        }
        return purged;
    };
    return betweenFrames<Recorded::yes>(*call.impl, "parked data can be purged", purge);
}

Status addSceneInput(HostCall call, const Scenes::Scene& scene) {
    return call.impl->sceneFiles().add(scene);
}

/// A recording's snapshots have no scene texts. So the input also has the `old` text, and the texts
/// of the `others`, which may use this scene's prefabs.
Status changeSceneInput(HostCall call, Scenes& scenes, Scenes::SceneId id, std::string_view old,
                        std::string_view text, const SceneTexts& others) {
    Scenes::Scene* const scene = scenes.findScene(id);
    if (scene == nullptr) {
        return failure(GRAFT_ERROR_UNKNOWN_SCENE, "the scene is not loaded");
    }
    scene->text = scene->text ? scene->text : std::make_shared<const std::string>(old);
    for (const auto& [otherId, otherText] : others) {
        if (Scenes::Scene* other = scenes.findScene(otherId); other != nullptr && !other->text) {
            other->text = std::make_shared<const std::string>(otherText);
        }
    }
    return call.impl->sceneFiles().change(id, std::make_shared<const std::string>(text));
}

Status adoptSceneInput(Scenes& scenes, Scenes::SceneId id, std::string_view text,
                       const std::vector<GraftActor>& actors,
                       const std::vector<SceneChild>& children) {
    Scenes::Scene* const scene = scenes.findScene(id);
    if (scene == nullptr) {
        return failure(GRAFT_ERROR_UNKNOWN_SCENE, "the scene is not loaded");
    }
    scene->text = std::make_shared<const std::string>(text);
    scene->onDisk = nullptr;
    scenes.setActors(id, actors, children);
    return {};
}

Status unloadSceneInput(Call call, Scenes& scenes, std::string_view source) {
    return call.errors().status(scenes.unloadScene(source));
}

Status finishRequestInput(HostCall call, std::uint32_t kind, std::string_view name,
                          std::uint32_t failure, std::string_view message) {
    if (call.impl->world().invoker().inCallback()) {
        return Error{GRAFT_ERROR_WRONG_PHASE, "a request is carried out only between frames"};
    }
    return finishRequest(
        *call.impl, kind, name,
        failure == 0 ? Status()
                     : Error{-static_cast<GraftStatus>(failure & INT32_MAX), std::string(message)});
}

Status setPeerJoined(HostCall call, Peers& peers, std::uint64_t peer, bool joined) {
    return betweenFrames<Recorded::yes>(*call.impl, "a peer can join or leave", [&] {
        return call.errors().status(joined ? peers.add(peer) : peers.remove(peer));
    });
}

Result<World::Copies> cloneTree(Call call, Drafts& drafts, Value::Handle original,
                                const Spawn& spawn) {
    World::Copies copies{{original.actor, 0}};
    GraftActor root = 0;
    const Status status = statusOfCall(
        call, drafts.spawn(spawn, {.original = original.actor, .copies = &copies}, {}, root),
        original);
    copies.front().second = root;
    return status ? Result(std::move(copies)) : status.error();
}

constexpr auto recordedRows = std::to_array<HostRow>({
    {"spawn", Access::gameThread, recordedCall<spawnByName>},
    {"set", Access::gameThread, recordedCall<setByName>},
    {"setResource", Access::gameThread, recordedCall<setResourceByName>},
    {"send", Access::gameThread, recordedCall<sendByName>},
    {"emit", Access::gameThread, recordedCall<emitByName>},
    {"preview", Access::gameThread, recordedCall<previewByName>},
    {"purge", Access::gameThread, recordedCall<purgeParked>},
    {"clone", Access::gameThread, recordedCall<cloneTree>},
    {"peer", Access::gameThread, recordedCall<setPeerJoined>},
    {"request", Access::gameThread, recordedCall<finishRequestInput>},
    {"unloadScene", Access::gameThread, recordedCall<unloadSceneInput>},
    {"loadScene", Access::anywhere, recordedCall<addSceneInput>},
    {"reloadScene", Access::anywhere, recordedCall<changeSceneInput>},
    {"saveScene", Access::anywhere, recordedCall<adoptSceneInput>},
});

/// Makes a call through the row of `function`. Without such a row it does not compile.
template <auto function, class... Args>
auto callHost(const WorldImpl& impl, const Args&... args) {
    constexpr HostRow row = *std::ranges::find(recordedRows, &rowKey<function>,
                                               [](const HostRow& each) { return each.code.key; });
    return runHostRow(row, WithSubsystems<HostCall, function>::run, impl, args...);
}

}  // namespace

std::span<const HostRow> hostRows() {
    return recordedRows;
}

Result<GraftActor> World::spawn(const Spawn& spawn) {
    return callHost<spawnByName>(*impl_, spawn);
}

Result<World::Copies> World::clone(GraftActor original, const Spawn& spawn) {
    return callHost<cloneTree>(*impl_, Value::Handle{original}, spawn);
}

Status World::addPeer(std::uint64_t peer) {
    return callHost<setPeerJoined>(*impl_, peer, true);
}

Status World::removePeer(std::uint64_t peer) {
    return callHost<setPeerJoined>(*impl_, peer, false);
}

Status recordRequest(const WorldImpl& impl, GraftFlowKind kind, std::string_view name,
                     const Status& outcome) {
    return callHost<finishRequestInput>(
        impl, kind, name, outcome ? 0U : static_cast<std::uint32_t>(-outcome.error().code),
        outcome ? std::string_view() : std::string_view(outcome.error().message));
}

Status World::destroy(GraftActor actor) {
    return callTable<&GraftWorldApi::destroy>(*impl_, Value::Handle{actor});
}

Status World::setActive(GraftActor actor, bool active) {
    return callTable<&GraftWorldApi::setActive>(*impl_, Value::Handle{actor}, active);
}

Status World::setEnabled(GraftActor actor, std::string_view component, bool enabled) {
    return callTable<&GraftWorldApi::setEnabled>(*impl_, Value::Handle{actor}, TypeName{component},
                                                 enabled);
}

Status World::setPresented(std::string_view layer, bool presented) {
    return callTable<&GraftLayersApi::setPresented>(*impl_, layer, presented);
}

Status World::set(GraftActor actor, std::string_view component, std::string_view path,
                  const Value& value) {
    return callHost<setByName>(*impl_, Value::Handle{actor}, TypeName{component}, PathInType{path},
                               value);
}

Status World::add(GraftActor actor, std::string_view component) {
    return callTable<&GraftWorldApi::add>(*impl_, Value::Handle{actor}, TypeName{component},
                                          nullptr);
}

Status World::remove(GraftActor actor, std::string_view component) {
    return callTable<&GraftWorldApi::remove>(*impl_, Value::Handle{actor}, TypeName{component});
}

Status World::setResource(std::string_view resource, std::string_view path, const Value& value) {
    return callHost<setResourceByName>(*impl_, TypeName{resource}, PathInType{path}, value);
}

Status World::send(GraftActor actor, std::string_view message, const Value& payload,
                   std::uint64_t peer) {
    return callHost<sendByName>(*impl_, Value::Handle{actor}, TypeName{message}, payload, peer);
}

Status World::emit(std::string_view message, const Value& payload, std::uint64_t peer) {
    return callHost<emitByName>(*impl_, TypeName{message}, payload, peer);
}

Status World::preview(std::string_view message, const Value& settings) {
    return callHost<previewByName>(*impl_, TypeName{message}, settings);
}

Result<std::vector<Parked>> World::purge(std::string_view type, std::string_view field) {
    return callHost<purgeParked>(*impl_, type, field);
}

Status World::unloadScene(std::string_view source) {
    return callHost<unloadSceneInput>(*impl_, source);
}

SceneInputs sceneInputsOf(const WorldImpl& impl) {
    const auto change = [&impl](Scenes::SceneId id, std::string_view text) {
        SceneTexts others;
        for (const auto& [other, scene] : impl.world().get<Scenes>().all()) {
            if (scene.text) {
                others[other] = *scene.text;
            }
        }
        const std::string_view old = others[id];
        others.erase(id);
        return callHost<changeSceneInput>(impl, id, old, text, others);
    };
    return {[&impl](const auto& scene) { return callHost<addSceneInput>(impl, scene); }, change,
            [&impl](const auto&... args) { return callHost<adoptSceneInput>(impl, args...); }};
}

}  // namespace graft::host
