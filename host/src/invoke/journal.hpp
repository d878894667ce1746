#pragma once

#include "invoke/invoker.hpp"

#include <graft/host/value.hpp>

#include <utility>

namespace graft::host {

/// Records all that changes a World from outside its callbacks, so that it can be replayed.
class Journal {
public:
    /// Around each such change. `input` is a list: the name of the call, and its arguments.
    virtual void beforeInput() = 0;
    virtual void afterInput(const Value& input, GraftStatus status) = 0;

    /// The address of a resource has been given out, so it may change at any time.
    virtual void watchResource(TypeIndex resource) = 0;
    /// The inputs that repeat what has been written to those resources since the last input. The
    /// caller has to keep them.
    virtual Value::List takeResourceWrites() = 0;

protected:
    Journal() = default;
    Journal(const Journal&) = default;
    Journal& operator=(const Journal&) = default;
    ~Journal() = default;
};

/// Holds a World's journal, if it has one, and knows which calls the journal records.
class ActiveJournal {
public:
    /// A journal, and the depth of callbacks at which its calls are made.
    struct Holder {
        Journal* journal = nullptr;
        unsigned depth = 0;
    };

    explicit ActiveJournal(const Invoker& invoker) : invoker_(&invoker) {}

    /// The journal for a call that is made now. It is null in a frame, and in a callback that a
    /// replay would run again.
    [[gnu::always_inline]] Journal* current() const {
        return GRAFT_RARELY(holder_.journal != nullptr) && !invoker_->inFrame() &&
                       invoker_->depth() == holder_.depth
                   ? holder_.journal
                   : nullptr;
    }
    void set(Journal* journal) { holder_ = {journal}; }

    /// Gives `journal` the calls that are made `levels` callbacks deeper, until `restore`.
    Holder replace(Journal& journal, unsigned levels) {
        return std::exchange(holder_, {&journal, invoker_->depth() + levels});
    }
    Holder suspend() { return std::exchange(holder_, {}); }
    void restore(Holder replaced) { holder_ = replaced; }

private:
    const Invoker* invoker_;
    Holder holder_;
};

/// Whether a call that ends with this status can have changed the World.
constexpr bool mayHaveChanged(GraftStatus status) {
    return status >= GRAFT_OK || status == GRAFT_ERROR_AWAKE_FAILED ||
           status == GRAFT_ERROR_VETOED || status == GRAFT_ERROR_EXCEPTION ||
           status == GRAFT_ERROR_FAULT;
}

}  // namespace graft::host
