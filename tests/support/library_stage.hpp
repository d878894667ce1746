#pragma once

#include "support/stage.hpp"

namespace graft::test {

/// A plugin directory with the libraries of fixtures/libraries in it.
class LibraryStage : public Stage {
protected:
    explicit LibraryStage(host::RuntimeOptions options = {}) : Stage(std::move(options)) {
        install("libtally", directory());
        buildRules("one");
    }

    void buildRules(std::string_view edition) const { install("librules", directory(), edition); }

    /// See lodger.cpp for the modes.
    void buildLodger(const std::string& mode, std::string_view plugin = "lodger") const {
        install(plugin, directory(), mode + " " + utf8Of(gate()));
    }

    void begin(const std::string& mode) {
        buildLodger(mode);
        load({});
    }

    host::Report change(const std::string& mode) {
        buildLodger(mode);
        return runtime().reload({"lodger"});
    }

    fs::path gate() const { return directory().parent_path() / "gate"; }
    void openGate() const { writeText(gate(), ""); }
};

}  // namespace graft::test
