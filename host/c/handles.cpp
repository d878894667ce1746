#include "handles.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

namespace graft::c {
namespace {

struct HandleTable {
    struct Row {
        std::shared_ptr<Object> object;
        const void* owner;
    };

    std::mutex mutex;
    std::map<const void*, Row> rows;
    /// Far from the small numbers that a mistake would pass.
    std::uintptr_t latest = 0x4752'0000;
};

/// It is never destroyed: a Runtime that is left at exit must not call back into a program that has
/// shut down. An empty table has nothing on the heap, so unloading the library leaks nothing.
HandleTable& handleTable() {
    alignas(HandleTable) static std::array<std::byte, sizeof(HandleTable)> room;
    static auto* const table = new (room.data()) HandleTable();
    return *table;
}

const void* findOwnedBy(const void* owner) {
    HandleTable& table = handleTable();
    const std::scoped_lock lock(table.mutex);
    const auto found = std::ranges::find_if(
        table.rows, [&](const auto& each) { return each.second.owner == owner; });
    return found != table.rows.end() ? found->first : nullptr;
}

}  // namespace

void* addObject(std::shared_ptr<Object> object, const void* owner) {
    HandleTable& table = handleTable();
    const std::scoped_lock lock(table.mutex);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only ever compared
    void* const handle = reinterpret_cast<void*>(++table.latest);
    table.rows[handle] = {std::move(object), owner};
    return handle;
}

std::shared_ptr<Object> findObject(const void* handle) {
    HandleTable& table = handleTable();
    const std::scoped_lock lock(table.mutex);
    const auto found = table.rows.find(handle);
    return found != table.rows.end() ? found->second.object : nullptr;
}

// Objects are destroyed outside the lock, since a destructor may call back.
void removeObject(const void* handle) {
    HandleTable& table = handleTable();
    std::unique_lock lock(table.mutex);
    const auto removed = table.rows.extract(handle);
    lock.unlock();
    while (const void* const owned = findOwnedBy(handle)) {
        removeObject(owned);
    }
}

}  // namespace graft::c
