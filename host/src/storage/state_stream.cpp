#include "storage/state_stream.hpp"

#include "types/hash_order.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <functional>

namespace graft::host {
namespace {

template <class Number>
Value asBytes(std::span<const Number> numbers) {
    return std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());
}

template <class Number, class Read>
std::vector<Number> readNumbers(Node numbers, Read read) {
    std::vector<Number> all;
    const std::string* bytes = numbers ? numbers.value()->as<std::string>() : nullptr;
    if (bytes != nullptr && bytes->size() % sizeof(Number) == 0) {
        all.resize(bytes->size() / sizeof(Number));
        bytes->copy(reinterpret_cast<char*>(all.data()), bytes->size());
    } else {
        numbers.forEach([&](Node number) { all.push_back(read(number)); });
    }
    return all;
}

bool isAny(const Value& value) {
    return std::visit(
        []<class T>(const T& content) {
            if constexpr (requires { content.empty(); }) {
                return !content.empty();
            } else {
                return content != T();
            }
        },
        value.data());
}

/// Each bit of either argument reaches all bits of the result.
std::uint64_t mixIn(std::uint64_t digest, std::uint64_t word) {
    for (const std::uint64_t added : {word, std::uint64_t{1}, std::uint64_t{1}}) {
        digest = (digest ^ added) * 0x9e3779b97f4a7c15U;
        digest ^= digest >> 32U;
    }
    return digest;
}

struct ContentDigest {
    std::uint64_t operator()(std::monostate /*null*/) const { return 0; }
    std::uint64_t operator()(std::integral auto number) const {
        return static_cast<std::uint64_t>(number);
    }
    // All NaNs count as one, since processors give the result of 0 / 0 different bits.
    std::uint64_t operator()(float number) const {
        return std::isnan(number) ? 0x7fc00000U : std::bit_cast<std::uint32_t>(number);
    }
    std::uint64_t operator()(double number) const {
        return std::isnan(number) ? 0x7ff8000000000000U : std::bit_cast<std::uint64_t>(number);
    }
    std::uint64_t operator()(Value::Handle handle) const { return handle.actor; }
    std::uint64_t operator()(const std::string& text) const { return graftId(abiText(text)); }

    std::uint64_t operator()(const Value::List& elements) const {
        std::uint64_t digest = elements.size();
        for (const Value& element : elements) {
            digest = mixIn(digest, digestOf(element));
        }
        return digest;
    }

    std::uint64_t operator()(const Value::Object& members) const {
        std::uint64_t sum = 0;
        for (const auto& [name, value] : members) {
            sum += mixIn((*this)(name), digestOf(value));
        }
        return sum;
    }
};

}  // namespace

std::uint64_t digestOf(const Value& value) {
    return mixIn(GRAFT_ID_BASIS * (value.data().index() + 1),
                 std::visit(ContentDigest(), value.data()));
}

void setIfAny(Value& object, std::string_view key, Value value) {
    if (isAny(value)) {
        object.set(key, std::move(value));
    }
}

std::size_t readChoice(Node node, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, node.text());
    if (found == names.end()) {
        std::vector<std::string> known(names.begin(), names.end());
        std::erase(known, "");
        node.expected(concat("one of ", join(known, ", ")));
        return 0;
    }
    return static_cast<std::size_t>(found - names.begin());
}

void StateKind::restore(StateReader& /*reader*/, Node /*root*/) {}

void StateKind::restoreBeforeActors(StateReader& /*reader*/, Node /*root*/) {}

void StateWriter::put(std::string_view key, Value value) {
    putAlways(key, isAny(value) ? std::move(value) : Value());
}

void StateWriter::append(Value::List& list, Value element) const {
    list.push_back(std::move(element));
    if (isHashing()) {
        list.front() = ContentDigest()(list);
        list.resize(1);
    }
}

Value StateWriter::numbers(std::span<const Row> rows) const {
    return purpose_ == Purpose::snapshot ? asBytes(rows) : list(rows, std::identity());
}

Value StateWriter::numbers(std::span<const GraftActor> actors) const {
    return purpose_ == Purpose::snapshot
               ? asBytes(actors)
               : list(actors, [](GraftActor actor) { return Value::Handle{actor}; });
}

GraftActor StateReader::actorOf(Node handle) const {
    const GraftActor actor = readHandle(handle);
    if (storage_->actors().find(actor) == nullptr) {
        handle.fail(GRAFT_ERROR_STALE_HANDLE, "the save has no actor ", formatHandle(actor));
        return 0;
    }
    return actor;
}

void StateReader::readOrders(Node orders, const Type& type, void* value) {
    if (orders && type.kind == Kind::boxed) {
        const std::span<const Value> items = orders.elements();
        attachOrders(*static_cast<Value*>(value), {items.begin(), items.end()});
    }
}

std::vector<Row> StateReader::readRows(Node numbers) {
    return readNumbers<Row>(numbers, [](Node number) { return number.count32(); });
}

std::vector<GraftActor> StateReader::readHandles(Node numbers) {
    return readNumbers<GraftActor>(numbers, readHandle);
}

std::vector<GraftActor> StateReader::readActors(Node numbers) const {
    std::vector<GraftActor> actors = readHandles(numbers);
    std::erase_if(actors,
                  [&](GraftActor actor) { return storage_->actors().find(actor) == nullptr; });
    return actors;
}

}  // namespace graft::host
