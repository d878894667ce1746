#pragma once

#include <graft/actor.hpp>
#include <graft/datum.hpp>
#include <graft/detail/call.hpp>

#include <cstdint>
#include <string_view>

namespace graft {

/// An actor's components by name, for code that does not know their types. A path is such as
/// "items[2].name"; an empty one means the whole component.
class Fields {
public:
    explicit Fields(Actor actor) : world_(actor.world_), actor_(actor.handle_) {}

    /// The name of the component at `index`, in the order of their hooks; empty beyond the last.
    std::string_view component(std::uint32_t index) const {
        GraftText name{};
        detail::call<&GraftFieldsApi::componentAt>(world_, actor_, index, &name);
        return detail::toView(name);
    }

    /// Null if it cannot be read; World::lastError then says why.
    Datum read(std::string_view component, std::string_view path) const {
        Datum datum;
        detail::call<&GraftFieldsApi::read>(world_, actor_, detail::toText(component),
                                            detail::toText(path), datum.abi());
        return datum;
    }

    /// A notified write.
    Result write(std::string_view component, std::string_view path, Datum datum) const {
        return detail::call<&GraftFieldsApi::write>(world_, actor_, detail::toText(component),
                                                    detail::toText(path), datum.abi());
    }

private:
    GraftWorld* world_;
    GraftActor actor_;
};

Fields Actor::fields() const {
    return Fields(*this);
}

}  // namespace graft
