#include "modules.hpp"

#include <algorithm>

namespace graft::lua {
namespace {

constexpr int selfUpvalue = lua_upvalueindex(1);
/// By file: what the module has returned, or the table itself while the module runs.
constexpr int loadedUpvalue = lua_upvalueindex(2);
constexpr int environmentUpvalue = lua_upvalueindex(3);

/// "lib.util" is the asset "lib/util.lua", and so is that name itself.
std::string fileOf(std::string_view module) {
    std::string file(module);
    if (!file.ends_with(".lua")) {
        std::ranges::replace(file, '.', '/');
        file += ".lua";
    }
    return file;
}

}  // namespace

Modules::Modules(lua_State* state, int globals, int environment, common::AssetTexts& read)
    : state_(state),
      read_(&read),
      self_(static_cast<Modules**>(lua_newuserdatauv(state, sizeof(void*), 0))),
      loaded_(lua_gettop(state) + 1) {
    *self_ = nullptr;
    lua_newtable(state);
    for (const int upvalue : {loaded_ - 1, loaded_, environment}) {
        lua_pushvalue(state, upvalue);
    }
    lua_pushcclosure(state, require, 3);
    lua_setfield(state, globals, "require");
    *self_ = this;
}

void Modules::addToLocals() const {
    if (!read_->empty()) {
        lua_pushvalue(state_, loaded_);
        lua_setfield(state_, -2, "_MODULES");
    }
}

void Modules::load(const std::string& file) {
    constexpr std::size_t mostModules = 256;
    Interpreter& interpreter = Interpreter::of(state_);
    const Asset asset = interpreter.world().asset(file);
    const auto [place, isNew] = read_->try_emplace(file);
    if (read_->size() > mostModules) {
        read_->erase(place);
        raise(state_, "a file may require " + std::to_string(mostModules) + " modules");
    }
    if (std::string_view source; !place->second) {
        const Result read = asset.readText(source);
        if (!read) {
            raise(state_, "require: " + std::string(read.message()));
        }
        place->second = source;
    }
    if (interpreter.loadFile(file, *place->second)) {
        return;
    }
    const std::string error(textAt(state_, -1));
    if (!isNew || !asset.refuse()) {
        raise(state_, error);
    }
    interpreter.world().log("refused: " + error + ". The old script runs on", LogLevel::error);
    lua_pop(state_, 1);
    read_->erase(place);
    load(file);
}

int Modules::require(lua_State* state) {
    constexpr std::size_t longest = 1024;
    const std::string file = fileOf(textAt(state, 1).substr(0, longest));
    pushText(state, file);
    const int key = lua_gettop(state);
    lua_pushvalue(state, key);
    if (lua_rawget(state, loadedUpvalue) != LUA_TNIL) {
        if (lua_rawequal(state, -1, loadedUpvalue) != 0) {
            raise(state, file + " requires itself, or has failed before");
        }
        return 1;
    }
    Modules* const modules = *static_cast<Modules**>(lua_touserdata(state, selfUpvalue));
    if (modules == nullptr) {
        raise(state, "a hook cannot load " + file + "; require it at the top of the file");
    }
    const auto keep = [&](int value) {
        lua_pushvalue(state, key);
        lua_pushvalue(state, value);
        lua_rawset(state, loadedUpvalue);
    };
    modules->load(file);
    keep(loadedUpvalue);
    lua_pushvalue(state, environmentUpvalue);
    lua_setupvalue(state, -2, 1);
    Interpreter::of(state).callModule();
    if (lua_isnil(state, -1)) {
        lua_pushboolean(state, 1);
    }
    keep(lua_gettop(state));
    return 1;
}

}  // namespace graft::lua
