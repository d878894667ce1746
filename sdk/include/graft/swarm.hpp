// A swarm is one dense array of a type in each World, for particles and crowds. Its rows have no
// handles and no lifecycle. The type may have one of these hooks:
//
//     static void integrate(graft::World, graft::Rows<T>, const graft::Tick&);  // all rows
//     bool update(graft::World, const graft::Tick&);  // one row; false removes it. Or void.
#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/call.hpp>

#include <cstddef>

namespace graft {

/// An array of a swarm's rows. It lasts until the outermost callback returns.
template <class T>
class Rows {
public:
    Rows(T* values, std::size_t count) : values_(values), count_(count) {}

    std::size_t size() const { return count_; }
    T& operator[](std::size_t row) const { return values_[row]; }
    T* begin() const { return values_; }
    T* end() const { return values_ + count_; }

private:
    T* values_;
    std::size_t count_;
};

/// In a callback, rows are added and removed at the next flush.
template <class T>
class Swarm {
public:
    explicit Swarm(GraftWorld* world) : world_(world) {}

    /// Adds a row at the end.
    Result add(const T& value) const {
        return detail::call<&GraftSwarmsApi::add>(world_, typeId<T>(), &value);
    }

    /// The last row moves into its place.
    Result remove(std::size_t row) const {
        return detail::call<&GraftSwarmsApi::remove>(world_, typeId<T>(), row);
    }

    /// Removes all rows, and those that wait to be added.
    Result clear() const { return detail::call<&GraftSwarmsApi::clear>(world_, typeId<T>()); }

    /// To read and write in place.
    Rows<T> rows() const {
        void* values = nullptr;
        std::size_t count = 0;
        detail::call<&GraftSwarmsApi::rows>(world_, typeId<T>(), &values, &count);
        return {static_cast<T*>(values), count};
    }

private:
    GraftWorld* world_;
};

}  // namespace graft

#include <graft/restore_macros.h>
