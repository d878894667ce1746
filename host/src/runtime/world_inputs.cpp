#include "runtime/world_inputs.hpp"

#include "bridge/inputs.hpp"
#include "persist/bytes.hpp"
#include "persist/spelling.hpp"
#include "runtime/scene_files.hpp"
#include "runtime/world_home.hpp"
#include "schema/field_path.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {
namespace {

/// The arguments of a recorded call. A malformed one reads as empty, which the call refuses.
class Recorded {
public:
    Recorded(World& on, Node input) : world(on), input_(input) {}

    Dispatcher& dispatcher() const { return WorldHome::of(world).world(); }
    Node node(std::size_t index) const {
        const std::span<const Value> all = input_.elements();
        return {input_.reading(), index < all.size() ? &all[index] : nullptr, input_.value()};
    }
    Value whole() const { return *input_.value(); }
    GraftActor actor() const { return readHandle(node(1)); }
    std::string_view text(std::size_t index) const { return node(index).text(); }
    Value value(std::size_t index) const { return node(index) ? *node(index).value() : Value(); }
    SceneText sceneText(std::size_t index) const {
        return std::make_shared<const std::string>(text(index));
    }

    /// These follow renames.
    std::string_view type(std::size_t index) const {
        const Catalog& catalog = dispatcher().storage().catalog();
        const std::optional<TypeIndex> found = catalog.findRenamedType(text(index));
        return found ? catalog.type(*found).name : text(index);
    }
    /// For a path that comes right after its type.
    std::string path(std::size_t index) const {
        const Catalog& catalog = dispatcher().storage().catalog();
        const std::optional<TypeIndex> found = catalog.findRenamedType(text(index - 1));
        return found ? followRenames(catalog.type(*found).prototype->type(), text(index))
                     : std::string(text(index));
    }
    std::string_view archetype(std::size_t index) const {
        const Catalog& catalog = dispatcher().storage().catalog();
        const std::optional<ArchetypeIndex> found = catalog.findRenamedArchetype(text(index));
        return found ? catalog.archetype(*found).name : text(index);
    }

    World& world;

private:
    Node input_;
};

template <class T>
Status outcomeOf(const Result<T>& result) {
    return result ? Status() : result.error();
}

Status spawnAgain(const Recorded& call) {
    return outcomeOf(
        call.world.spawn({call.archetype(1), call.text(2), call.text(3), call.node(4).flag(),
                          static_cast<Start>(call.node(5).count32())}));
}

/// What the engine wrote through the address of a resource.
Status overwriteResource(const Recorded& call) {
    Dispatcher& world = call.dispatcher();
    const Result<TypeIndex> type = world.storage().catalog().usable(Role::resource, call.type(1));
    const Cell cell = type ? world.storage().resource(*type) : Cell();
    if (!cell) {
        return failure(GRAFT_ERROR_ABSENT, "the World has no ", call.type(1));
    }
    return journaled(
        world.journal(),
        [&] {
            return Value::List{"overwriteResource", cell.schema().name, call.value(2)};
        },
        [&] {
            return Decoder({.migrating = true})
                .decode(cell.schema(), cell.value(), call.value(2), cell.schema().name);
        });
}

/// What a visitor wrote through a reference.
Status overwriteComponent(const Recorded& call) {
    const Storage& storage = call.dispatcher().storage();
    const Result<TypeIndex> type = storage.catalog().usable(Role::component, call.type(2));
    const Cell cell = type && storage.actors().find(call.actor()) != nullptr
                          ? storage.find(call.actor(), *type)
                          : Cell();
    if (!cell) {
        return failure(GRAFT_ERROR_ABSENT, storage.label(call.actor()), " has no ", call.type(2));
    }
    return Decoder({.migrating = true})
        .decode(cell.schema(), cell.value(), call.value(3), cell.schema().name);
}

Status repeatUnpacked(World& world, const Value& input);

/// What a visitor did between frames. One call that fails holds up no other.
Status visitAgain(const Recorded& call) {
    Dispatcher& world = call.dispatcher();
    Status first;
    const auto repeatAll = [&] {
        for (std::size_t index = 1; call.node(index); ++index) {
            const Status status = repeatUnpacked(call.world, call.value(index));
            first = first && !status && !mayHaveChanged(status.error().code) ? status : first;
        }
    };
    const auto visit = [&] {
        world.queries().runAsVisitor(repeatAll);
        return Status();
    };
    const Status status = journaled(
        world.journal(), [&] { return call.whole(); }, visit);
    return first ? status : first;
}

Status loadSceneAgain(const Recorded& call) {
    return addScene(WorldHome::of(call.world), {.source = std::string(call.text(1)),
                                                .text = call.sceneText(2),
                                                .strict = call.node(3).flag(),
                                                .file = pathFromUtf8(call.text(4))});
}

Status editSceneAgain(const Recorded& call) {
    const Scenes::SceneId id = call.node(1).count();
    Scenes::Scene* scene = call.dispatcher().scenes().findScene(id);
    if (scene == nullptr) {
        return failure(GRAFT_ERROR_UNKNOWN_SCENE, "the scene is not loaded");
    }
    scene->text = scene->text ? scene->text : call.sceneText(2);
    call.node(4).forEach([&](Node each) {
        Scenes::Scene* other = call.dispatcher().scenes().findScene(each["id"].count());
        if (other != nullptr && !other->text) {
            other->text = std::make_shared<const std::string>(each["text"].text());
        }
    });
    return changeScene(WorldHome::of(call.world), id, call.sceneText(3));
}

Status adoptSceneAgain(const Recorded& call) {
    std::vector<GraftActor> actors;
    call.node(3).forEach([&](Node handle) { actors.push_back(readHandle(handle)); });
    return adoptScene(call.dispatcher(), call.node(1).count(), call.sceneText(2), actors);
}

using Repeater = Status (*)(const Recorded&);

/// Recordings have these names, so they stay.
constexpr auto repeaters = std::to_array<std::pair<std::string_view, Repeater>>({
    {"spawn", spawnAgain},
    {"destroy", [](const Recorded& call) { return call.world.destroy(call.actor()); }},
    {"setActive",
     [](const Recorded& call) { return call.world.setActive(call.actor(), call.node(2).flag()); }},
    {"setEnabled",
     [](const Recorded& call) {
         return call.world.setEnabled(call.actor(), call.type(2), call.node(3).flag());
     }},
    {"setPresented",
     [](const Recorded& call) { return call.world.setPresented(call.text(1), call.node(2).flag()); }},
    {"set",
     [](const Recorded& call) {
         return call.world.set(call.actor(), call.type(2), call.path(3), call.value(4));
     }},
    {"add", [](const Recorded& call) { return call.world.add(call.actor(), call.type(2)); }},
    {"remove", [](const Recorded& call) { return call.world.remove(call.actor(), call.type(2)); }},
    {"setResource",
     [](const Recorded& call) {
         return call.world.setResource(call.type(1), call.path(2), call.value(3));
     }},
    {"overwriteResource", overwriteResource},
    {"overwrite", overwriteComponent},
    {"visit", visitAgain},
    {"send",
     [](const Recorded& call) {
         return call.world.send(call.actor(), call.type(2), call.value(3), call.node(4).count());
     }},
    {"emit",
     [](const Recorded& call) {
         return call.world.emit(call.type(1), call.value(2), call.node(3).count());
     }},
    {"preview", [](const Recorded& call) { return call.world.preview(call.type(1), call.value(2)); }},
    {"purge",
     [](const Recorded& call) { return outcomeOf(call.world.purge(call.text(1), call.text(2))); }},
    {"loadScene", loadSceneAgain},
    {"reloadScene", editSceneAgain},
    {"saveScene", adoptSceneAgain},
    {"unloadScene", [](const Recorded& call) { return call.world.unloadScene(call.text(1)); }},
});

/// Whether it had any.
bool cutPaths(Value& input) {
    constexpr std::size_t placeOfFile = 4;
    auto* const parts = input.as<Value::List>();
    if (parts == nullptr || parts->empty()) {
        return false;
    }
    if (parts->size() > placeOfFile && parts->front() == "loadScene") {
        parts->resize(placeOfFile);
        return true;
    }
    bool found = false;
    for (std::size_t index = 1; parts->front() == "visit" && index < parts->size(); ++index) {
        found = cutPaths((*parts)[index]) || found;
    }
    return found;
}

Status repeatUnpacked(World& world, const Value& input) {
    const Document document(input, "the input");
    Reading reading(document);
    const Recorded call(world, reading.root());
    const std::string_view name = call.text(0);
    if (call.dispatcher().invoker().inCallback() &&
        (name == "reloadScene" || name == "saveScene")) {
        return failure(GRAFT_ERROR_WRONG_PHASE, name, " cannot be part of a visit");
    }
    std::optional<Status> status = repeatCall(call.dispatcher(), reading.root());
    for (const auto& [known, again] : repeaters) {
        status = known == name ? again(call) : status;
    }
    if (!status) {
        return failure(GRAFT_ERROR_UNSUPPORTED, "this host does not know the input \"", name, "\"");
    }
    const Status& outcome = reading.status() ? *status : reading.status();
    return outcome ? outcome : within(outcome.error(), name, ": ");
}

}  // namespace

void forgetPaths(std::string& packed) {
    if (Value input = ByteReader(packed).value(); cutPaths(input)) {
        packed.clear();
        putValue(packed, input);
    }
}

Status repeatInput(World& world, std::string_view packed) {
    return repeatUnpacked(world, ByteReader(packed).value());
}

}  // namespace graft::host
