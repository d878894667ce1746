#pragma once

#include "base/text_map.hpp"

#include <graft/host/value.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

class ByteReader;

/// A long list of values, in about a tenth of the memory that they would take as Values. It is
/// written part by part in the order of a text, and read one element at a time.
class PackedList {
public:
    PackedList() = default;
    PackedList(const PackedList&) = delete;
    PackedList(PackedList&&) = default;
    PackedList& operator=(const PackedList&) = delete;
    PackedList& operator=(PackedList&&) = default;
    ~PackedList() = default;

    std::size_t size() const { return starts_.size(); }
    /// Overwrites `target`, and reuses its memory as far as it has the element's shape.
    void unpack(std::size_t index, Value& target) const;

    /// How many lists and objects are open. Without any, the next value begins an element.
    std::size_t depth() const { return open_.size(); }
    /// For null, a boolean or a number.
    void addScalar(const Value& value);
    void addText(std::string_view text);
    void openList();
    void openObject();
    void addKey(std::string_view key);
    /// False if an object has a key twice.
    [[nodiscard]] bool close();

private:
    enum class Mark : std::uint8_t { end, scalar, text, list, object };

    struct Key {
        std::string name;
        /// The key that came after it last time. Elements are mostly alike, so that spares a
        /// search.
        std::uint32_t successor = 0;
    };

    void begin(Mark mark);
    std::uint32_t numberOf(std::string_view key);
    void read(Mark mark, ByteReader& bytes, Value& target) const;

    std::string bytes_;
    std::vector<std::size_t> starts_;
    /// A key is stored as its position here. Zero ends an object, so the first is no key.
    std::vector<Key> keys_{1};
    TextMap<std::uint32_t> numbers_;
    std::uint32_t latestKey_ = 0;
    /// The keys of the open objects, and where those of each open list or object begin.
    std::vector<std::uint32_t> openKeys_;
    std::vector<std::size_t> open_;
};

}  // namespace graft::host
