#pragma once

#include "base/search_stop.hpp"
#include "os/unloading.hpp"

#include <pthread.h>

#include <list>
#include <mutex>
#include <new>

namespace graft::host {

/// A `T` for each thread. It stands in for a thread_local with a destructor, which would keep the
/// host's library in memory. A `T` is destroyed as its thread ends, or else by the thread that
/// unloads the library.
template <class T>
class PerThread : SearchStop {
public:
    static T& mine() {
        PerThread& all = ProcessWide<PerThread>::get();
        void* const found = ::pthread_getspecific(all.key_);
        return found != nullptr ? *static_cast<T*>(found) : all.add();
    }

    PerThread() {
        if (::pthread_key_create(&key_, remove) != 0) {
            throw std::bad_alloc();
        }
    }
    PerThread(const PerThread&) = delete;
    PerThread& operator=(const PerThread&) = delete;
    ~PerThread() { ::pthread_key_delete(key_); }

private:
    T& add() {
        const std::scoped_lock lock(mutex_);
        if (::pthread_setspecific(key_, &values_.emplace_back()) != 0) {
            values_.pop_back();
            throw std::bad_alloc();
        }
        return values_.back();
    }

    static void remove(void* value) {
        if (PerThread* const all = ProcessWide<PerThread>::find()) {
            const std::scoped_lock lock(all->mutex_);
            all->values_.remove_if([&](const T& each) { return &each == value; });
        }
    }

    pthread_key_t key_{};
    std::mutex mutex_;
    std::list<T> values_;
};

}  // namespace graft::host
