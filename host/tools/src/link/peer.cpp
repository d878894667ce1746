#include "link/peer.hpp"

#include <graft/host/json.hpp>
#include <graft/tools/line_reader.hpp>

namespace graft::tools {
namespace {

constexpr std::size_t mostWaitingBytes = std::size_t{4} << 20U;

/// Roughly what it takes in memory.
std::size_t bytesOf(const host::Value& value) {
    std::size_t bytes = sizeof(value);
    if (const auto* text = value.as<std::string>()) {
        bytes += text->size();
    } else if (const auto* list = value.as<host::Value::List>()) {
        for (const host::Value& element : *list) {
            bytes += bytesOf(element);
        }
    } else if (const auto* object = value.as<host::Value::Object>()) {
        for (const host::Value::Member& member : *object) {
            bytes += sizeof(std::string) + member.name.size() + bytesOf(member.value);
        }
    }
    return bytes;
}

}  // namespace

Peer::Peer(LocalStream stream, std::function<void()> wake)
    : stream_(std::move(stream)),
      wake_(std::move(wake)),
      reader_([this] { runThread(&Peer::readLines); }) {
    try {
        writer_ = std::thread([this] { runThread(&Peer::writeMessages); });
    } catch (...) {
        stop();
        reader_.join();
        throw;
    }
}

Peer::~Peer() {
    stop();
    reader_.join();
    writer_.join();
}

void Peer::stop() {
    stream_.cancel();
    finish();
}

void Peer::runThread(void (Peer::*body)()) {
    try {
        (this->*body)();
    } catch (const std::bad_alloc&) {
        stop();  // The client goes, and the game stays.
    }
    --running_;
    wake_();
}

void Peer::readLines() {
    LineReader reader;
    std::string buffer(std::size_t{1} << 16U, '\0');
    while (const std::size_t count = stream_.read(buffer)) {
        std::deque<std::string> lines;
        reader.add(std::string_view(buffer).substr(0, count),
                   [&](std::string line) { lines.push_back(std::move(line)); });
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return bytesOfLines_ < mostWaitingBytes || isFinishing_; });
        if (isFinishing_) {
            return;
        }
        for (std::string& line : lines) {
            bytesOfLines_ += sizeof(std::string) + line.size();
            lines_.push_back(std::move(line));
        }
        lock.unlock();
        wake_();
    }
    const std::scoped_lock lock(mutex_);
    hasInputEnded_ = true;
    wasCutShort_ = !reader.rest().empty();
}

// Messages for a client that has gone are dropped, so that the lines which it has sent still run.
void Peer::writeMessages() {
    bool isHeard = true;
    std::unique_lock lock(mutex_);
    for (;;) {
        changed_.wait(lock, [&] { return !messages_.empty() || isFinishing_; });
        if (messages_.empty()) {
            stream_.cancel();
            return;
        }
        auto [message, bytes] = std::move(messages_.front());
        messages_.pop_front();
        lock.unlock();
        isHeard = isHeard && stream_.write(host::toJson(message) + "\n");
        message = {};
        lock.lock();
        if (std::exchange(bytesOfMessages_, bytesOfMessages_ - bytes) >= mostWaitingBytes) {
            wake_();
        }
    }
}

bool Peer::hasRoom() const {
    const std::scoped_lock lock(mutex_);
    return bytesOfMessages_ < mostWaitingBytes;
}

std::optional<std::string> Peer::takeLine() {
    const std::scoped_lock lock(mutex_);
    if (lines_.empty()) {
        return std::nullopt;
    }
    std::string line = std::move(lines_.front());
    lines_.pop_front();
    if (std::exchange(bytesOfLines_, bytesOfLines_ - sizeof(std::string) - line.size()) >=
        mostWaitingBytes) {
        changed_.notify_all();
    }
    return line;
}

void Peer::send(host::Value message) {
    const std::size_t bytes = bytesOf(message);
    const std::scoped_lock lock(mutex_);
    messages_.emplace_back(std::move(message), bytes);
    bytesOfMessages_ += bytes;
    changed_.notify_all();
}

bool Peer::hasNoMoreLines() const {
    const std::scoped_lock lock(mutex_);
    return isFinishing_ || (hasInputEnded_ && lines_.empty());
}

bool Peer::wasCutShort() const {
    const std::scoped_lock lock(mutex_);
    return wasCutShort_;
}

void Peer::finish() {
    const std::scoped_lock lock(mutex_);
    isFinishing_ = true;
    changed_.notify_all();
}

}  // namespace graft::tools
