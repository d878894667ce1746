#pragma once

#include "base/block_pool.hpp"
#include "invoke/invoker.hpp"
#include "types/instance.hpp"

#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

namespace graft::host {

/// What the parallel hooks of one task have asked for, to be done later on the game thread. It
/// keeps its memory from use to use.
class CommandBuffer {
public:
    /// While one exists, `recordingFor` finds the buffer on this thread.
    class Recording {
    public:
        explicit Recording(CommandBuffer& buffer);
        Recording(const Recording&) = delete;
        Recording& operator=(const Recording&) = delete;
        ~Recording();

    private:
        CommandBuffer* outer_;
    };

    explicit CommandBuffer(Invoker& invoker) : invoker_(&invoker) {}

    /// The buffer into which this thread records for that World, or null.
    static CommandBuffer* recordingFor(const Invoker& invoker);

    /// `command()` gives a status. It may refer only to copies made by `keep`.
    template <class Command>
    void record(const Command& command) {
        commands_.push_back(
            {keep(&command, 1),
             [](const void* kept) -> GraftStatus { return (*static_cast<const Command*>(kept))(); },
             origin_});
    }
    /// For a profiler that goes by actor: the later commands are zones of that call.
    void noteOrigin(const Context& context, const Site& site) {
        const Origin origin{&context, site};
        origin_ = keep(&origin, 1);
    }

    /// Each gives a copy that lasts until the end of `apply`.
    template <class Plain>
    Plain* keep(const Plain* items, std::size_t count) {
        static_assert(std::is_trivially_copyable_v<Plain>);
        auto* copies = static_cast<Plain*>(allocate(count * sizeof(Plain), alignof(Plain)));
        std::uninitialized_copy_n(items, count, copies);
        return copies;
    }
    std::string_view keep(std::string_view text) {
        return {keep(text.data(), text.size()), text.size()};
    }
    /// Null if copying it throws.
    const void* keep(const Type& type, const void* value);

    /// The reason that the running hook gives for its failure, and the fault that it may lead to.
    void noteReason(std::string_view reason) { reason_ = keep(reason); }
    void recordFault(Context& context, const Site& site, const Incident& incident);

    /// Runs the commands in order, giving each result to `check`, and empties the buffer.
    template <class Check>
    void apply(const Errors& errors, Check check) {
        for (const Recorded& command : commands_) {
            errors.attempt([&] { check(run(command)); });
        }
        clear();
    }

private:
    struct Origin {
        const Context* context;
        Site site;
    };

    struct Recorded {
        const void* kept;
        GraftStatus (*run)(const void* kept);
        /// Mostly null.
        const Origin* origin;
    };

    struct Block {
        void* memory;
        std::size_t size;
        std::size_t alignment;
        /// Set if it holds a value that has to be destroyed.
        const Type* type;
    };

    GraftStatus run(const Recorded& command) const {
        std::optional<Invoker::ProfilerZone> measured;
        if (command.origin != nullptr) [[unlikely]] {
            measured.emplace(*invoker_, command.origin->context, command.origin->site);
        }
        return command.run(command.kept);
    }
    void* allocate(std::size_t size, std::size_t alignment);
    void clear();

    Invoker* invoker_;
    BlockPool memory_;
    std::vector<Block> blocks_;
    std::vector<Recorded> commands_;
    std::string_view reason_;
    const Origin* origin_ = nullptr;
};

}  // namespace graft::host
