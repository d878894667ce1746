#include "chrome_trace.hpp"

#include <graft/host/json.hpp>
#include <graft/host/paths.hpp>

#include <iomanip>

namespace graft::sandbox {

ChromeTrace::ChromeTrace() {
    stream_ << std::fixed << std::setprecision(3)
            << R"([{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"game"}})";
}

host::Status ChromeTrace::open(const std::filesystem::path& file) {
    file_ = file;
    stream_.rdbuf(written_.open(file, std::ios::out | std::ios::binary));
    stream_ << std::move(waiting_).str();
    return status();
}

host::Status ChromeTrace::close() {
    if (!written_.is_open()) {
        return {};
    }
    stream_ << "]\n";
    if (written_.close() == nullptr) {
        stream_.setstate(std::ios::failbit);
    }
    return status();
}

host::Status ChromeTrace::status() {
    error_ = stream_ || error_ != 0 ? error_ : errno;
    return stream_ ? host::Status()
                   : host::Error{GRAFT_ERROR_IO, "cannot write " + host::utf8Of(file_) + ": " +
                                                     std::generic_category().message(error_)};
}

void ChromeTrace::beginEvent(char phase) {
    const std::chrono::duration<double, std::micro> time =
        std::chrono::steady_clock::now() - start_;
    error_ = stream_ || error_ != 0 ? error_ : errno;
    stream_ << ",\n"
            << R"({"ph":")" << phase << R"(","pid":1,"tid":1,"ts":)" << time.count();
}

void ChromeTrace::begin(const host::Zone& zone) {
    beginEvent('B');
    std::string name(zone.type);
    name.append(name.empty() ? "" : " ").append(zone.name);
    stream_ << R"(,"name":)" << host::toJson(name) << R"(,"cat":)"
            << host::toJson(std::string(zone.plugin.empty() ? "graft" : zone.plugin))
            << R"(,"args":{"frame":)" << zone.frame;
    if (zone.actor != 0) {
        stream_ << R"(,"actor":)"
                << host::toJson(zone.actorName.empty() ? host::formatHandle(zone.actor)
                                                       : std::string(zone.actorName));
    }
    stream_ << "}}";
}

void ChromeTrace::end() {
    beginEvent('E');
    stream_ << '}';
}

}  // namespace graft::sandbox
