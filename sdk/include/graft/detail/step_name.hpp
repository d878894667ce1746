#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace graft::detail {

/// The name of a step of a Sequence. It is a string to the host, but needs no heap and no header.
class StepName {
public:
    static constexpr std::size_t capacity = 47;

    StepName() = default;

    /// It cuts a name that leaves no room for a number, unless it has one.
    explicit StepName(std::string_view name) {
        const bool isWhole =
            name.size() <= longest ||
            (name.size() <= capacity && name.find('#', name.size() - numberSize) <= longest);
        std::size_t size = isWhole ? name.size() : longest;
        while (size > 0 && size < name.size() && (name[size] & 0xc0) == 0x80) {
            --size;  // It would cut a letter.
        }
        size_ = static_cast<std::uint8_t>(name.copy(letters_, size));
    }

    std::string_view view() const { return {letters_, size_}; }
    std::size_t size() const { return size_; }
    char& operator[](std::size_t index) { return letters_[index]; }

    /// False, with nothing changed, if there is no room.
    bool resize(std::size_t size) {
        size_ = size <= capacity ? static_cast<std::uint8_t>(size) : size_;
        return size <= capacity;
    }

    /// Appends "#2" or the like, with four digits at most.
    void number(std::size_t turn) {
        size_ = size_ < longest ? size_ : longest;
        letters_[size_++] = '#';
        for (std::size_t place = 1000; place > 0; place /= 10) {
            if (turn >= place) {
                letters_[size_++] = static_cast<char>('0' + turn / place % 10);
            }
        }
    }

private:
    static constexpr std::uint8_t numberSize = sizeof("#9999") - 1;
    static constexpr std::uint8_t longest = capacity - numberSize;

    char letters_[capacity]{};
    std::uint8_t size_ = 0;
};

}  // namespace graft::detail
