#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/call.hpp>
#include <graft/result.hpp>
#include <graft/type.hpp>

#include <cstdint>
#include <string_view>

namespace graft {

/// A file that the host finds and watches, such as "clips/door.json"; see abi/assets.h. This object
/// is only its name, and refers to that text.
class Asset {
public:
    Asset(GraftWorld* world, std::string_view name) : world_(world), name_(detail::toText(name)) {}

    /// The bytes last until the outermost callback returns, or `refuse` is called.
    Result read(std::string_view& bytes) const { return fetch<&GraftAssetsApi::read>(bytes); }

    /// The same as UTF-8 with no byte order mark, also if the file is UTF-16.
    Result readText(std::string_view& text) const { return fetch<&GraftAssetsApi::readText>(text); }

    /// Reads it as JSON into a listed struct, which `plugin.type<T>()` has described.
    template <class T>
    Result decode(T& value) const {
        return detail::call<&GraftAssetsApi::decode>(world_, name_, typeId<T>(), &value);
    }

    /// Says that it has a mistake, so that it is what it was before until the file changes again.
    /// Fails if there is nothing to go back to.
    Result refuse() const { return detail::call<&GraftAssetsApi::refuse>(world_, name_); }

private:
    template <auto entry>
    Result fetch(std::string_view& content) const {
        GraftText text{};
        const Result result = detail::call<entry>(world_, name_, &text);
        content = detail::toView(text);
        return result;
    }

    GraftWorld* world_;
    GraftText name_;
};

}  // namespace graft

#include <graft/restore_macros.h>
