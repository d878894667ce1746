// A type whose fields change their meaning, or change in a way that would lose values, raises its
// version and says how to carry the values over:
//
//     struct Health {
//         int hp = 1000;
//         static constexpr unsigned typeVersion = 2;   // It is 1 until it is given.
//         void migrate(const graft::Stored& old) {
//             if (old.version() < 2) hp = int(old["percent"].number() * 10);
//         }
//     };
//
// `migrate` runs once for each stored value of an earlier version, however many lie between. Fields
// have followed their names by then. One that did not fit has its default, and refuses the reload
// unless `migrate` reads or writes it. There is no World to reach, and an exception refuses too.
//
// A component or resource may also read its own entry in a scene. False leaves that to the host:
//
//     bool decode(const graft::Stored& entry) {
//         if (!entry.isNumber()) return false;
//         hp = int(entry.integer());               // "game.Health": 80
//         return true;
//     }
#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/stored.h>
#include <graft/actor.hpp>
#include <graft/type.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace graft {

/// A value as an earlier version of its type stored it, an entry in a scene, or a part of either;
/// see abi/stored.h for its shape. It is valid during the call. Asking for a part that is not
/// there, or reading one as what it is not, gives zero or nothing and refuses the reload or the
/// scene.
class Stored {
public:
    explicit Stored(GraftStored* stored) : stored_(stored), part_(stored->whole) {}

    std::uint32_t version() const { return stored_->version; }

    /// Members. The whole value also has the fields that are parked.
    bool has(std::string_view name) const {
        return stored_->api->has(stored_, part_, detail::toText(name)) != 0;
    }
    Stored operator[](std::string_view name) const {
        return {stored_, stored_->api->member(stored_, part_, detail::toText(name))};
    }

    /// Elements or members, by their place.
    std::size_t size() const { return stored_->api->count(stored_, part_); }
    Stored at(std::size_t index) const {
        return {stored_, stored_->api->at(stored_, part_, index, nullptr)};
    }
    std::string_view nameAt(std::size_t index) const {
        GraftText name{};
        stored_->api->at(stored_, part_, index, &name);
        return detail::toView(name);
    }

    /// An empty optional is null.
    bool isNull() const { return is(GRAFT_STORED_NULL); }
    bool isBoolean() const { return is(GRAFT_STORED_BOOL); }
    bool isNumber() const { return is(GRAFT_STORED_NUMBER); }
    bool isText() const { return is(GRAFT_STORED_TEXT); }
    bool isList() const { return is(GRAFT_STORED_LIST); }
    bool isObject() const { return is(GRAFT_STORED_OBJECT); }

    bool boolean() const { return read(GRAFT_DATUM_BOOL).integer != 0; }
    std::int64_t integer() const { return read(GRAFT_DATUM_INTEGER).integer; }
    double number() const { return read(GRAFT_DATUM_REAL).real; }
    /// A string, or the name of an enum's member.
    std::string_view text() const { return detail::toView(read(GRAFT_DATUM_TEXT).text); }
    ActorRef actor() const { return Actor(nullptr, read(GRAFT_DATUM_ACTOR).actor); }

private:
    Stored(GraftStored* stored, const GraftStoredPart* part) : stored_(stored), part_(part) {}

    bool is(GraftStoredKind kind) const { return stored_->api->kind(stored_, part_) == kind; }

    GraftDatum read(GraftDatumKind kind) const {
        GraftDatum datum{sizeof(GraftDatum), kind, 0, 0, 0, {}, {}, nullptr, 0, 0};
        stored_->api->read(stored_, part_, &datum);
        return datum;
    }

    GraftStored* stored_;
    const GraftStoredPart* part_;
};

}  // namespace graft

#include <graft/restore_macros.h>
