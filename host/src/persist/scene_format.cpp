#include "persist/scene_format.hpp"

#include "platform/text.hpp"

#include "schema/mention.hpp"

#include <algorithm>

namespace graft::host {
namespace {

constexpr int formatVersion = 1;

/// Reads the members of one object. After the first failure it does nothing, so a caller can read
/// all that it wants and check once.
class ObjectReader {
public:
    ObjectReader(const Value& object, std::string prefix)
        : object_(&object), prefix_(std::move(prefix)) {
        if (object.as<Value::Object>() == nullptr) {
            status_ = failure(GRAFT_ERROR_BAD_VALUE, prefix_, "expected an object, found ",
                              mention(object));
        }
    }

    /// Null if the member is absent, null or wrong. `kind` says in words what a `T` is.
    template <class T>
    const T* read(std::string_view key, std::string_view kind) {
        const Value* member = any(key);
        if (member != nullptr && member->as<T>() == nullptr) {
            status_ = failure(GRAFT_ERROR_BAD_VALUE, prefix_, "\"", key, "\" must be ", kind,
                              ", not ", mention(*member));
        }
        return member != nullptr ? member->as<T>() : nullptr;
    }

    const Value* any(std::string_view key) {
        known_.emplace_back(key);
        const Value* member = status_ ? object_->find(key) : nullptr;
        return member != nullptr && !member->isNull() ? member : nullptr;
    }

    std::string_view text(std::string_view key) {
        const auto* found = read<std::string>(key, "a string");
        return found != nullptr ? *found : std::string_view();
    }

    /// True if it is absent.
    bool flag(std::string_view key) {
        const auto* found = read<bool>(key, "true or false");
        return found == nullptr || *found;
    }

    /// The first failure, counting keys that were never asked for.
    Status finish(const UnknownKeyPolicy& onUnknownKey) {
        const auto* members = object_->as<Value::Object>();
        for (std::size_t i = 0; status_ && i < members->size(); ++i) {
            const std::string& key = (*members)[i].name;
            if (std::find(known_.begin(), known_.end(), key) == known_.end()) {
                status_ =
                    onUnknownKey(failure(GRAFT_ERROR_UNKNOWN_FIELD, prefix_, "there is no key \"",
                                         key, "\"", suggestion(key, known_)));
            }
        }
        return status_;
    }

private:
    const Value* object_;
    std::string prefix_;
    std::vector<std::string> known_;
    Status status_;
};

Status readActor(const Value& entry, const UnknownKeyPolicy& onUnknownKey, Scene& scene) {
    const Value* name = entry.find("name");
    Scene::Actor actor{concat("actors[", scene.actors.size(), "]",
                              name != nullptr ? concat(" (", mention(*name), ")") : "")};
    ObjectReader reader(entry, actor.label + ": ");
    actor.id = reader.text("id");
    actor.spawn = {reader.text("archetype"), reader.text("name"), reader.text("layer"),
                   reader.flag("active")};
    actor.components = reader.read<Value::Object>("components", "an object");
    reader.any("data");  // Free for `awake` to read.
    actor.entry = &entry;
    scene.actors.push_back(std::move(actor));
    return reader.finish(onUnknownKey);
}

Status readLayer(const Value::Member& entry, const UnknownKeyPolicy& onUnknownKey, Scene& scene) {
    ObjectReader reader(entry.value, concat("layers.", entry.name, ": "));
    scene.layers.push_back({entry.name, reader.flag("presented")});
    return reader.finish(onUnknownKey);
}

Status checkSupported(ObjectReader& reader) {
    const Value* version = reader.any("version");
    if (version != nullptr && version->as<std::string>() != nullptr) {
        return failure(GRAFT_ERROR_BAD_VALUE, "\"version\" must be a number, not ",
                       mention(*version));
    }
    if (version != nullptr && *version != formatVersion && *version != double{formatVersion}) {
        return failure(GRAFT_ERROR_UNSUPPORTED, "its version is ", mention(*version),
                       ", but this host reads version ", formatVersion);
    }
    for (const std::string_view key : {"prefabs", "resources"}) {
        if (reader.any(key) != nullptr) {
            return failure(GRAFT_ERROR_UNSUPPORTED, "this host does not support \"", key, "\"");
        }
    }
    return {};
}

}  // namespace

Result<Scene> readScene(const Value& document, const UnknownKeyPolicy& onUnknownKey) {
    ObjectReader reader(document, "");
    Status status = checkSupported(reader);
    const auto* actors = reader.read<Value::List>("actors", "a list");
    const auto* layers = reader.read<Value::Object>("layers", "an object");
    Scene scene;
    scene.player = reader.text("player");
    status = status ? reader.finish(onUnknownKey) : status;

    for (std::size_t i = 0; status && actors != nullptr && i < actors->size(); ++i) {
        status = readActor((*actors)[i], onUnknownKey, scene);
    }
    for (std::size_t i = 0; status && layers != nullptr && i < layers->size(); ++i) {
        status = readLayer((*layers)[i], onUnknownKey, scene);
    }
    return status ? Result<Scene>(std::move(scene)) : status.error();
}

}  // namespace graft::host
