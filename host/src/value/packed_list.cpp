#include "value/packed_list.hpp"

#include "value/bytes.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// The content of `value`, which becomes an empty `T` unless it is a `T` already.
template <class T>
T& reusedAs(Value& value) {
    if (value.as<T>() == nullptr) {
        value = T();
    }
    return *value.as<T>();
}

}  // namespace

void PackedList::begin(Mark mark) {
    if (open_.empty()) {
        starts_.push_back(bytes_.size());
    }
    bytes_ += static_cast<char>(mark);  // It is also a count, which is quicker to read.
}

void PackedList::addScalar(const Value& value) {
    begin(Mark::scalar);
    putValue(bytes_, value);
}

void PackedList::addText(std::string_view text) {
    begin(Mark::text);
    putText(bytes_, text);
}

void PackedList::openList() {
    begin(Mark::list);
    open_.push_back(openKeys_.size());
}

void PackedList::openObject() {
    begin(Mark::object);
    open_.push_back(openKeys_.size());
}

void PackedList::addKey(std::string_view key) {
    std::uint32_t number = keys_[latestKey_].successor;
    if (number == 0 || keys_[number].name != key) {
        number = numberOf(key);
        keys_[latestKey_].successor = number;
    }
    latestKey_ = number;
    openKeys_.push_back(number);
    putCount(bytes_, number);
}

std::uint32_t PackedList::numberOf(std::string_view key) {
    if (const auto found = numbers_.find(key); found != numbers_.end()) {
        return found->second;
    }
    const auto number = static_cast<std::uint32_t>(keys_.size());
    keys_.push_back({std::string(key)});
    numbers_.emplace(key, number);
    return number;
}

bool PackedList::close() {
    const auto first = openKeys_.begin() + static_cast<std::ptrdiff_t>(open_.back());
    bool areDistinct =
        std::adjacent_find(first, openKeys_.end(), std::greater_equal<>()) == openKeys_.end();
    if (!areDistinct) {
        std::sort(first, openKeys_.end());
        areDistinct = std::adjacent_find(first, openKeys_.end()) == openKeys_.end();
    }
    openKeys_.erase(first, openKeys_.end());
    open_.pop_back();
    bytes_ += static_cast<char>(Mark::end);
    return areDistinct;
}

void PackedList::unpack(std::size_t index, Value& target) const {
    ByteReader bytes(std::string_view(bytes_).substr(starts_[index]));
    read(static_cast<Mark>(bytes.count()), bytes, target);
}

void PackedList::read(Mark mark, ByteReader& bytes, Value& target) const {
    std::size_t count = 0;
    if (mark == Mark::scalar) {
        target = bytes.value();
    } else if (mark == Mark::text) {
        reusedAs<std::string>(target) = bytes.text();
    } else if (mark == Mark::list) {
        auto& elements = reusedAs<Value::List>(target);
        for (Mark next{}; (next = static_cast<Mark>(bytes.count())) != Mark::end; ++count) {
            read(next, bytes, count < elements.size() ? elements[count] : elements.emplace_back());
        }
        elements.resize(count);
    } else {
        auto& members = reusedAs<Value::Object>(target);
        for (std::uint64_t key = 0; (key = bytes.count()) != 0; ++count) {
            Value::Member& member =
                count < members.size() ? members[count] : members.emplace_back();
            if (member.name != keys_[key].name) {
                member.name = keys_[key].name;
            }
            read(static_cast<Mark>(bytes.count()), bytes, member.value);
        }
        members.resize(count);
    }
}

}  // namespace graft::host
