// A client's end of the link.
#include "system/local_socket.hpp"

#include <graft/host/json.hpp>
#include <graft/host/paths.hpp>
#include <graft/tools/channel.hpp>
#include <graft/tools/line_reader.hpp>
#include <graft/tools/members.hpp>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace graft::tools {
namespace {

/// One thread finds the game and reads from it, and another writes to it.
class AttachedChannel final : public Channel {
public:
    AttachedChannel(std::filesystem::path path, host::Result<LocalStream> first)
        : path_(std::move(path)) {
        adopt(std::move(first));
        reader_ = std::thread([this] { keepReading(); });
    }
    AttachedChannel(const AttachedChannel&) = delete;
    AttachedChannel& operator=(const AttachedChannel&) = delete;

    ~AttachedChannel() override {
        std::unique_lock lock(mutex_);
        isEnding_ = true;
        if (stream_) {
            stream_->cancel();
        }
        changed_.notify_all();
        lock.unlock();
        reader_.join();
    }

    void send(std::string line) override {
        const std::scoped_lock lock(mutex_);
        if (!stream_) {
            messages_.push_back(messageOf(host::Error{GRAFT_ERROR_IO, problem_}));
            return;
        }
        // To the console, the end of a line is the end of a command.
        std::ranges::replace(line, '\n', ' ');
        transmit(std::move(line), false);
    }

    std::optional<host::Value> receive(std::chrono::milliseconds timeout) override {
        std::unique_lock lock(mutex_);
        if (messages_.empty() && (timeout.count() == 0 || !changed_.wait_for(lock, timeout, [&] {
                return !messages_.empty();
            }))) {
            return std::nullopt;
        }
        host::Value message = std::move(messages_.front());
        messages_.pop_front();
        changed_.notify_all();
        return message;
    }

    unsigned connection() const override {
        const std::scoped_lock lock(mutex_);
        return stream_ ? connections_ : 0;
    }

    std::string problem() const override {
        const std::scoped_lock lock(mutex_);
        return stream_ ? "" : problem_;
    }

private:
    struct Asked {
        /// Only its beginning, which is enough for a subscription.
        std::string line;
        /// The channel has sent it by itself, and keeps the reply.
        bool isRenewal = false;
    };

    void transmit(std::string line, bool isRenewal) {
        constexpr std::size_t longestKept = 8192;
        asked_.push_back({line.substr(0, longestKept), isRenewal});
        unsent_.append(line).append("\n");
        changed_.notify_all();
    }

    void adopt(host::Result<LocalStream> found) {
        if (!found) {
            problem_ = "cannot attach to " + host::utf8Of(path_) + ": " + found.error().message;
            return;
        }
        stream_ = std::move(*found);
        ++connections_;
        problem_ = "the game at " + host::utf8Of(path_) + " has gone";
        for (const std::string& topic : topics_) {
            transmit("subscribe " + topic, true);
        }
    }

    void keepReading() {
        constexpr std::chrono::milliseconds betweenAttempts(100);
        for (std::unique_lock lock(mutex_); !isEnding_;) {
            if (stream_) {
                converse(*stream_, lock);
            }
            if (!changed_.wait_for(lock, betweenAttempts, [&] { return isEnding_; })) {
                adopt(LocalStream::connect(path_));
            }
        }
    }

    /// Returns when the stream has ended.
    void converse(LocalStream stream, std::unique_lock<std::mutex>& lock) {
        std::thread writer;
        lock.unlock();
        try {
            writer = std::thread([&] { keepWriting(stream); });
            readMessages(stream);
        } catch (const std::exception&) {
            // For lack of memory or of threads. It counts as a game that has gone.
        }
        stream.cancel();
        lock.lock();
        stream_.reset();
        unsent_.clear();
        for (const Asked& asked : std::exchange(asked_, {})) {
            if (!asked.isRenewal) {
                messages_.push_back(messageOf(host::Error{
                    GRAFT_ERROR_IO, problem_ + "; the command may or may not have run"}));
            }
        }
        changed_.notify_all();
        lock.unlock();
        if (writer.joinable()) {
            writer.join();
        }
        lock.lock();
    }

    void keepWriting(const LocalStream& stream) {
        for (bool isHeard = true; isHeard;) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [&] { return !unsent_.empty() || !stream_; });
            const std::string bytes = std::exchange(unsent_, {});
            lock.unlock();
            isHeard = !bytes.empty() && stream.write(bytes);
        }
    }

    void readMessages(const LocalStream& stream) {
        constexpr std::size_t longestMessage = std::size_t{1} << 30U;
        LineReader reader(longestMessage);
        std::string buffer(std::size_t{1} << 18U, '\0');
        while (const std::size_t count = stream.read(buffer)) {
            reader.add(std::string_view(buffer).substr(0, count),
                       [&](const std::string& line) { take(line); });
        }
    }

    void take(const std::string& line) {
        constexpr std::size_t mostWaiting = 10'000;
        host::Result<host::Value> message = host::parseJson(line);
        const bool isAnEvent = message ? isEvent(*message) : line.starts_with(R"({"event")");
        if (!message || (!isAnEvent && message->find("ok") == nullptr)) {
            message = messageOf(host::Error{GRAFT_ERROR_SYNTAX,
                                            "the game's message cannot be read" +
                                                (message ? "" : ": " + message.error().message)});
            isAnEvent ? message->set("event", "error") : void();
        }
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return messages_.size() < mostWaiting || isEnding_; });
        if (!isAnEvent && asked_.empty()) {
            problem_ = textOf(*message, "message");  // The game says why it turns the client away.
            return;
        }
        if (!isAnEvent && !noteReply(*message)) {
            return;
        }
        messages_.push_back(std::move(*message));
        changed_.notify_all();
    }

    /// Keeps track of the subscriptions. Returns whether the reply is for the caller.
    bool noteReply(const host::Value& reply) {
        const Asked asked = std::move(asked_.front());
        asked_.pop_front();
        std::string_view topic = asked.line;
        const host::Result<std::string> name = takeWord(topic);
        if (name && isTrue(reply, "ok") && (*name == "subscribe" || *name == "unsubscribe")) {
            std::erase_if(topics_,
                          [&](const std::string& each) { return each == topic || topic.empty(); });
            *name == "subscribe" ? void(topics_.emplace_back(topic)) : void();
        }
        return !asked.isRenewal;
    }

    std::filesystem::path path_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<LocalStream> stream_;
    unsigned connections_ = 0;
    /// Why there is no game; or while there is one, what to say when it has gone.
    std::string problem_;
    std::string unsent_;
    std::deque<Asked> asked_;
    std::deque<host::Value> messages_;
    std::vector<std::string> topics_;
    bool isEnding_ = false;
    std::thread reader_;
};

}  // namespace

host::Result<std::unique_ptr<Channel>> attach(const std::filesystem::path& path) {
    host::Result<LocalStream> first = LocalStream::connect(path);
    if (!first && first.error().code == GRAFT_ERROR_INVALID_ARGUMENT) {
        return host::Error{GRAFT_ERROR_INVALID_ARGUMENT,
                           "cannot attach to " + host::utf8Of(path) + ": " + first.error().message};
    }
    // A game that is found again is looked for in the same place.
    std::error_code ignored;
    return std::unique_ptr<Channel>(std::make_unique<AttachedChannel>(
        path.has_root_path() ? path : std::filesystem::absolute(path, ignored), std::move(first)));
}

}  // namespace graft::tools
