#include "link/server.hpp"

#include <graft/host/paths.hpp>
#include <graft/tools/tools.hpp>

#include <algorithm>
#include <system_error>

namespace graft::tools {
namespace {

/// It may outlive its Tools, and then has no game.
class LocalChannel final : public Channel {
public:
    explicit LocalChannel(const std::shared_ptr<Console>& console)
        : console_(console), session_(&console->open()) {}
    LocalChannel(const LocalChannel&) = delete;
    LocalChannel& operator=(const LocalChannel&) = delete;
    ~LocalChannel() override {
        if (const std::shared_ptr<Console> console = console_.lock()) {
            console->close(*session_);
        }
    }

    void send(std::string line) override {
        const std::shared_ptr<Console> console = console_.lock();
        // A command that draws a window sends lines of its own, whose replies have to come later.
        std::optional<host::Value>& place = messages_.emplace_back();
        try {
            place = messageOf(console ? console->answer(*session_, line)
                                      : host::Error{GRAFT_ERROR_IO, problem()});
        } catch (const std::bad_alloc&) {
            place.emplace();  // So that the later replies can be reached.
        }
    }

    std::optional<host::Value> receive(std::chrono::milliseconds /*timeout*/) override {
        if (const std::shared_ptr<Console> console = console_.lock();
            console && messages_.empty()) {
            std::vector<host::Value> events =
                session_->subscriptions.takeEvents(console->services().log);
            while (console->compareNextValue(*session_, events)) {
            }
            std::ranges::move(events, std::back_inserter(messages_));
        }
        if (messages_.empty() || !messages_.front()) {
            return std::nullopt;
        }
        std::optional<host::Value> message = std::move(messages_.front());
        messages_.pop_front();
        return message;
    }

    unsigned connection() const override { return console_.expired() ? 0 : 1; }
    std::string problem() const override {
        return console_.expired() ? "the tools have ended" : "";
    }

private:
    std::weak_ptr<Console> console_;
    Session* session_;
    std::deque<std::optional<host::Value>> messages_;
};

}  // namespace

class Tools::State final : public host::RuntimeObserver {
public:
    State(host::Runtime& runtime, const std::atomic<bool>* interrupt)
        : console(std::make_shared<Console>(runtime, interrupt)) {
        runtime.addObserver(*this);
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() override {
        server.reset();
        console->endGames();
        if (host::Runtime* const runtime = services().runtime) {
            services().measure(Costs::Detail::off);
            services().builder ? runtime->holdLibraries(false) : void();
            runtime->removeObserver(*this);
        }
    }

    Services& services() const { return console->services(); }
    Game* game() const { return console->game(); }

    /// Does `act` if the tools can be used now, and logs its failure.
    template <class Act>
    host::Status attempt(Act act) {
        host::Status status = console->checkBetweenFrames();
        if (!status) {
            return status;
        }
        try {
            status = act();
        } catch (const std::system_error& error) {
            status = host::Error{GRAFT_ERROR_OVER_LIMIT,
                                 std::string("a thread could not be started: ") + error.what()};
        }
        if (!status) {
            services().runtime->log({host::LogLevel::error, "graft", status.error().message});
        }
        return status;
    }

    void welcomeClient() {
        hasHadClient = true;
        if (game() != nullptr) {
            (void)attempt([&] { return game()->keepHistory(); });
        }
    }

    void onLog(const host::LogEntry& entry) override try {
        services().log.add(entry);
    } catch (const std::bad_alloc&) {
        // The engine's own sink has had the entry.
    }

    void onReport(const host::Report& report) override { console->noteReport(report); }

    void onWorldOpening(const host::World& world) override {
        console->tell(&Game::noteOpening, world);
    }
    void onWorldOpened(host::World& world) override { console->tell(&Game::noteOpened, world); }
    void onWorldRolledBack(const host::World& world) override {
        console->tell(&Game::noteRolledBack, world);
    }
    void onWorldEnding(host::World& world) override { console->noteEnding(world); }

    void onRuntimeEnding() override {
        server.reset();
        services().builder.reset();
        services().measure(Costs::Detail::off);
        services().runtime = nullptr;
    }

    std::shared_ptr<Console> console;
    Session* ownSession = &console->open();
    std::optional<Server> server;
    bool hasHadClient = false;
};

Tools::Tools(host::Runtime& runtime, const std::atomic<bool>* interrupt)
    : state_(std::make_unique<State>(runtime, interrupt)) {}

Tools::~Tools() = default;

host::Status Tools::useWorld(host::World& world, const WorldSetup& setup) {
    return state_->attempt([&]() -> host::Status {
        if (isPlay() && &world == this->world()) {
            return host::Error{GRAFT_ERROR_INVALID_ARGUMENT,
                               "that World is the tools' own, of Play"};
        }
        Game& game = state_->console->choose(world, setup);
        const host::Status schema = game.updateSchema();
        const bool waits = setup.historyWaitsForClient && !state_->hasHadClient;
        const host::Status history = waits ? host::Status() : game.keepHistory();
        return schema ? history : schema;
    });
}

host::Status Tools::buildOnSave(BuildOptions options) {
    return state_->attempt([&]() -> host::Status {
        if (options.command.empty() || options.sources.empty()) {
            return host::Error{GRAFT_ERROR_INVALID_ARGUMENT,
                               "building on save needs a command and a folder of sources"};
        }
        host::Runtime* const runtime = state_->services().runtime;
        auto builder = std::make_unique<Builder>(
            std::move(options), [runtime](const host::LogEntry& entry) { runtime->log(entry); });
        host::Status status = builder->start();
        if (status) {
            state_->services().builder = std::move(builder);
            runtime->watch();
        }
        return status;
    });
}

host::Status Tools::listen(const std::filesystem::path& path) {
    return state_->attempt([&]() -> host::Status {
        const host::Result<LocalListener> listener =
            state_->server ? host::Error{GRAFT_ERROR_WRONG_PHASE, "the tools listen already"}
                           : LocalListener::open(path);
        if (!listener) {
            return host::Error{listener.error().code, "cannot listen at " + host::utf8Of(path) +
                                                          ": " + listener.error().message};
        }
        state_->server.emplace(*listener, *state_->console, [this] { state_->welcomeClient(); });
        return {};
    });
}

host::Status Tools::addCommand(Command command) {
    return state_->attempt([&] { return state_->console->addCommand(std::move(command)); });
}

host::Report Tools::update() {
    host::Report report;
    if (const host::Status status = state_->console->checkBetweenFrames(); !status) {
        report.outcome = host::Report::Outcome::refused;
        report.refusals.push_back({status.error()});
        return report;
    }
    report = state_->game() != nullptr ? state_->game()->applyChanges()
                                       : state_->services().applyChanges();
    state_->console->beginTurn();
    if (state_->server) {
        state_->server->answerBriefly();
    }
    return report;
}

host::Status Tools::step(double dt) {
    if (host::Status status = state_->console->checkBetweenFrames(); !status) {
        return status;
    }
    Game* const game = state_->game();
    if (game == nullptr) {
        return host::Error{GRAFT_ERROR_WRONG_PHASE, "the tools have no World; call useWorld"};
    }
    if (game->isHeld()) {
        return {};
    }
    state_->console->beginTurn();
    game->setDt(dt);
    return game->advance();
}

void Tools::sleepUntil(std::chrono::steady_clock::time_point time) {
    if (state_->server && state_->console->checkBetweenFrames()) {
        state_->server->answerUntil(time);
    } else {
        std::this_thread::sleep_until(time);
    }
}

host::World* Tools::world() const {
    return state_->game() != nullptr ? &state_->game()->world() : nullptr;
}

bool Tools::isHeld() const {
    return state_->game() != nullptr && state_->game()->isHeld();
}

bool Tools::isReplaying() const {
    return state_->game() != nullptr && state_->game()->isReplaying();
}

bool Tools::isPlay() const {
    return state_->game() != nullptr && state_->game()->isPlay();
}

host::FlowEvents Tools::takeFlowEvents() {
    return state_->game() != nullptr ? state_->game()->takeFlowEvents() : host::FlowEvents();
}

bool Tools::hasDiverged() const {
    return state_->game() != nullptr && state_->game()->hasDiverged();
}

bool Tools::hasUnsavedEdits() const {
    return state_->game() != nullptr && state_->game()->hasUnsavedEdits();
}

Reply Tools::run(std::string_view line) {
    return state_->console->answer(*state_->ownSession, line);
}

std::string Tools::handleOf(GraftActor actor) const {
    return state_->game() != nullptr ? state_->game()->handles().format(actor)
                                     : host::formatHandle(actor);
}

std::unique_ptr<Channel> Tools::connect() {
    return std::make_unique<LocalChannel>(state_->console);
}

}  // namespace graft::tools
