#include <graft/host/paths.hpp>
#include <graft/tools/chrome_trace.hpp>

#include <array>
#include <charconv>

namespace graft::tools {

ChromeTrace::ChromeTrace() {
    host::JsonWriter event = beginEvent("M");
    event.add("name", "thread_name");
    event.add("args", host::Value::Object{{"name", "game"}});
    finish(event);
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
    finish(events_);
    stream_ << '\n';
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

host::JsonWriter ChromeTrace::beginEvent(const char* phase) {
    host::JsonWriter event(events_.next(), host::JsonWriter::object);
    event.add("ph", phase);
    event.add("pid", 1);
    event.add("tid", 1);
    return event;
}

host::JsonWriter ChromeTrace::beginTimedEvent(const char* phase) {
    const std::chrono::duration<double, std::micro> time =
        std::chrono::steady_clock::now() - start_;
    host::JsonWriter event = beginEvent(phase);
    std::array<char, 32> digits{};
    event.next("ts").append(
        digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), time.count(),
                                     std::chars_format::fixed, 3)
                           .ptr);
    return event;
}

void ChromeTrace::finish(host::JsonWriter& writer) {
    writer.close();
    stream_ << text_;
    error_ = stream_ || error_ != 0 ? error_ : errno;
    text_.clear();
}

void ChromeTrace::begin(const host::Zone& zone) {
    host::JsonWriter event = beginTimedEvent("B");
    std::string name(zone.type);
    event.add("name", name.append(name.empty() ? "" : " ").append(zone.name));
    event.add("cat", std::string(zone.plugin.empty() ? "graft" : zone.plugin));
    host::JsonWriter args(event.next("args"), host::JsonWriter::object);
    args.add("frame", zone.frame);
    if (zone.actor != 0) {
        args.add("actor", zone.actorName.empty() ? host::formatHandle(zone.actor)
                                                 : std::string(zone.actorName));
    }
    args.close();
    finish(event);
}

void ChromeTrace::end() {
    host::JsonWriter event = beginTimedEvent("E");
    finish(event);
}

}  // namespace graft::tools
