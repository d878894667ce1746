#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace graft::test {

/// Connects to the Tracy of this process, as its profiler does. Tracy takes one viewer in its life.
class TracyViewer {
public:
    /// Returns once Tracy has welcomed it, and so has installed its crash handler.
    TracyViewer();
    TracyViewer(const TracyViewer&) = delete;
    TracyViewer& operator=(const TracyViewer&) = delete;
    ~TracyViewer();

    /// What has happened since the last call. A zone is a line with the names of the
    /// zones around it, such as "frame/begin [graft]", and then its text. A frame mark is "mark".
    std::vector<std::string> takeEvents();

private:
    std::string receive(std::size_t size) const;
    std::string receiveBlock();
    /// Each takes its part from the front of `block`.
    void readEvent(std::string_view& block, std::vector<std::string>& events);
    void readPayload(std::string_view& block);

    int socket_ = -1;
    /// The end of the stream so far, which a compressed block may refer to.
    std::string dictionary_;
    std::string payload_;
    std::vector<std::string> open_;
};

}  // namespace graft::test
