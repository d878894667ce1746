// Converts between Lua's values and the SDK's.
#pragma once

#include "interpreter.hpp"

#include <array>
#include <cstddef>
#include <memory_resource>

namespace graft::lua {

/// An actor is a light userdata that is its handle, so that it compares and indexes by value. The
/// null actor is nil.
void pushActor(lua_State* state, GraftActor actor);
GraftActor handleAt(lua_State* state, int index);
Actor actorAt(lua_State* state, int index);
/// Such as "#3:1".
std::string textOfHandle(GraftActor actor);

void pushDatum(lua_State* state, const Datum& datum);
void pushVector(lua_State* state, Vec3 vector);
Vec3 vectorAt(lua_State* state, int index);

/// Limits the size of one table's copy outside Lua, where each use of a string is a separate copy.
class SizeLimit {
public:
    /// Raises an error, about `what`, if this value is too many, too large or too deep.
    void take(lua_State* state, std::string_view what, std::size_t bytes, int depth) {
        if (depth > mostLevels || ++values_ > mostValues || (bytes_ += bytes) > mostBytes) {
            refuse(state, what, depth);
        }
        Interpreter::of(state).chargeFrame(1);
    }

    /// Whether the values so far are no more than a few numbers or words.
    bool isSmall() const { return values_ <= 64 && bytes_ <= 256; }

private:
    static constexpr int mostLevels = 16;
    static constexpr std::size_t mostValues = 1U << 16U;
    static constexpr std::size_t mostBytes = 1U << 22U;

    [[noreturn]] static void refuse(lua_State* state, std::string_view what, int depth);

    std::size_t values_ = 0;
    std::size_t bytes_ = 0;
};

/// Makes datums, which point into the DatumMaker and into Lua's strings.
class DatumMaker {
public:
    explicit DatumMaker(lua_State* state) : state_(state) {}

    Datum valueAt(int index) { return describe(lua_absindex(state_, index), 0); }

    /// As `valueAt`, but nil is an object with no fields.
    Datum fieldsAt(int index) {
        return lua_isnoneornil(state_, index) ? Datum::object() : valueAt(index);
    }

    bool isSmall() const { return sizeLimit_.isSmall(); }

private:
    Datum describe(int index, int depth);
    Datum describeTable(int index, int depth);

    lua_State* state_;
    SizeLimit sizeLimit_;
    /// The items of tables. The buffer is enough for a vector or a few fields.
    std::array<std::byte, 1024> buffer_;
    std::pmr::monotonic_buffer_resource items_{buffer_.data(), buffer_.size()};
};

}  // namespace graft::lua
