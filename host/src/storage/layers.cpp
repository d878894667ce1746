#include "storage/layers.hpp"

#include "base/rollback.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <algorithm>

namespace graft::host {

std::vector<LayerIndex> Layers::inOrder() const {
    std::vector<LayerIndex> indices{0};
    for (const auto& [name, index] : byName_) {
        indices.push_back(index);
    }
    std::ranges::sort(indices, {}, [&](LayerIndex index) { return layers_[index].age; });
    return indices;
}

std::vector<LayerIndex> Layers::positions() const {
    std::vector<LayerIndex> byIndex(layers_.size());
    LayerIndex position = 0;
    for (const LayerIndex index : inOrder()) {
        byIndex[index] = position++;
    }
    return byIndex;
}

std::optional<LayerIndex> Layers::find(std::string_view name) const {
    if (name.empty()) {
        return LayerIndex{0};
    }
    const auto found = byName_.find(name);
    return found != byName_.end() ? std::optional(found->second) : std::nullopt;
}

bool Layers::isPresented(std::string_view name) const {
    const std::optional<LayerIndex> index = find(name);
    return index ? layers_[*index].presented : !freedWithheld_.contains(name);
}

std::vector<GraftActor> Layers::actorsOf(std::string_view name) const {
    if (name.empty()) {
        return actors_->living([](const ActorRecord& record) { return record.layer == 0; });
    }
    std::vector<GraftActor> found;
    if (const std::optional<LayerIndex> index = find(name)) {
        std::vector<std::uint32_t> listed = layers_[*index].listed;
        tidy(listed, *index);
        found.reserve(listed.size());
        for (const std::uint32_t each : listed) {
            if (const GraftActor actor = actors_->handleAt(each); actors_->isAlive(actor)) {
                found.push_back(actor);
            }
        }
    }
    return found;
}

void Layers::tidy(std::vector<std::uint32_t>& listed, LayerIndex index) const {
    std::erase_if(listed, [&](std::uint32_t each) { return actors_->all()[each].layer != index; });
    if (!std::ranges::is_sorted(listed)) {
        std::ranges::sort(listed);
    }
    listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
}

bool Layers::makeRoomFor(std::string_view name) {
    if (find(name)) {
        return true;
    }
    sweep();
    return size() < limit;
}

bool Layers::hasRoomForAll(const Names& names) {
    const auto fits = [&] {
        const auto added =
            std::ranges::count_if(names, [&](const auto& name) { return !find(name); });
        return size() + static_cast<std::size_t>(added) <= limit;
    };
    if (!fits()) {
        sweep();
    }
    return fits();
}

std::optional<LayerIndex> Layers::ensure(std::string_view name) {
    if (const std::optional<LayerIndex> index = find(name)) {
        setReserved(*index, false);
        return index;
    }
    return hasRoomFor(name) ? std::optional(add(name)) : std::nullopt;
}

LayerIndex Layers::add(std::string_view name) {
    if (freeIndices_.empty()) {
        makeRoomForOne(layers_);
        freeIndices_.reserve(layers_.capacity());
        toSweep_.reserve(layers_.capacity());
        freeIndices_.push_back(static_cast<LayerIndex>(layers_.size()));
        layers_.emplace_back();
    }
    const LayerIndex index = freeIndices_.back();
    Entry& layer = layers_[index];
    layer.name = name;
    byName_.emplace(name, index);
    freeIndices_.pop_back();
    present(layer, freedWithheld_.erase(layer.name) == 0);
    layer.age = ++newest_;
    noteIfEmpty(index);
    sweepDue_ = true;
    return index;
}

void Layers::move(GraftActor actor, LayerIndex index) {
    if (index != 0) {
        Entry& layer = layers_[index];
        // Only a new peak allocates, and a full list is at least half stale.
        if (layer.listed.capacity() < 2 * (layer.actors + 1)) {
            layer.listed.reserve(4 * (layer.actors + 1));
        } else if (layer.listed.size() == layer.listed.capacity()) {
            tidy(layer.listed, index);
        }
        layer.listed.push_back(indexOf(actor));
        ++layer.actors;
    }
    if (const LayerIndex left = std::exchange((*actors_)[actor].layer, index); left != 0) {
        Entry& layer = layers_[left];
        // Each actor that has left pays for a constant part of the tidying.
        if (layer.listed.size() > 4 * --layer.actors) {
            tidy(layer.listed, left);
        }
        noteIfEmpty(left);
    }
}

void Layers::noteIfEmpty(LayerIndex index) {
    Entry& layer = layers_[index];
    if (index != 0 && layer.actors == 0 && !std::exchange(layer.awaitsSweep, true)) {
        toSweep_.push_back(index);
    }
}

bool Layers::setPresented(std::string_view name, bool presented) {
    if (const std::optional<LayerIndex> index = find(name)) {
        sweepDue_ = layers_[*index].reserved || sweepDue_;
        setReserved(*index, false);
        present(layers_[*index], presented);
    } else if (presented) {
        freedWithheld_.erase(std::string(name));
    } else if (const std::optional<LayerIndex> added = ensure(name)) {
        setReserved(*added, true);
        present(layers_[*added], false);
    } else {
        return false;
    }
    return true;
}

void Layers::setReserved(LayerIndex index, bool reserved) {
    layers_[index].reserved = reserved;
    noteIfEmpty(index);
}

void Layers::sweep() {
    sweepDue_ = false;
    for (; !toSweep_.empty(); toSweep_.pop_back()) {
        Entry& layer = layers_[toSweep_.back()];
        if (layer.actors == 0 && !layer.reserved) {
            if (!layer.presented) {
                freedWithheld_.insert(layer.name);
            }
            byName_.erase(layer.name);
            freeIndices_.push_back(toSweep_.back());
            layer = {};
        }
        layer.awaitsSweep = false;
    }
}

void Layers::copyState(StateCopier& copier) {
    copier.copy(hasWithheld_, layers_, byName_, freeIndices_, toSweep_, newest_, freedWithheld_,
                sweepDue_);
}

void Layers::save(StateWriter& writer) const {
    const auto describe = [](const std::string& name, bool presented = false) {
        return Value::Object{{"name", name}, {"presented", presented}};
    };
    if (writer.isSaving()) {
        return writer.putAlways("layers", writer.list(inOrder(), [&](LayerIndex index) {
            return describe(layers_[index].name, layers_[index].presented);
        }));
    }
    // When an empty layer is freed makes no difference to the game.
    Names withheld = freedWithheld_;
    for (const Layer& layer : layers_) {
        if (!layer.presented) {
            withheld.insert(layer.name);
        }
    }
    writer.putAlways("layers", writer.list(withheld, describe));
}

// In a new World each layer's index is its position.
void Layers::restoreBeforeActors(StateReader& /*reader*/, Node root) {
    std::size_t position = 0;
    root["layers"].forEach([&](Node layer) {
        layer.allow({"name", "presented"});
        const std::optional<LayerIndex> index = ensure(readText(layer["name"]));
        if (index != position++) {
            layer.fail(GRAFT_ERROR_BAD_VALUE, "the layer is there twice, or is one too many");
        }
        present(layers_[index.value_or(0)], layer["presented"].flag(true));
    });
}

void Layers::restore(StateReader& /*reader*/, Node /*root*/) {
    const std::span<const ActorRecord> records = actors_->all();
    for (std::uint32_t index = 0; size() > 1 && index < records.size(); ++index) {
        if (const LayerIndex layer = records[index].layer; layer != 0) {
            layers_[layer].listed.push_back(index);
            ++layers_[layer].actors;
        }
    }
}

}  // namespace graft::host
