#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace graft::host {

/// Reads the bytes of a library's file, which may be cut short or hold anything.
class ImageBytes {
public:
    explicit ImageBytes(std::string_view bytes) : bytes_(bytes) {}

    std::string_view bytes() const { return bytes_; }

    bool holds(std::uint64_t offset, std::uint64_t size) const {
        return offset <= bytes_.size() && size <= bytes_.size() - offset;
    }

    std::string_view textAt(std::uint64_t offset) const {
        const std::string_view rest = bytes_.substr(std::min<std::uint64_t>(offset, bytes_.size()));
        return rest.substr(0, rest.find('\0'));
    }

    /// All zeros where the file ends before it.
    template <class Record>
    Record recordAt(std::uint64_t offset) const {
        Record record{};
        if (holds(offset, sizeof(record))) {
            bytes_.copy(reinterpret_cast<char*>(&record), sizeof(record), offset);
        }
        return record;
    }

private:
    std::string_view bytes_;
};

}  // namespace graft::host
