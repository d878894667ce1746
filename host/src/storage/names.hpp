#pragma once

#include "base/block_pool.hpp"
#include "storage/write_versions.hpp"
#include "types/instance.hpp"
#include "value/handle.hpp"

#include <graft/abi/base.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace graft::host {

/// The names of actors. Several actors may share a name.
class Names {
public:
    /// A checkpoint copies names by blocks of this many actor indices.
    static constexpr std::uint32_t blockSize = 512;

    /// All that there is to know of one actor's name.
    struct Whole {
        GraftActor actor;
        std::string_view name;
        /// Zero while `find` does not find it.
        std::uint64_t age;

        bool operator==(const Whole&) const = default;
    };

    /// Names that are ready to take the place of others.
    class Replacement;

    Names(Memory& memory, const WriteVersions& versions) : memory_(&memory), versions_(&versions) {}

    /// `find` finds it only after `reveal`.
    void add(GraftActor actor, std::string_view name);
    void reveal(GraftActor actor);

    /// Stops `find` from finding the actor, which keeps its name until `remove`.
    void hide(GraftActor actor);
    void remove(GraftActor actor);

    /// Empty if it has none.
    std::string_view of(GraftActor actor) const;

    /// The oldest of that name, or zero.
    GraftActor find(std::string_view name) const;

    /// For each revealed actor: how many older actors have its name. Zeros are left out.
    std::map<GraftActor, std::uint64_t> nameRanks() const;

    /// Calls `visit(actor, name)` in the order of the handles.
    template <class Visitor>
    void forEach(Visitor visit) const {
        for (const auto& [actor, entry] : byActor_) {
            visit(actor, std::string_view(entry.name));
        }
    }

    /// For an actor that has a name.
    Whole wholeOf(GraftActor actor) const;
    /// The write version at which a name of that block last changed.
    std::uint64_t changedAt(std::size_t block) const {
        return block < changed_.size() ? changed_[block] : 0;
    }

private:
    struct Entry {
        std::pmr::string name;
        std::uint64_t age = 0;
    };
    using ByActor = std::pmr::map<GraftActor, Entry>;
    using ByName = std::pmr::map<std::pair<std::string_view, std::uint64_t>, GraftActor>;

    void makeRoomFor(GraftActor actor);
    void noteChanged(GraftActor actor) { changed_[indexOf(actor) / blockSize] = versions_->now(); }

    /// Reuses freed blocks, so that a pool of named actors need not allocate.
    BlockPool memory_;
    ByActor byActor_{&memory_};
    /// Its keys refer to the names in `byActor_`.
    ByName byName_{&memory_};
    const WriteVersions* versions_;
    std::vector<std::uint64_t> changed_;
};

class Names::Replacement {
public:
    explicit Replacement(Names& names)
        : names_(&names), byActor_(&names.memory_), byName_(&names.memory_) {}

    void remove(GraftActor actor) { removed_.push_back(actor); }
    void add(const Whole& whole);
    /// Only this changes the names.
    void commit() noexcept;

private:
    Names* names_;
    std::vector<GraftActor> removed_;
    ByActor byActor_;
    ByName byName_;
};

}  // namespace graft::host
