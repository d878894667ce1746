#include "viewer.hpp"

#include "loopback.hpp"
#include "support/checks.hpp"

#include <tracy/TracyC.h>
#include <common/TracyProtocol.hpp>
#include <common/TracyQueue.hpp>
#include <common/tracy_lz4.hpp>
#include <tracy/Tracy.hpp>

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace graft::test {
namespace {

void requireOfTracy(bool condition, const char* problem) {
    if (!condition) {
        throw std::runtime_error(problem);
    }
}

template <class Number>
Number numberAtFront(std::string_view bytes) {
    Number number{};
    requireOfTracy(bytes.size() >= sizeof(Number), "a number is cut short");
    std::memcpy(&number, bytes.data(), sizeof(Number));
    return number;
}

}  // namespace

TracyViewer::TracyViewer() {
    const auto connects = [this] {
        const std::optional<sockaddr_in> address = tracyAddress();
        ::close(socket_);
        socket_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        return address && ::connect(socket_, reinterpret_cast<const sockaddr*>(&*address),
                                    sizeof(*address)) == 0;
    };
    requireOfTracy(eventually(connects), "Tracy does not listen");
    const std::uint32_t version = tracy::ProtocolVersion;
    ::send(socket_, tracy::HandshakeShibboleth, tracy::HandshakeShibbolethSize, MSG_NOSIGNAL);
    ::send(socket_, &version, sizeof(version), MSG_NOSIGNAL);
    requireOfTracy(receive(1)[0] == tracy::HandshakeWelcome, "Tracy has refused the viewer");
    receive(tracy::WelcomeMessageSize);
}

TracyViewer::~TracyViewer() {
    ::close(socket_);
}

std::string TracyViewer::receive(std::size_t size) const {
    std::string bytes(size, '\0');
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = ::recv(socket_, &bytes[done], size - done, 0);
        requireOfTracy(count > 0 || (count < 0 && errno == EINTR), "Tracy has hung up");
        done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }
    return bytes;
}

std::string TracyViewer::receiveBlock() {
    const std::string packed = receive(numberAtFront<tracy::lz4sz_t>(receive(4)));
    std::string block(tracy::TargetFrameSize, '\0');
    const int size = tracy::LZ4_decompress_safe_usingDict(
        packed.data(), block.data(), static_cast<int>(packed.size()), tracy::TargetFrameSize,
        dictionary_.data(), static_cast<int>(dictionary_.size()));
    requireOfTracy(size >= 0, "a block cannot be decompressed");
    block.resize(static_cast<std::size_t>(size));
    dictionary_ += block;
    return block;
}

// Frame marks travel in another queue than zones do, so this waits for an end of each.
std::vector<std::string> TracyViewer::takeEvents() {
    ___tracy_emit_plot("the end of the zones", 0);
    ___tracy_emit_frame_mark_start("the end of the marks");
    std::vector<std::string> events;
    while (std::ranges::count(events, "end") < 2) {
        const std::string block = receiveBlock();
        for (std::string_view rest = block; !rest.empty();) {
            readEvent(rest, events);
        }
    }
    std::erase(events, "end");
    return events;
}

void TracyViewer::readPayload(std::string_view& block) {
    const auto size = numberAtFront<std::uint16_t>(block);
    payload_ = block.substr(sizeof(size), size);
    block.remove_prefix(sizeof(size) + payload_.size());
}

void TracyViewer::readEvent(std::string_view& block, std::vector<std::string>& events) {
    using tracy::QueueType;
    const auto type = static_cast<QueueType>(block.front());
    requireOfTracy(type < QueueType::NUM_TYPES, "an event is of no known type");
    const std::string_view event = block;
    block = block.substr(tracy::QueueDataSize[static_cast<std::size_t>(type)]);
    const auto beginZone = [&](const std::string& name, const std::string& source) {
        open_.push_back((open_.empty() ? "" : open_.back() + "/") + name);
        events.push_back(open_.back() + " [" + source + "]");
    };
    if (type >= QueueType::StringData || type == QueueType::SingleStringData ||
        type == QueueType::SecondStringData) {
        readPayload(block);
    } else if (type == QueueType::ZoneBeginAllocSrcLoc) {
        // A colour, a line, the function, the source file, and the name.
        const std::size_t source = payload_.find('\0', 2 * sizeof(std::uint32_t)) + 1;
        const std::size_t name = payload_.find('\0', source) + 1;
        beginZone(payload_.substr(name), payload_.substr(source, name - source - 1));
    } else if (type == QueueType::ZoneBegin) {
        // Asked for the names, Tracy would follow this same pointer. It comes after the time.
        const auto* place = std::bit_cast<const tracy::SourceLocationData*>(
            numberAtFront<std::uintptr_t>(event.substr(1 + sizeof(std::int64_t))));
        beginZone(place->name, place->file);
    } else if (type == QueueType::ZoneText) {
        events.back() += " " + payload_;
    } else if (type == QueueType::ZoneEnd) {
        requireOfTracy(!open_.empty(), "a zone has ended that never began");
        open_.pop_back();
    } else if (type == QueueType::FrameMarkMsg) {
        events.emplace_back("mark");
    } else if (type == QueueType::PlotDataDouble || type == QueueType::FrameMarkMsgStart) {
        events.emplace_back("end");
    }
}

}  // namespace graft::test
