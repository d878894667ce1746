#pragma once

#include "scene/scene_edit.hpp"
#include "value/document.hpp"

#include <filesystem>
#include <functional>
#include <string_view>

namespace graft::host {

class KnownChildren;

using SceneText = std::shared_ptr<const std::string>;

/// The recorded calls that change scenes. `adopt` takes a text as already applied.
struct SceneInputs {
    std::function<Status(const Scenes::Scene&)> add;
    std::function<Status(Scenes::SceneId, std::string_view)> change;
    std::function<Status(Scenes::SceneId, std::string_view, const std::vector<GraftActor>&,
                         const std::vector<SceneChild>&)>
        adopt;
};

/// Loads, reloads and saves a World's scenes, and follows their files. It is made for one request.
class SceneFiles : Subsystem {
public:
    SceneFiles(const SceneSubsystems& world, const PluginSource& plugins, SceneInputs inputs)
        : Subsystem(world.base), world_(world), plugins_(&plugins), inputs_(std::move(inputs)) {}

    /// The work of the SceneInputs of these names. They record nothing themselves.
    /// `add` creates the scene's actors as one batch. All values are in place before any hook runs,
    /// so a mistake leaves the World as it was. If an `awake` fails, only its actor is lost.
    /// The `replaced` scenes are unloaded once the new one has proved to be free of mistakes.
    Status add(Scenes::Scene loaded, std::span<const Scenes::SceneId> replaced = {}) const;
    Status change(Scenes::SceneId id, const SceneText& text) const;

    /// These also load the standard plugins that the scene needs.
    Status load(Scenes::Scene scene) const;
    Status loadFile(const std::filesystem::path& file, bool strict) const;
    /// Applies `text`, or else the file, to each scene that was loaded from `source`.
    Status reload(std::string_view source, std::optional<std::string_view> text) const;

    /// Checks the text, writes it to the scene's file, and adopts it.
    Status save(std::string_view source, const SceneText& text,
                const std::vector<GraftActor>& actors, std::vector<SceneChild> children) const;

    /// Applies the files that have changed, and logs each mistake once. If `codeChanged`, the files
    /// that were refused are tried again.
    void followAll(bool codeChanged) const;

    /// The value of `type` that an actor would begin with, if the scene had `entry`.
    /// `entry` takes the place of the entry of `actor`, if the scene has one.
    Result<Instance> authoredValue(const Document& document, const Scenes::Scene& scene,
                                   GraftActor actor, const Value& entry, TypeIndex type) const;

private:
    AbsentNames absentNames() const;
    /// Whether `text` could be loaded in place of the scene's, with `actors` for its entries.
    Status check(const Scenes::Scene& loaded, const std::string& text,
                 const std::vector<GraftActor>& actors, const KnownChildren& children) const;
    /// If the text was refused for an unknown name, asks for the standard plugins that it names or
    /// nearly names. Gives whether there are any.
    bool askForPlugins(const Status& status, std::string_view text) const;
    void follow(Scenes::SceneId id, bool codeChanged) const;

    SceneSubsystems world_;
    const PluginSource* plugins_;
    SceneInputs inputs_;
};

}  // namespace graft::host
