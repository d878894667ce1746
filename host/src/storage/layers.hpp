#pragma once

#include "base/text_map.hpp"
#include "storage/actor_records.hpp"

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace graft::host {

/// The layers that are in use, and the actors of each. Index zero has the empty name, and is the
/// default. The default layer keeps no list of its actors, so they pay nothing for layers.
///
/// A sweep frees the layers that have no actors, and later layers get their indices. Gameplay
/// cannot tell whether an empty layer has been freed: the name of a withheld layer is kept. A save
/// has positions in `inOrder` in place of indices.
class Layers : public StateKind {
public:
    struct Layer {
        std::string name;
        bool presented = true;
        /// It was withheld before its first actor, and keeps its place until that comes.
        bool reserved = false;
    };
    using Names = std::set<std::string, std::less<>>;

    explicit Layers(ActorRecords& actors) : actors_(&actors) {}

    /// LayerRequests saves what there is to know of empty layers.
    void save(StateWriter& writer) const override;
    void restoreBeforeActors(StateReader& reader, Node root) override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void noteCopiedBack() override {
        freeIndices_.reserve(layers_.capacity());
        toSweep_.reserve(layers_.capacity());
    }

    const Layer& operator[](LayerIndex index) const { return layers_[index]; }
    /// Whether any layer has been withheld at some time.
    bool hasWithheld() const { return hasWithheld_; }
    std::size_t size() const { return byName_.size() + 1; }
    /// The layers in use, the oldest first.
    std::vector<LayerIndex> inOrder() const;
    /// By index: the layer's position in `inOrder`.
    std::vector<LayerIndex> positions() const;

    /// These two take any name.
    std::optional<LayerIndex> find(std::string_view name) const;
    bool isPresented(std::string_view name) const;
    /// The living actors of a layer, in the order of their indices.
    std::vector<GraftActor> actorsOf(std::string_view name) const;

    /// Both sweep before they return false.
    bool hasRoomFor(std::string_view name) { return size() < limit || makeRoomFor(name); }
    bool hasRoomForAll(const Names& names);

    /// For a layer that is about to get an actor. Gives nothing if there are too many.
    std::optional<LayerIndex> ensure(std::string_view name);

    /// Sets the layer in an actor's record. Call it with zero before the record is removed, which
    /// cannot fail.
    void place(GraftActor actor, LayerIndex index) {
        if ((*actors_)[actor].layer != index) [[unlikely]] {
            move(actor, index);
        }
    }

    /// `presented` must differ from the layer's present state. False if there are too many layers.
    [[nodiscard]] bool setPresented(std::string_view name, bool presented);
    void setReserved(LayerIndex index, bool reserved);

    /// A sweep is due after a layer was added or unloaded. It visits only the layers that have been
    /// empty since the last sweep.
    bool isSweepDue() const { return sweepDue_; }
    void setSweepDue(bool due) { sweepDue_ = due; }
    void sweep();

    /// The withheld layers that a sweep has freed. They are not in use.
    const Names& freedWithheld() const { return freedWithheld_; }
    void restoreFreedWithheld(std::string name) { freedWithheld_.insert(std::move(name)); }

    static constexpr std::size_t limit = 4096;
    static constexpr std::string_view tooMany = "a World has at most 4096 layers";

private:
    struct Entry : Layer {
        auto copiedMembers() {
            return std::tie(name, presented, reserved, listed, actors, age, awaitsSweep);
        }

        /// The indices of its actors, in any order. An index stays for a while after its actor has
        /// left, and so may also be there twice.
        std::vector<std::uint32_t> listed{};
        std::size_t actors = 0;
        std::uint64_t age = 0;
        /// It is in `toSweep_`.
        bool awaitsSweep = false;
    };

    bool makeRoomFor(std::string_view name);
    LayerIndex add(std::string_view name);
    void move(GraftActor actor, LayerIndex index);
    void noteIfEmpty(LayerIndex index);
    /// Leaves each of the layer's actors once, in ascending order.
    void tidy(std::vector<std::uint32_t>& listed, LayerIndex index) const;

    void present(Layer& layer, bool presented) {
        layer.presented = presented;
        hasWithheld_ = hasWithheld_ || !presented;
    }

    ActorRecords* actors_;
    bool hasWithheld_ = false;
    std::vector<Entry> layers_{1};
    /// All but the default layer.
    TextMap<LayerIndex> byName_;
    /// Both have room for every index, so that adding to them cannot fail.
    std::vector<LayerIndex> freeIndices_;
    std::vector<LayerIndex> toSweep_;
    std::uint64_t newest_ = 0;
    Names freedWithheld_;
    bool sweepDue_ = false;
};

}  // namespace graft::host
