#pragma once

#include "lua_api.hpp"

#include <graft/plugins/lua/data.hpp>

#include <cstdint>
#include <utility>
#include <vector>

namespace graft::lua {

/// Most hooks change only values of their data, and no key. This class finds such changes, so that
/// the data need not be flattened anew. It keeps nothing but its buffers from one hook to the next.
class DataChanges {
public:
    /// True if flattening the table would give just the paths of `data`. It is false for data with
    /// marks, metatables or keys other than plain names and positions, and near the limits of size.
    /// The indices are those of `dataAt`.
    bool find(lua_State* state, int table, int names, Data& data);

    /// After a `find` that was true: the bytes by which the data will grow, and the writes.
    std::int64_t growth() const { return growth_; }
    void apply();

private:
    /// Each compares the value at the top with the entries from `next_` on, and passes them.
    /// `path` is the path of the value.
    bool matchTable(std::string_view path, int depth);
    bool matchValue(int type, std::string_view path, int depth);
    bool matchScalar(int type, Scalar& kept);

    lua_State* state_ = nullptr;
    int names_ = 0;
    Data::iterator next_;
    Data::iterator end_;
    std::size_t values_ = 0;
    std::size_t bytes_ = 0;
    std::int64_t growth_ = 0;
    std::vector<const void*> tables_;
    std::vector<std::pair<Scalar*, Scalar>> changes_;
};

}  // namespace graft::lua
