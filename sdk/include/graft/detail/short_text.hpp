#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

namespace graft::detail {

/// A message that is put together without <string>. One that grows too long is cut.
class ShortText {
public:
    ShortText(std::initializer_list<std::string_view> parts) { append(parts); }

    void append(std::initializer_list<std::string_view> parts) {
        for (const std::string_view part : parts) {
            size_ += part.copy(letters_ + size_, sizeof(letters_) - size_);
        }
    }

    std::string_view view() const { return {letters_, size_}; }

private:
    char letters_[1024]{};
    std::size_t size_ = 0;
};

}  // namespace graft::detail
