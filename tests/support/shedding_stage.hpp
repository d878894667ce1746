#pragma once

#include "support/stage.hpp"

#include <algorithm>
#include <array>

namespace graft::test {

/// A Stage with `shedding` and one guard, whose JSON save a test can edit.
class SheddingStage : public Stage {
protected:
    SheddingStage() {
        load({"shedding_v1"});
        spawn("d.Guard", "guard");
        step();
        trace();
    }

    std::string saved(host::SaveFormat format = host::SaveFormat::json) const {
        return must(world().saveBytes(format));
    }

    /// The save with `json` at a path such as "actors/0/name", which may be a new key or element.
    std::string savedWith(std::string_view path, std::string_view json) const {
        host::Value save = must(host::parseJson(saved()));
        host::Value* part = &save;
        while (!path.empty()) {
            const std::string key(path.substr(0, path.find('/')));
            path.remove_prefix(std::min(path.size(), key.size() + 1));
            part = &reach(*part, key);
        }
        *part = must(host::parseJson(json));
        return host::toJson(save);
    }

    /// A new World that has opened a save.
    host::World& opened(std::string_view bytes) {
        host::World& other = runtime().createWorld();
        must(other.openBytes(bytes, "save"));
        return other;
    }

    /// Whether an outcome has this status, and `cause` in its message.
    static testing::AssertionResult refuses(const std::string& outcome, std::string_view status,
                                            std::string_view cause) {
        return outcome.starts_with(status) ? contains(outcome, cause)
                                           : testing::AssertionFailure() << outcome;
    }

private:
    static host::Value& reach(host::Value& whole, const std::string& key) {
        if (auto* elements = whole.as<host::Value::List>()) {
            const std::size_t index = std::stoul(key);
            return index < elements->size() ? (*elements)[index] : elements->emplace_back();
        }
        if (whole.find(key) == nullptr) {
            whole.set(key, host::Value::Object{});
        }
        auto& members = *whole.as<host::Value::Object>();
        return std::ranges::find(members, key, &host::Value::Member::name)->value;
    }
};

}  // namespace graft::test
