#include "storage/layers.hpp"

#include "storage/state_stream.hpp"

namespace graft::host {

void Layers::sweep() {
    sweepDue_ = false;
    std::vector<bool> used(layers_.size());
    for (const ActorRecord& record : actors_->all()) {
        used[record.layer] = true;
    }
    std::vector<LayerIndex> moved(layers_.size());
    std::vector<Layer> kept;
    for (std::size_t index = 0; index < layers_.size(); ++index) {
        moved[index] = static_cast<LayerIndex>(kept.size());
        if (index == 0 || used[index] || layers_[index].reserved) {
            kept.push_back(layers_[index]);
        } else if (!layers_[index].presented) {
            freedWithheld_.insert(layers_[index].name);
        }
    }
    if (kept.size() != layers_.size()) {
        for (std::uint32_t index = 0; index < actors_->indexLimit(); ++index) {
            ActorRecord& record = (*actors_)[handleOf(index, 0)];
            record.layer = moved[record.layer];
        }
        layers_.swap(kept);
    }
}

void Layers::save(StateWriter& writer) const {
    const auto describe = [](const std::string& name, bool presented = false) {
        return Value::Object{{"name", name}, {"presented", presented}};
    };
    if (writer.isSaving()) {
        return writer.putAlways("layers", writer.list(layers_, [&](const Layer& layer) {
            return describe(layer.name, layer.presented);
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

void Layers::restoreBeforeActors(StateReader& /*reader*/, Node root) {
    std::size_t position = 0;
    root["layers"].forEach([&](Node layer) {
        layer.allow({"name", "presented"});
        const std::optional<LayerIndex> index = ensure(readText(layer["name"]));
        if (index != position++) {
            layer.fail(GRAFT_ERROR_BAD_VALUE, "the layer is there twice, or is one too many");
        }
        layers_[index.value_or(0)].presented = layer["presented"].flag(true);
    });
}

}  // namespace graft::host
