#pragma once

#include "support/checks.hpp"
#include "system/local_socket.hpp"

#include <array>

namespace graft::test {

/// One end of a link with no manners: it writes any bytes, and reads only when it is told to.
class RawEnd {
public:
    explicit RawEnd(tools::LocalStream stream) : stream_(std::move(stream)) {}

    /// It waits until something listens.
    static RawEnd at(const std::filesystem::path& path) {
        host::Result<tools::LocalStream> found = host::Error();
        eventually([&] { return static_cast<bool>(found = tools::LocalStream::connect(path)); });
        return RawEnd(must(found));
    }

    bool write(std::string_view bytes) const { return stream_.write(bytes); }

    /// Empty at the end of the stream.
    std::string readLine() {
        std::array<char, 1U << 14U> buffer{};
        for (std::size_t count = 1; count != 0 && rest_.find('\n') == std::string::npos;) {
            count = stream_.read(buffer);
            rest_.append(buffer.data(), count);
        }
        std::string line = rest_.substr(0, rest_.find('\n'));
        rest_.erase(0, line.size() + 1);
        return line;
    }

    std::string ask(const std::string& line) {
        write(line + "\n");
        return readLine();
    }

    const tools::LocalStream& stream() const { return stream_; }

private:
    tools::LocalStream stream_;
    std::string rest_;
};

}  // namespace graft::test
