#include "reload/watch_threads.hpp"

#include "base/shared_instance.hpp"
#include "os/files.hpp"

#include <algorithm>
#include <utility>

namespace graft::host {
namespace {

constexpr std::chrono::milliseconds idleInterval{250};
constexpr std::chrono::milliseconds busyInterval{20};
/// A reader counts as held up once a turn has lasted this long.
constexpr std::chrono::milliseconds longTurn{500};
constexpr std::size_t mostReaders = 8;

}  // namespace

std::shared_ptr<WatchThreads> WatchThreads::shared() {
    return sharedInstance<WatchThreads>();
}

WatchThreads::WatchThreads() : notices_([this] { takeNotices(); }) {}

WatchThreads::~WatchThreads() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    watch_.interrupt();
    workArrived_.notify_all();
    notices_.join();
    for (std::thread& reader : readers_) {
        reader.join();
    }
}

void WatchThreads::add(Client& client, const Subject& subject) {
    std::list<Member> member{{&client}};
    const std::scoped_lock lock(mutex_);
    auto group = std::ranges::find(groups_, subject, &Group::subject);
    if (group == groups_.end()) {
        group = groups_.insert(groups_.end(), {subject});
        watch_.wake();
    }
    group->waiting.splice(group->waiting.end(), member);
    workArrived_.notify_one();
}

void WatchThreads::remove(Client& client) noexcept {
    std::unique_lock lock(mutex_);
    // Out of the lists first, so that it gets no further turn while this waits.
    for (Group& group : groups_) {
        for (std::list<Member>* members : {&group.waiting, &group.done}) {
            members->remove_if([&](const Member& member) { return member.client == &client; });
        }
    }
    turnEnded_.wait(lock, [&] {
        return std::ranges::find(groups_, &client, &Group::reading) == groups_.end();
    });
    if (groups_.remove_if([](const Group& group) {
            return group.waiting.empty() && group.done.empty() && group.reading == nullptr;
        }) != 0) {
        watch_.wake();
    }
}

void WatchThreads::takeNotices() {
    Aliases subscribed;
    for (;;) {
        try {
            subscribe(subscribed);
            addReaderIfNeeded();
            const std::vector<DirectoryWatch::Notice> notices = watch_.wait(idleInterval);
            const std::scoped_lock lock(mutex_);
            for (const DirectoryWatch::Notice& notice : notices) {
                if (const auto aliases = subscribed.find(notice.path.parent_path());
                    aliases != subscribed.end()) {
                    for (const std::filesystem::path& directory : aliases->second) {
                        noteWritten(directory, notice.path.filename());
                    }
                }
            }
        } catch (const std::exception&) {
            // There was no memory or no thread. Notices are only hints, and this tries again.
            std::this_thread::sleep_for(idleInterval);
        }
        if (const std::scoped_lock lock(mutex_); stopping_) {
            return;
        }
    }
}

// By real paths, since the system has one watch for a directory, whichever way leads to it.
void WatchThreads::subscribe(Aliases& subscribed) {
    Paths directories;
    {
        const std::scoped_lock lock(mutex_);
        for (const Group& group : groups_) {
            directories.insert(group.subject.directories.begin(), group.subject.directories.end());
        }
    }
    Aliases wanted;
    for (const std::filesystem::path& directory : directories) {
        // With the separator added, a path that ends in one has the same parent as any other.
        wanted[(realPathOf(directory) / "").parent_path()].insert(directory);
    }
    for (const auto& [directory, aliases] : subscribed) {
        if (!wanted.contains(directory)) {
            watch_.remove(directory);
        }
    }
    subscribed = std::move(wanted);
    for (const auto& [directory, aliases] : subscribed) {
        watch_.add(directory);
    }
}

void WatchThreads::noteWritten(const std::filesystem::path& directory,
                               const std::filesystem::path& name) {
    const std::filesystem::path file = directory / name;
    for (Group& group : groups_) {
        if (std::ranges::count(group.subject.directories, directory) == 0) {
            continue;
        }
        for (std::list<Member>* members : {&group.waiting, &group.done}) {
            for (Member& member : *members) {
                member.written.insert(file);
            }
        }
        group.nextRound = Clock::now();
        workArrived_.notify_one();
    }
}

void WatchThreads::addReaderIfNeeded() {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    const auto heldUp =
        static_cast<std::size_t>(std::ranges::count_if(groups_, [&](const Group& group) {
            return group.reading != nullptr && now - group.turnBegan > longTurn;
        }));
    if (heldUp == readers_.size() && heldUp < std::min(groups_.size(), mostReaders)) {
        readers_.emplace_back([this] { read(); });
    }
}

void WatchThreads::read() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        Clock::time_point wake = Clock::now() + idleInterval;
        if (Group* const group = nextGroup(wake)) {
            giveTurn(*group, lock);
        } else {
            workArrived_.wait_until(lock, wake);
        }
    }
}

WatchThreads::Group* WatchThreads::nextGroup(Clock::time_point& wake) {
    const Clock::time_point now = Clock::now();
    Group* next = nullptr;
    for (Group& group : groups_) {
        if (group.reading != nullptr || (group.waiting.empty() && group.done.empty())) {
            continue;
        }
        if (group.waiting.empty() && group.nextRound > now) {
            wake = std::min(wake, group.nextRound);
        } else if (next == nullptr || group.turnBegan < next->turnBegan) {
            next = &group;
        }
    }
    return next;
}

void WatchThreads::giveTurn(Group& group, std::unique_lock<std::mutex>& lock) {
    if (group.waiting.empty()) {
        group.waiting.swap(group.done);
        group.verdicts.clear();
        group.nextRound = Clock::time_point::max();
    }
    Client& client = *group.waiting.front().client;
    const Paths written = std::exchange(group.waiting.front().written, {});
    group.done.splice(group.done.end(), group.waiting, group.waiting.begin());
    group.reading = &client;
    group.turnBegan = Clock::now();
    lock.unlock();
    const bool isBusy = client.takeTurn(written, group.verdicts);
    lock.lock();
    group.reading = nullptr;
    group.nextRound =
        std::min(group.nextRound, Clock::now() + (isBusy ? busyInterval : idleInterval));
    turnEnded_.notify_all();
}

}  // namespace graft::host
