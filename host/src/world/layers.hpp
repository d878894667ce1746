#pragma once

#include "world/actor_records.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// The layers that have been named so far. The first has the empty name, and is the default.
class Layers {
public:
    struct Layer {
        std::string name;
        bool presented = true;
    };

    std::optional<LayerIndex> find(std::string_view name) const {
        for (std::size_t index = 0; index < layers_.size(); ++index) {
            if (layers_[index].name == name) {
                return static_cast<LayerIndex>(index);
            }
        }
        return std::nullopt;
    }

    bool hasRoomFor(std::string_view name) const { return layers_.size() < limit || find(name); }

    /// Adds the layer if it is new. Gives nothing if there are too many.
    [[gnu::noinline]] std::optional<LayerIndex> ensure(std::string_view name) {
        std::optional<LayerIndex> index = find(name);
        if (!index && layers_.size() < limit) {
            index = static_cast<LayerIndex>(layers_.size());
            layers_.push_back({std::string(name)});
        }
        return index;
    }

    Layer& operator[](LayerIndex index) { return layers_[index]; }
    const Layer& operator[](LayerIndex index) const { return layers_[index]; }
    const std::vector<Layer>& all() const { return layers_; }

    static constexpr std::size_t limit = 4096;
    static constexpr std::string_view tooMany = "a World has at most 4096 layers";

private:
    std::vector<Layer> layers_{1};
};

}  // namespace graft::host
