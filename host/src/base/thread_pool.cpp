#include "base/block_pool.hpp"
#include "base/shared_instance.hpp"

#include <graft/host/executor.hpp>

#include <boost/asio/bind_allocator.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory_resource>
#include <mutex>
#include <thread>

namespace graft::host {
namespace {

/// Memory for the pool's handlers, which one thread allocates and another frees. It is reused, so a
/// steady frame stays off the heap. The standard's synchronised pool keeps a pool for each thread,
/// and allocates when a thread first uses it.
class HandlerMemory final : public std::pmr::memory_resource {
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        const std::scoped_lock lock(mutex_);
        return pool_.allocate(bytes, alignment);
    }
    void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        const std::scoped_lock lock(mutex_);
        pool_.deallocate(memory, bytes, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    std::mutex mutex_;
    BlockPool pool_;
};

/// The threads that help game threads. Any number of pools may use them at once.
class HelperThreads {
public:
    /// The game thread is one of the workers.
    explicit HelperThreads(unsigned workers) : count_(std::clamp(workers, 1U, mostWorkers) - 1) {}

    std::size_t count() const { return count_; }

    template <class Job>
    void post(Job job) {
        if (!hasStarted_) {
            start();
        }
        const std::pmr::polymorphic_allocator<> allocator(&memory_);
        boost::asio::post(*threads_, boost::asio::bind_allocator(allocator, std::move(job)));
    }

private:
    static constexpr unsigned mostWorkers = 256;

    void start() {
        const std::scoped_lock lock(mutex_);
        if (!threads_) {
            threads_ = std::make_unique<boost::asio::thread_pool>(count_);
            hasStarted_ = true;
        }
    }

    std::size_t count_;
    std::atomic<bool> hasStarted_ = false;
    std::mutex mutex_;
    HandlerMemory memory_;
    std::unique_ptr<boost::asio::thread_pool> threads_;
};

/// The tasks of one pool's present run. The game thread and its helpers take indices from one
/// counter. A helper may arrive after the pool has ended, so it owns this too.
class PoolTasks {
public:
    void begin(std::size_t count, Executor::Task task, void* context) {
        task_ = task;
        context_ = context;
        unfinished_ = count;
        untaken_ = count;
    }

    /// Helpers that have been called, and have not arrived yet.
    std::atomic<std::size_t>& called() { return called_; }

    /// A helper that comes late finds nothing, or joins the next run.
    void work() {
        for (std::size_t left = untaken_; left != 0;) {
            if (untaken_.compare_exchange_weak(left, left - 1)) {
                task_(context_, left - 1);
                if (--unfinished_ == 0) {
                    const std::scoped_lock lock(mutex_);
                    finished_.notify_one();
                }
                left = untaken_;
            }
        }
    }

    /// The last tasks are often about to end. An atomic's own `wait` misses wake-ups under MinGW.
    void awaitHelpers() {
        constexpr int mostYields = 16;
        for (int yields = 0; unfinished_ != 0 && yields < mostYields; ++yields) {
            std::this_thread::yield();
        }
        std::unique_lock lock(mutex_);
        finished_.wait(lock, [this] { return unfinished_ == 0; });
    }

private:
    Executor::Task task_ = nullptr;
    void* context_ = nullptr;
    std::atomic<std::size_t> untaken_ = 0;
    std::atomic<std::size_t> unfinished_ = 0;
    std::atomic<std::size_t> called_ = 0;
    std::mutex mutex_;
    std::condition_variable finished_;
};

/// The game thread waits only for tasks that have been taken, never for a helper to wake up. So it
/// does not wait for helpers that are busy with another pool's tasks either.
class ThreadPool final : public Executor {
public:
    explicit ThreadPool(std::shared_ptr<HelperThreads> helpers) : helpers_(std::move(helpers)) {}

    void run(std::size_t count, Task task, void* context) override {
        tasks_->begin(count, task, context);
        const std::size_t wanted = std::min(helpers_->count(), count > 0 ? count - 1 : 0);
        for (std::size_t coming = tasks_->called(); coming < wanted; ++coming) {
            callHelper();
        }
        tasks_->work();
        tasks_->awaitHelpers();
    }

private:
    /// Without the memory for a helper, the game thread does its share.
    void callHelper() try {
        ++tasks_->called();
        helpers_->post([tasks = tasks_] {
            --tasks->called();
            tasks->work();
        });
    } catch (const std::exception&) {
        --tasks_->called();
    }

    std::shared_ptr<HelperThreads> helpers_;
    std::shared_ptr<PoolTasks> tasks_ = std::make_shared<PoolTasks>();
};

}  // namespace

std::unique_ptr<Executor> makeThreadPool(unsigned workers) {
    return std::make_unique<ThreadPool>(
        workers != 0 ? std::make_shared<HelperThreads>(workers)
                     : sharedInstance<HelperThreads>(std::thread::hardware_concurrency()));
}

}  // namespace graft::host
