// What the host keeps for the whole process, and gives up when its own library is unloaded.
#pragma once

#include <atomic>
#include <memory>

namespace graft::host {

/// Whether the host is in a shared library, and not in the program.
bool isHostInLibrary();

/// Keeps that library in memory for good.
void keepHostLoaded();

/// Has `cleanUp` run as that library is unloaded, or as the process ends, after the library's
/// statics are gone. The latest runs first. None runs in a program, or while a HostInUse exists.
void atUnload(void (*cleanUp)()) noexcept;

/// Each Runtime has one, since its threads may run until the process ends.
class HostInUse {
public:
    HostInUse();
    HostInUse(const HostInUse&) = delete;
    HostInUse& operator=(const HostInUse&) = delete;
    ~HostInUse();
};

/// The one `T` of the process, which is made on first use and destroyed by `atUnload`. A `T` that
/// has an `isInUse` is left alone if that is true.
template <class T>
class ProcessWide {
public:
    static T& get() {
        T* const found = find();
        return found != nullptr ? *found : make();
    }

    /// Null if it has not been made. Safe in a signal handler.
    static T* find() { return instance.load(std::memory_order_acquire); }

private:
    [[gnu::cold]] static T& make() {
        auto made = std::make_unique<T>();
        T* first = nullptr;
        if (!instance.compare_exchange_strong(first, made.get())) {
            return *first;
        }
        atUnload(destroy);
        return *made.release();
    }

    static void destroy() {
        if constexpr (requires(T & object) { object.isInUse(); }) {
            if (find()->isInUse()) {
                return;
            }
        }
        delete instance.exchange(nullptr);
    }

    static inline constinit std::atomic<T*> instance = nullptr;
};

}  // namespace graft::host
