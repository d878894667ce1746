#pragma once

#include "save/save_reader.hpp"
#include "storage/findings.hpp"

#include <memory>

namespace graft::host {

class WorldState;
struct Environment;
struct WorldTables;

/// The bytes of a save.
struct SaveData {
    std::string_view bytes;
    /// Names it in messages.
    std::string_view source;
    /// A snapshot's content alone, which has never left this process or has been checked.
    bool bare = false;
};

/// Builds a World from a save, beside those that run, and by the rules of a reload. Until `finish`
/// nothing else has changed, and no hook has run.
class Restoration {
public:
    Restoration(Environment& environment, Catalog& catalog, const WorldTables& tables);
    ~Restoration();

    Status run(const SaveData& save, Loss loss);

    /// Call these only after `run` has succeeded.
    WorldState& world() const { return *world_; }
    const Manifest& manifest() const { return manifest_; }
    const Findings& findings() const { return findings_; }
    /// The catalog then keeps what the save has added to it.
    std::unique_ptr<WorldState> finish();

private:
    Status read(const SaveData& save);
    Status migrate(Loss loss);
    bool hasReturned() const;
    void finishActors();

    SavedTypes savedTypes_;
    std::unique_ptr<WorldState> world_;
    Manifest manifest_;
    Findings findings_;
};

}  // namespace graft::host
