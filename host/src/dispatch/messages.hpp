#pragma once

#include "dispatch/activity.hpp"
#include "dispatch/invoker.hpp"

#include <vector>

namespace graft::host {

/// A World's queue of messages.
class Messages {
public:
    struct Envelope {
        GraftActor target = 0;
        GraftActor sender = 0;
        Stashed payload;
    };

    Messages(Storage& storage, Errors& errors, Invoker& invoker, const Activity& activity)
        : storage_(&storage), errors_(&errors), invoker_(&invoker), activity_(&activity) {}

    GraftStatus send(GraftActor target, TypeIndex type, const void* payload, GraftActor sender);

    /// Delivers what is queued now. What the handlers send is left for the next pass.
    void deliverPass();

    /// Puts parked messages back at the head of the queue, after plugins have arrived.
    void unpark();

    const std::vector<Envelope>& queued() const { return queued_; }
    /// Those whose turn came while no plugin declared their type.
    const std::vector<Envelope>& parked() const { return parked_; }

private:
    void deliver(const Envelope& envelope);

    Storage* storage_;
    Errors* errors_;
    Invoker* invoker_;
    const Activity* activity_;
    std::vector<Envelope> queued_;
    std::vector<Envelope> delivering_;
    std::vector<Envelope> parked_;
};

}  // namespace graft::host
