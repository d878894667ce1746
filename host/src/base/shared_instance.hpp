#pragma once

#include <memory>
#include <mutex>

namespace graft::host {

/// The one T that all its present owners in this process share. If there is none, it is made from
/// the arguments. It ends with its last owner, so nothing of it is left when the host is unloaded.
template <class T, class... Arguments>
std::shared_ptr<T> sharedInstance(const Arguments&... arguments) {
    static std::mutex mutex;
    static std::weak_ptr<T> living;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<T> instance = living.lock();
    if (!instance) {
        living = instance = std::make_shared<T>(arguments...);
    }
    return instance;
}

}  // namespace graft::host
