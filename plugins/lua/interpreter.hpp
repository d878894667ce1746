#pragma once

#include "heap.hpp"
#include "quota.hpp"

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <string>

namespace graft::lua {

/// A Lua state, and the limits on what runs in it.
class Interpreter {
public:
    /// Whose hook is running. The actor is null while a file's own statements run.
    struct Caller {
        Actor self;
        Script* script = nullptr;
        /// The file's account. Null for the plugin's own work, to which no frame limit applies.
        Account* account = nullptr;
        /// Null unless it is a tick hook.
        const Tick* tick = nullptr;
    };

    explicit Interpreter(World world);
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;
    ~Interpreter() = default;

    static Interpreter& of(lua_State* state) {
        return **static_cast<Interpreter**>(lua_getextraspace(state));
    }

    World world() const { return world_; }
    lua_State* state() const { return state_.get(); }

    bool isRunning() const { return run_ != nullptr; }

    /// Outside a call, it reads the limits afresh.
    Quota& quota();
    void noteRestored() { quota_.noteRestored(); }

    /// Raises an error unless a hook is running.
    const Caller& caller() const;

    /// Runs `body(lua_State*)` with an empty stack and its own budget. Returns the error, or an
    /// empty string. The error starts with a file and a line, or with `place` if no script ran.
    template <class Body>
    std::string run(const Caller& caller, const std::string& place, Body body) {
        return protect(
            caller, place, [](lua_State* state, void* kept) { (*static_cast<Body*>(kept))(state); },
            &body);
    }

    /// Gives the run its whole budget again, so that the plugin's work so far takes none of it.
    void renewBudget();

    /// Pushes the compiled file and returns true, or pushes the error and returns false.
    bool loadFile(const std::string& file, std::string_view source);

    /// Calls the compiled file at the top, and replaces it with a table of its outermost locals. A
    /// name that several locals share maps to `false`.
    void callFile();

    /// During `callFile`: calls the compiled module at the top, and replaces it with its result.
    void callModule();

    /// Counts work that was not done in Lua's own instructions, and raises an error beyond a limit.
    void charge(double instructions);

    /// As `charge`, for the plugin's own work on a script's values. It counts only towards the
    /// frame and the time.
    void chargeFrame(double instructions) {
        quota_.addInstructions(run_->caller.account, instructions);
        tick();
    }

    /// Call it before the table at the absolute index `metatable` becomes a metatable.
    void noteMetatable(int metatable);

    /// Call it before a KeyIndex or its count of scans is stored.
    void noteKeyIndex() { hasKeyIndexes_ = true; }

    /// For containers that a script can make large. They count towards its memory.
    std::pmr::memory_resource* scratch() { return &scratch_; }

    /// Raises an error about a line that is no longer running. No script may be there to catch it.
    [[noreturn]] void raiseAt(const std::string& file, int line, const std::string& message);

    /// Logs up to `longestLine` bytes, and charges for them. `about` may be null.
    void log(ActorRef about, std::string_view text);
    static constexpr std::size_t longestLine = 1U << 16U;

    /// The error when the system is out of memory, whatever the limits. It matches the host's.
    static constexpr const char* memoryRanOut = "memory ran out";

    /// Frees all garbage, and returns the bytes still in use.
    std::size_t collect();

    /// Between calls: whether a call hit the memory limit, and over half of it is still in use.
    bool takeOverfull();

private:
    using Function = void (*)(lua_State*, void*);

    class Scratch final : public std::pmr::memory_resource {
    public:
        explicit Scratch(Interpreter& interpreter) : interpreter_(&interpreter) {}

    private:
        void* do_allocate(std::size_t bytes, std::size_t alignment) override;
        void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
        bool do_is_equal(const memory_resource& other) const noexcept override {
            return this == &other;
        }

        Interpreter* interpreter_;
        std::size_t bytes_ = 0;
    };

    struct Run {
        Caller caller;
        Function function;
        void* body;
        double budget;
        /// What the run had taken before its budget was renewed.
        double spentEarlier = 0;
        /// The pending error already has its file and line.
        bool placed = false;
        /// By `raiseAt`.
        bool hasOwnPlace = false;
        bool isInFile = false;
        /// How many modules are running.
        int modules = 0;
    };

    static void* allocate(void* self, void* block, std::size_t before, std::size_t after);
    static void onEvent(lua_State* state, lua_Debug* where);
    static int onCollected(lua_State* state);
    static int enter(lua_State* state);
    static int placeError(lua_State* state);

    std::string protect(const Caller& caller, const std::string& place, Function function,
                        void* body);
    std::string errorOf(int status, const Run& run, const std::string& place) const;
    void* resize(void* block, std::size_t before, std::size_t after);
    bool mayAllocate(std::size_t had, std::size_t bytes, bool isText);
    void spend(double instructions);
    [[noreturn]] void raiseOverBudget();
    void onCount();
    void checkTime();
    /// Calls `checkTime` now and then, for steps that are too short to read the clock each time.
    void tick() {
        constexpr unsigned ticksACheck = 16;
        // Once time is up, every step must fail, or `pcall` might catch just the failing steps.
        if (++ticks_ % ticksACheck == 0 || isCheckDue_) {
            checkTime();
        }
    }
    /// See call_chains.hpp.
    bool mayHaveLongChains() const;
    void checkCallChains(lua_Debug& frame);
    void expectCallChain(std::size_t bytes);
    /// Sets Lua's hook for the events that need checks now. This restarts the hook's count.
    void setHook();
    int stride() const;
    /// Has the limits checked before the next instruction.
    void checkSoon();
    std::size_t mostBytes() const;
    std::string memoryIsRefused() const;

    World world_;
    Quota quota_;
    Heap heap_;
    Scratch scratch_{*this};
    /// A call has hit the limit. Other scripts may be the cause, so the limit rises by a quarter.
    bool overfull_ = false;
    /// The last allocation that failed was refused by the limit, and not by the system.
    bool wasRefused_ = false;
    bool isCheckDue_ = false;
    /// Instructions that have not been charged yet.
    int counted_ = 0;
    unsigned ticks_ = 0;

    bool hasKeyIndexes_ = false;
    bool hasMetatables_ = false;
    /// The stack may be growing, and Lua has not called the hook since.
    bool isCollectorHurried_ = false;
    /// No instruction has run unseen since all chains were cut, and the plugin has made no table.
    bool areChainsCut_ = false;
    /// The tables that have been read for chains since the last collection.
    std::size_t chainWork_ = 0;

    Run* run_ = nullptr;
    std::unique_ptr<lua_State, decltype(&lua_close)> state_{nullptr, lua_close};
};

}  // namespace graft::lua
