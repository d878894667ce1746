#include "link/server.hpp"

#include <graft/host/json.hpp>

#include <algorithm>

namespace graft::tools {
namespace {

constexpr std::size_t mostClients = 64;

/// All clients together get a quarter of a running game's time. A client that has used too much
/// more than that has to wait, for up to a second if it is the only one.
constexpr int partsOfTime = 4;
constexpr std::chrono::milliseconds toleratedDebt(100);
constexpr std::chrono::milliseconds mostDebt(350);

/// A script may send its lines and go. A client that has left hours of work does not get them.
constexpr std::chrono::seconds mostAfterDeath(3);

}  // namespace

Server::Server(LocalListener listener, Console& console, std::function<void()> onClient)
    : listener_(std::move(listener)),
      console_(&console),
      onClient_(std::move(onClient)),
      acceptor_([this] { acceptClients(); }) {}

Server::~Server() {
    constexpr std::chrono::milliseconds grace(200);
    listener_.cancel();
    acceptor_.join();
    newcomers_.clear();
    for (Client& client : clients_) {
        if (client.session != nullptr) {
            console_->close(*client.session);
        }
        client.peer->finish();
    }
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, grace, [&] {
        return std::ranges::all_of(clients_,
                                   [](const Client& client) { return client.peer->hasFinished(); });
    });
    lock.unlock();
    clients_.clear();
}

void Server::acceptClients() {
    for (bool goesOn = true; goesOn;) {
        try {
            std::optional<LocalStream> stream = listener_.accept();
            if (goesOn = stream.has_value(); goesOn) {
                admit(std::move(*stream));
            }
        } catch (const std::exception&) {
            // For lack of memory or of threads. The client sees its stream end.
        }
    }
}

void Server::admit(LocalStream stream) {
    if (peers_ >= mostClients) {
        const host::Error full{GRAFT_ERROR_OVER_LIMIT, "the game has 64 clients already"};
        stream.write(host::toJson(messageOf(full)) + "\n");
        return;
    }
    std::list<Client> arrived;
    arrived.push_back({std::make_unique<Peer>(std::move(stream), [this] { wake(); })});
    ++peers_;
    const std::scoped_lock lock(mutex_);
    newcomers_.splice(newcomers_.end(), arrived);
    hasNews_ = true;
    woken_.notify_all();
}

void Server::wake() {
    const std::scoped_lock lock(mutex_);
    hasNews_ = true;
    woken_.notify_all();
}

void Server::adoptNewcomers() {
    std::unique_lock lock(mutex_);
    hasNews_ = false;
    const bool hasAny = !newcomers_.empty();
    while (!newcomers_.empty()) {
        Client& client = newcomers_.front();
        client.debt = leftDebt_;
        client.session = &console_->open();
        client.session->isDead = [peer = client.peer.get()] { return peer->hasHungUp(); };
        clients_.splice(clients_.end(), newcomers_, newcomers_.begin());
    }
    lock.unlock();
    if (hasAny) {
        onClient_();
    }
}

void Server::dismiss(Client& client) {
    // A dying client may have written "set hp 1" of "set hp 100".
    if (client.peer->wasCutShort() && !client.session->hasDetached) {
        client.peer->send(messageOf(host::Error{
            GRAFT_ERROR_SYNTAX, "the last line was not run, since it has no end of line"}));
    }
    client.peer->finish();
    if (console_->close(*std::exchange(client.session, nullptr))) {
        console_->services().runtime->log(
            {host::LogLevel::info, "graft",
             "the client that held the game has gone, so it runs on"});
    }
}

bool Server::serve(Client& client) try {
    Peer& peer = *client.peer;
    bool hasWorked = false;
    if (client.debt < toleratedDebt && peer.hasRoom()) {
        const std::optional<std::string> line = peer.takeLine();
        if (line) {
            peer.send(messageOf(line->size() <= Peer::longestLine
                                    ? console_->answer(*client.session, *line)
                                    : host::Error{GRAFT_ERROR_OVER_LIMIT,
                                                  "over the link, a line has at most 1 MiB"}));
        }
        std::vector<host::Value> events =
            client.session->subscriptions.takeEvents(console_->services().log);
        hasWorked = console_->compareNextValue(*client.session, events) || line;
        for (host::Value& event : events) {
            peer.send(std::move(event));
        }
    }
    if (client.session->hasDetached || peer.hasNoMoreLines() ||
        client.usedAfterDeath > mostAfterDeath) {
        dismiss(client);
    }
    return hasWorked;
} catch (const std::bad_alloc&) {
    // Its replies would no longer match its lines.
    client.peer->finish();
    return false;
}

void Server::charge(Client& client, Clock::duration used, Clock::duration counted) {
    constexpr std::chrono::milliseconds slow(1);
    client.debt = std::min<Clock::duration>(client.debt + counted, mostDebt);
    if (used > slow && client.peer->hasHungUp()) {
        client.usedAfterDeath += used;
    }
    if (client.session == nullptr) {
        leftDebt_ = std::max(leftDebt_, client.debt);
    }
}

void Server::answer(Clock::time_point end, Clock::time_point free) {
    // An engine's command may call `update`.
    if (isAnswering_) {
        return;
    }
    isAnswering_ = true;
    const std::unique_ptr<bool, void (*)(bool*)> done(&isAnswering_,
                                                      [](bool* flag) { *flag = false; });
    Clock::time_point now = Clock::now();
    const auto debtors = std::ranges::count_if(
        clients_, [](const Client& client) { return client.debt.count() > 0; });
    const Clock::duration repaid =
        (now - std::exchange(answered_, now)) / partsOfTime / std::max<std::ptrdiff_t>(debtors, 1);
    const auto repay = [&](Clock::duration& debt) {
        debt -= free != Clock::time_point::max() ? std::min(debt, repaid) : debt;
    };
    repay(leftDebt_);
    for (Client& client : clients_) {
        repay(client.debt);
    }
    adoptNewcomers();
    end += Clock::now() - now;  // A history that begins is no part of a client's time.
    now = Clock::now();

    // The clients take turns, line by line. The next call goes on where this one ends.
    for (std::size_t idle = 0; idle < clients_.size() && now < end;) {
        Client& client = clients_.front();
        idle = client.session != nullptr && serve(client) ? 0 : idle + 1;
        const Clock::time_point began = std::exchange(now, Clock::now());
        charge(client, now - began, now - std::min(now, std::max(began, free)));
        clients_.splice(clients_.end(), clients_, clients_.begin());
    }
    peers_ -= clients_.remove_if([](const Client& client) {
        return client.session == nullptr && client.peer->hasFinished();
    });
}

void Server::answerBriefly() {
    if (clients_.empty() && !hasNews_) {
        return;
    }
    const bool isStill = console_->game() == nullptr || console_->game()->isHeld();
    const Clock::time_point now = Clock::now();
    answer(now + std::chrono::milliseconds(isStill ? 8 : 2),
           isStill ? Clock::time_point::max() : now);
}

void Server::answerUntil(Clock::time_point end) {
    constexpr std::chrono::milliseconds betweenRepayments(10);
    for (Clock::time_point now = Clock::now(); now < end; now = Clock::now()) {
        const bool isStill = console_->game() == nullptr || console_->game()->isHeld();
        answer(end, isStill ? Clock::time_point::max() : end);
        std::unique_lock lock(mutex_);
        woken_.wait_until(lock, clients_.empty() ? end : std::min(end, now + betweenRepayments),
                          [&] { return hasNews_ && !isAnswering_; });
    }
}

}  // namespace graft::tools
