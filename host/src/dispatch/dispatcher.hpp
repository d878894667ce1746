#pragma once

#include "dispatch/activity.hpp"
#include "dispatch/creation.hpp"
#include "dispatch/edits.hpp"
#include "dispatch/errors.hpp"
#include "dispatch/invoker.hpp"
#include "dispatch/membership.hpp"
#include "dispatch/messages.hpp"
#include "dispatch/observers.hpp"
#include "dispatch/residents.hpp"
#include "dispatch/teardown.hpp"
#include "dispatch/ticker.hpp"
#include "world/storage.hpp"

#include <cstdint>
#include <string_view>

namespace graft::host {

/// One World at work: it owns the storage and the parts that call hooks, and runs them in the order
/// of a frame. The parts know each other only through their constructors' arguments.
class Dispatcher {
public:
    /// `api` is the table that plugins will be given.
    Dispatcher(const Catalog& catalog, const GraftWorldApi& api, const Logger& logger);
    Dispatcher(const Dispatcher&) = delete;
    Dispatcher& operator=(const Dispatcher&) = delete;
    ~Dispatcher() = default;

    /// Runs one frame. It fails, after finishing the frame, if a plugin faulted in it.
    Status step(double dt);

    /// The last step of a reload: welcomes the builds that have arrived.
    void activatePlugins();

    /// Tears down every actor, and sees off every plugin.
    void end();

    GraftStatus setPresented(std::string_view layer, bool presented);

    /// Asks the next flush to bring up to date whatever was parked, suspended or newly declared.
    void scheduleCatchUp() noexcept { catchUpDue_ = true; }

    std::uint64_t frame() const { return frame_; }
    double time() const { return time_; }

    Storage& storage() { return storage_; }
    const Storage& storage() const { return storage_; }
    Errors& errors() { return errors_; }
    Invoker& invoker() { return invoker_; }
    Observers& observers() { return observers_; }
    Activity& activity() { return activity_; }
    Teardown& teardown() { return teardown_; }
    Creation& creation() { return creation_; }
    Edits& edits() { return edits_; }
    const Edits& edits() const { return edits_; }
    Messages& messages() { return messages_; }
    const Messages& messages() const { return messages_; }
    Residents& residents() { return residents_; }

private:
    GraftTick advanceClock(double dt);
    void flush();
    void deliverMessages();

    const Logger* logger_;
    Storage storage_;
    Errors errors_;
    Invoker invoker_{storage_, errors_};
    Observers observers_{invoker_};
    Ticker ticker_{storage_, invoker_};
    Activity activity_{storage_, errors_, invoker_, ticker_};
    Teardown teardown_{storage_, errors_, invoker_, observers_, ticker_, activity_};
    Creation creation_{storage_, errors_, invoker_, observers_, activity_, teardown_};
    Membership membership_{storage_, errors_, invoker_, creation_, teardown_};
    Edits edits_{storage_, errors_, invoker_, observers_, membership_, *logger_};
    Messages messages_{storage_, errors_, invoker_, activity_};
    Residents residents_;
    std::uint64_t frame_ = 0;
    double time_ = 0;
    bool catchUpDue_ = false;
};

}  // namespace graft::host
