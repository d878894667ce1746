#pragma once

#include "storage/actor_records.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace graft::host {

/// The layers that are in use. The first has the empty name, and is the default.
///
/// A sweep frees the layers that have no actors, and renumbers the others in the actors' records.
/// So an index is good only until the next call that is not const. Gameplay cannot tell whether an
/// empty layer has been freed: the name of a withheld layer is kept.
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

    std::optional<LayerIndex> find(std::string_view name) const {
        for (std::size_t index = 0; index < layers_.size(); ++index) {
            if (layers_[index].name == name) {
                return static_cast<LayerIndex>(index);
            }
        }
        return std::nullopt;
    }

    /// It takes any name.
    bool isPresented(std::string_view name) const {
        const std::optional<LayerIndex> index = find(name);
        return index ? layers_[*index].presented : !freedWithheld_.contains(name);
    }

    /// Both sweep before they return false.
    bool hasRoomFor(std::string_view name) {
        return layers_.size() < limit || hasRoomForAll({name});
    }
    [[gnu::noinline]] bool hasRoomForAll(const std::set<std::string_view>& names) {
        const auto fits = [&] {
            const auto added = std::ranges::count_if(names, [&](auto name) { return !find(name); });
            return layers_.size() + static_cast<std::size_t>(added) <= limit;
        };
        if (layers_.size() + names.size() > limit && !fits()) {
            sweep();
            return fits();
        }
        return true;
    }

    /// For a layer that is about to get an actor. Gives nothing if there are too many.
    [[gnu::noinline]] std::optional<LayerIndex> ensure(std::string_view name) {
        std::optional<LayerIndex> index = find(name);
        if (!index && hasRoomFor(name)) {
            index = static_cast<LayerIndex>(layers_.size());
            layers_.push_back({std::string(name), isPresented(name)});
            freedWithheld_.erase(layers_.back().name);
            sweepDue_ = true;
        }
        if (index) {
            layers_[*index].reserved = false;
        }
        return index;
    }

    /// `presented` must differ from the layer's present state. False if there are too many layers.
    [[nodiscard]] bool setPresented(std::string_view name, bool presented) {
        if (const std::optional<LayerIndex> index = find(name)) {
            sweepDue_ = std::exchange(layers_[*index].reserved, false) || sweepDue_;
            layers_[*index].presented = presented;
        } else if (presented) {
            freedWithheld_.erase(std::string(name));
        } else if (const std::optional<LayerIndex> added = ensure(name)) {
            layers_[*added].presented = false;
            layers_[*added].reserved = true;
        } else {
            return false;
        }
        return true;
    }

    /// A sweep reads every actor's record, so it is due only after a layer was added or unloaded.
    bool isSweepDue() const { return sweepDue_; }
    void setSweepDue(bool due) { sweepDue_ = due; }

    void sweep();

    Layer& operator[](LayerIndex index) { return layers_[index]; }
    const Layer& operator[](LayerIndex index) const { return layers_[index]; }
    const std::vector<Layer>& all() const { return layers_; }

    /// The withheld layers that a sweep has freed. They are not in `all`.
    const Names& freedWithheld() const { return freedWithheld_; }
    void restoreFreedWithheld(std::string name) { freedWithheld_.insert(std::move(name)); }

    static constexpr std::size_t limit = 4096;
    static constexpr std::string_view tooMany = "a World has at most 4096 layers";

private:
    ActorRecords* actors_;
    std::vector<Layer> layers_{1};
    Names freedWithheld_;
    bool sweepDue_ = false;
};

}  // namespace graft::host
