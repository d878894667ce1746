// Copies the members of the kinds of state into a checkpoint, and back.
#pragma once

#include "base/piece.hpp"
#include "value/bytes.hpp"

#include <boost/pfr/core.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

namespace graft::host {

/// The members of all kinds: a piece for each call of `StateCopier::copy`.
struct KindsCopy {
    std::vector<Piece> pieces;
    /// The texts that the pieces refer to by their addresses.
    std::vector<std::shared_ptr<const std::string>> texts;
};

/// A member may be a number, a standard container, an aggregate, or a class with `copiedMembers()`.
/// It may hold the indices of the catalog and of the storage, but no pointer. A `string_view` comes
/// back empty.
class StateCopier {
public:
    /// Copies into `copy`, and keeps those of its pieces that have not changed.
    StateCopier(KindsCopy& copy, PieceBytes& counted) : made_(&copy), counted_(&counted) {
        copy.texts.clear();
    }
    /// Prepares to restore the pieces in which `wanted` differs from `present`.
    StateCopier(const KindsCopy& wanted, const KindsCopy& present)
        : wanted_(&wanted), present_(&present) {}

    template <class... Members>
    void copy(Members&... members) {
        const std::size_t index = next_++;
        if (made_ != nullptr) {
            made_->pieces.resize(std::max(made_->pieces.size(), next_));
            PieceWriter out(made_->pieces[index], *counted_);
            (write(out, members), ...);
            made_->pieces[index] = out.finish();
        } else if (index >= present_->pieces.size() ||
                   wanted_->pieces[index] != present_->pieces[index]) {
            ByteReader in(wanted_->pieces[index].bytes());
            (stage(in, members), ...);
        }
    }

    /// Only this changes the members. It allocates nothing.
    void commit() const noexcept {
        for (const std::function<void()>& step : steps_) {
            step();
        }
    }

private:
    using Text = std::shared_ptr<const std::string>;

    template <class T>
    static constexpr bool isBytes =
        !std::is_pointer_v<T> && !std::is_same_v<T, std::string_view> &&
        (std::is_floating_point_v<T> || std::has_unique_object_representations_v<T>);
    template <class T>
    static constexpr bool isRun = requires(T& run) {
        run.resize(0);
        requires isBytes<std::remove_pointer_t<decltype(run.data())>>;
    };

    template <class T, class Visitor>
    static void forEachPart(T& whole, Visitor visit) {
        if constexpr (requires { whole.copiedMembers(); }) {
            std::apply([&](auto&... parts) { (visit(parts), ...); }, whole.copiedMembers());
        } else if constexpr (requires { std::tuple_size<T>::value; }) {
            std::apply([&](auto&... parts) { (visit(parts), ...); }, whole);
        } else {
            boost::pfr::for_each_field(whole, [&](auto& part) { visit(part); });
        }
    }

    template <class T>
    void write(PieceWriter& out, const T& value) {
        if constexpr (isBytes<T>) {
            out.put(value);
        } else if constexpr (isRun<T>) {
            out.put(value.size());
            out.append(value.data(), value.size() * sizeof(*value.data()));
        } else if constexpr (requires { typename T::allocator_type; }) {
            out.put(value.size());
            for (const auto& element : value) {
                write(out, element);
            }
        } else {
            forEachPart(const_cast<T&>(value), [&](const auto& part) { this->write(out, part); });
        }
    }
    template <class T>
    void write(PieceWriter& out, const std::optional<T>& value) {
        out.put(value.has_value());
        if (value) {
            write(out, *value);
        }
    }
    template <class... Choices>
    void write(PieceWriter& out, const std::variant<Choices...>& value) {
        out.put(value.index());
        std::visit([&](const auto& held) { this->write(out, held); }, value);
    }
    void write(PieceWriter& out, const std::filesystem::path& path) { write(out, path.native()); }
    void write(PieceWriter& out, const Text& text) {
        out.put(reinterpret_cast<std::uintptr_t>(made_->texts.emplace_back(text).get()));
    }
    void write(PieceWriter& /*out*/, std::string_view /*text*/) {}

    /// `value` is new.
    template <class T>
    void read(ByteReader& in, T& value) {
        if constexpr (isBytes<T>) {
            in.bytes(sizeof(value)).copy(reinterpret_cast<char*>(&value), sizeof(value));
        } else if constexpr (isRun<T>) {
            fillRun(value, takeRun<T>(in));
        } else if constexpr (requires { typename T::allocator_type; }) {
            value.clear();
            for (auto left = in.take<std::size_t>(); left > 0; --left) {
                readElement(in, value);
            }
        } else {
            forEachPart(value, [&](auto& part) { this->read(in, part); });
        }
    }
    template <class T>
    void read(ByteReader& in, std::optional<T>& value) {
        in.take<bool>() ? read(in, value.emplace()) : value.reset();
    }
    template <class... Choices>
    void read(ByteReader& in, std::variant<Choices...>& value) {
        auto index = in.take<std::size_t>();
        ((index-- == 0 ? read(in, value.template emplace<Choices>()) : void()), ...);
    }
    void read(ByteReader& in, std::filesystem::path& path) {
        std::filesystem::path::string_type text;
        read(in, text);
        path = std::move(text);
    }
    void read(ByteReader& in, Text& text) {
        const auto address = in.take<std::uintptr_t>();
        text = *std::ranges::find(wanted_->texts, address, [](const Text& each) {
            return reinterpret_cast<std::uintptr_t>(each.get());
        });
    }
    void read(ByteReader& /*in*/, std::string_view& /*text*/) {}

    template <class Container>
    void readElement(ByteReader& in, Container& container) {
        if constexpr (requires { typename Container::key_type; }) {
            typename Container::key_type key{};
            read(in, key);
            if constexpr (requires { typename Container::mapped_type; }) {
                read(in, container.try_emplace(container.end(), std::move(key))->second);
            } else {
                container.insert(container.end(), std::move(key));
            }
        } else {
            read(in, container.emplace_back());
        }
    }

    template <class Run>
    static std::string_view takeRun(ByteReader& in) {
        return in.bytes(in.take<std::size_t>() * sizeof(typename Run::value_type));
    }
    template <class Run>
    static void fillRun(Run& run, std::string_view bytes) {
        run.resize(bytes.size() / sizeof(typename Run::value_type));
        bytes.copy(reinterpret_cast<char*>(run.data()), bytes.size());
    }

    template <class T>
    void stage(ByteReader& in, T& member) {
        if constexpr (isRun<T>) {
            // In place, so that it keeps its capacity.
            const std::string_view bytes = takeRun<T>(in);
            member.reserve(bytes.size() / sizeof(typename T::value_type));
            steps_.emplace_back([&member, bytes] { fillRun(member, bytes); });
        } else {
            std::shared_ptr<T> staged;
            if constexpr (requires { member.get_allocator(); }) {
                staged = std::make_shared<T>(member.get_allocator());
            } else {
                staged = std::make_shared<T>();
            }
            read(in, *staged);
            steps_.emplace_back([&member, staged] { std::swap(member, *staged); });
        }
    }

    KindsCopy* made_ = nullptr;
    PieceBytes* counted_ = nullptr;
    const KindsCopy* wanted_ = nullptr;
    const KindsCopy* present_ = nullptr;
    std::size_t next_ = 0;
    std::vector<std::function<void()>> steps_;
};

}  // namespace graft::host
