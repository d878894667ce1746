// `require`. Each file that requires a module runs it by itself, with the file's own globals.
#pragma once

#include "common/asset_cache.hpp"
#include "interpreter.hpp"

namespace graft::lua {

/// Gives a file its `require`, which loads modules for as long as this object lasts. Later it only
/// gives those that are loaded. Make it inside the protected call that runs the file.
class Modules {
public:
    /// `globals` and `environment` are absolute indices. `read` gains each asset that is asked for.
    /// An asset that is in it already is not read again.
    Modules(lua_State* state, int globals, int environment, common::AssetTexts& read);
    Modules(const Modules&) = delete;
    Modules& operator=(const Modules&) = delete;
    ~Modules() { *self_ = nullptr; }

    /// Adds the loaded modules to the file's locals at the top, so that their values get names.
    void addToLocals() const;

private:
    static int require(lua_State* state);
    /// Pushes the compiled module.
    void load(const std::string& file);

    lua_State* state_;
    common::AssetTexts* read_;
    /// In a userdata that `require` keeps.
    Modules** self_;
    int loaded_;
};

}  // namespace graft::lua
