// Shows a Runtime's frames and its calls into plugins in the Tracy profiler. This header is all
// there is to it: it needs only Graft::host, and the engine's own Tracy, of version 0.9 or later.
// Without TRACY_ENABLE it needs no Tracy, and does nothing.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/runtime.hpp>

#ifdef TRACY_ENABLE
#include <tracy/TracyC.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <type_traits>
#endif

namespace graft::tools {

struct TracyOptions {
    /// Whether the end of each `World::step` is a frame mark. Turn it off if the engine has its
    /// own.
    bool marksFrames = true;
    /// Null for Tracy's main set of frames. Tracy keeps the pointer, so it has to be a literal of
    /// the engine.
    const char* frameName = nullptr;
    /// See `Profiler::perActor`.
    bool perActor = false;
    /// On Linux, Tracy's crash handler replaces the guard's when a viewer connects, and a crash in
    /// a plugin would then end the game. This puts the guard's back as the next frame begins.
    bool keepsGuard = true;
};

#ifdef TRACY_ENABLE

namespace detail {

#if defined(__linux__) && !defined(TRACY_NO_CRASH_HANDLER)

/// Remembers the guard's signal handlers, and puts them back where Tracy has replaced them.
class GuardHandlers {
public:
    GuardHandlers() {
        for (std::size_t i = 0; i < signals.size(); ++i) {
            ::sigaction(signals[i], nullptr, &actions_[i]);
        }
    }

    void restore() {
        // Tracy 0.11 changes the handlers again as its viewer leaves.
        hasHadViewer_ = hasHadViewer_ || ___tracy_connected() != 0;
        for (std::size_t i = 0; hasHadViewer_ && i < signals.size(); ++i) {
            struct sigaction present {};
            if (isLikeGuard(actions_[i]) && ::sigaction(signals[i], nullptr, &present) == 0 &&
                (present.sa_flags & SA_ONSTACK) == 0) {
                ::sigaction(signals[i], &actions_[i], nullptr);
            }
        }
    }

private:
    static constexpr std::array signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

    /// Tracy's handler has neither flag.
    static bool isLikeGuard(const struct sigaction& action) {
        return (action.sa_flags & SA_ONSTACK) != 0 && (action.sa_flags & SA_NODEFER) != 0;
    }

    std::array<struct sigaction, signals.size()> actions_{};
    bool hasHadViewer_ = false;
};

#else

class GuardHandlers {
public:
    void restore() {}
};

#endif

/// A text that is cut short where it would not fit.
class ZoneText {
public:
    /// Appends a word, unless that is empty.
    ZoneText& operator<<(std::string_view word) {
        if (!word.empty() && size_ != 0 && size_ < letters_.size()) {
            letters_[size_++] = ' ';
        }
        size_ += word.copy(letters_.data() + size_, letters_.size() - size_);
        return *this;
    }

    const char* data() const { return letters_.data(); }
    std::size_t size() const { return size_; }

private:
    std::array<char, 256> letters_{};
    std::size_t size_ = 0;
};

/// Since 0.11, Tracy's function takes a colour too.
template <class Function, class... Arguments>
std::uint64_t withAnyColour(Function function, Arguments... arguments) {
    if constexpr (std::is_invocable_v<Function, Arguments...>) {
        return function(arguments...);
    } else {
        return function(arguments..., 0U);
    }
}

}  // namespace detail

/// Is the Runtime's profiler for as long as it exists. Make it right after the Runtime, while Tracy
/// runs. It may end after the Runtime, or before it between two frames. It has to outlast any tool
/// that passes zones on to it, as Graft::tools does while it measures.
///
/// Tracy gets a copy of each name, and so holds nothing that would keep a plugin mapped. A plugin
/// that uses Tracy's macros itself does stay mapped.
class TracyProfiler final : public host::Profiler, host::RuntimeObserver {
public:
    /// Throws std::logic_error in a callback, or on another thread than the game thread.
    explicit TracyProfiler(host::Runtime& runtime, TracyOptions options = {})
        : runtime_(&runtime), options_(options) {
        if (const host::Status status = runtime.setProfiler(this); !status) {
            throw std::logic_error(status.error().message);
        }
        try {
            runtime.addObserver(*this);
        } catch (...) {
            leave();
            throw;
        }
    }
    TracyProfiler(const TracyProfiler&) = delete;
    TracyProfiler& operator=(const TracyProfiler&) = delete;
    ~TracyProfiler() override {
        if (runtime_ != nullptr) {
            leave();
            runtime_->removeObserver(*this);
        }
    }

    /// A zone's name is such as "game.Regen update", and its source file is the plugin. The actor
    /// goes into the zone's text, since a viewer can take only so many names.
    void begin(const host::Zone& zone) override {
        if (depth_++ >= open_.size()) {
            return;
        }
        const bool isFrame = zone.plugin.empty() && zone.name == "frame";
        if (isFrame && options_.keepsGuard) {
            guardHandlers_.restore();
        }
        detail::ZoneText name;
        name << zone.type << zone.name;
        detail::ZoneText source;
        source << (zone.plugin.empty() ? "graft" : zone.plugin);
        const TracyCZoneCtx context = ___tracy_emit_zone_begin_alloc(
            detail::withAnyColour(___tracy_alloc_srcloc_name, 0U, source.data(), source.size(),
                                  name.data(), name.size(), name.data(), name.size()),
            1);
        open_[depth_ - 1] = {context, isFrame};
        if (context.active != 0 && zone.actor != 0) {
            detail::ZoneText actor;
            actor << zone.actorName << host::formatHandle(zone.actor);
            ___tracy_emit_zone_text(context, actor.data(), actor.size());
        } else if (isFrame) {
            ___tracy_emit_zone_value(context, zone.frame);
        }
    }

    void end() override {
        if (--depth_ >= open_.size()) {
            return;
        }
        ___tracy_emit_zone_end(open_[depth_].context);
        if (open_[depth_].isFrame && options_.marksFrames) {
            ___tracy_emit_frame_mark(options_.frameName);
        }
    }

    bool perActor() const override { return options_.perActor; }

private:
    struct OpenZone {
        std::remove_const_t<TracyCZoneCtx> context;
        bool isFrame;
    };

    /// As the Runtime's own destructor does, this takes the game thread over if it has to.
    void leave() {
        if (runtime_->profiler() == this && runtime_->adoptThread()) {
            (void)runtime_->setProfiler(nullptr);
        }
    }

    void onRuntimeEnding() override {
        leave();
        runtime_ = nullptr;
    }

    host::Runtime* runtime_;
    TracyOptions options_;
    detail::GuardHandlers guardHandlers_;
    /// Zones that nest deeper are left out.
    std::array<OpenZone, 256> open_{};
    std::size_t depth_ = 0;
};

#else

class TracyProfiler final {
public:
    explicit TracyProfiler(host::Runtime& /*runtime*/, TracyOptions /*options*/ = {}) {}
    TracyProfiler(const TracyProfiler&) = delete;
    TracyProfiler& operator=(const TracyProfiler&) = delete;
    ~TracyProfiler() = default;
};

#endif

}  // namespace graft::tools

#include <graft/restore_macros.h>
