// Refuses a plugin if a class has room between its listed members for one that is not listed.
#pragma once

#include <graft/abi/registrar.h>
#include <graft/detail/members.hpp>
#include <graft/detail/short_text.hpp>
#include <graft/detail/value_ops.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace graft::detail {

/// A listed member, and what the class that declares it may put around it.
struct Placement {
    std::size_t offset;
    std::size_t size;
    std::size_t alignment;
    /// Equal for the members of one class.
    const void* owner;
    std::size_t ownerAlignment;
};

/// Where an object has its pointers to virtual functions. Each polymorphic base brings one.
struct TablePointers {
    /// The tables of one class lie close together.
    bool isAt(std::size_t offset) const {
        constexpr std::uintptr_t reach = 1U << 24U;
        return wordAt(offset) - wordAt(0) + reach < 2 * reach;
    }

    std::uintptr_t wordAt(std::size_t offset) const {
        std::uintptr_t word = 0;
        std::char_traits<char>::copy(reinterpret_cast<char*>(&word), object + offset, sizeof(word));
        return word;
    }

    /// Where the pointers end that follow `from` with nothing but padding between.
    std::size_t skip(std::size_t from, std::size_t limit) const {
        constexpr std::size_t size = sizeof(void*);
        for (std::size_t at = (from + size - 1) / size * size;
             at + size <= limit && at < from + alignment; at += size) {
            from = isAt(at) ? at + size : from;
        }
        return from;
    }

    /// That of the class. It is zero if there is no object.
    std::size_t alignment = 0;
    const char* object = nullptr;
};

/// The position in `members` of the member after which too many bytes follow for padding, `count`
/// for a gap at the start, or more if there is none. `start` and `end` enclose the class's data.
inline std::size_t findGap(const Placement* members, std::size_t count, Placement start,
                           Placement end, TablePointers pointers) {
    for (std::size_t index = 0; index <= count; ++index) {
        const Placement& before = index < count ? members[index] : start;
        const std::size_t from = before.offset + before.size;
        const Placement* next = &end;
        for (std::size_t other = 0; other < count; ++other) {
            next = members[other].offset >= from && members[other].offset < next->offset
                       ? &members[other]
                       : next;
        }
        std::size_t alignment = next->alignment;
        if (next->owner != before.owner) {
            alignment = before.ownerAlignment > alignment ? before.ownerAlignment : alignment;
            alignment = next->ownerAlignment > alignment ? next->ownerAlignment : alignment;
        }
        if (next->offset >= pointers.skip(from, next->offset) + alignment) {
            return index;
        }
    }
    return count + 1;
}

/// Most ABIs put `next` into the padding at the end of a class that has a base.
template <class T>
struct Followed {
    [[no_unique_address]] T value;
    char next;
};

struct Padded : Types<> {
    int first;
    char last;
};

inline constexpr bool reusesPadding = sizeof(Followed<Padded>) == sizeof(Padded);

inline std::size_t offsetIn(const void* object, const void* member) {
    return static_cast<std::size_t>(static_cast<const char*>(member) -
                                    static_cast<const char*>(object));
}

template <class Owner>
inline constexpr char ownerTag = 0;

/// A polymorphic class begins with a pointer, and what follows it may lie in its padding.
template <class Owner>
inline constexpr std::size_t alignmentAround = reusesPadding&& std::is_polymorphic_v<Owner>
                                                   ? 1
                                                   : alignof(Owner);

template <class T, class Owners, class... Member>
struct GapCheck;

template <class T, class... Owner, class... Member>
struct GapCheck<T, Types<Owner...>, Member...> {
    /// With `alignas` in the class, any member may be the one that has asked for more.
    static constexpr bool isRaised = (alignof(T) > alignof(void*) || !std::is_polymorphic_v<T>)&&(
        (alignof(T) > alignof(Member)) && ...);

    static std::size_t find(TablePointers pointers) {
        const void* const* address = blankMembers<T>.at;
        const Placement members[] = {{offsetIn(&blank<T>, *address++), sizeof(Member),
                                      isRaised ? alignof(T) : alignof(Member), &ownerTag<Owner>,
                                      alignmentAround<Owner>}...};
        const Placement start{0, std::is_polymorphic_v<T> ? sizeof(void*) : 0, 1, nullptr, 1};
        const Placement end{offsetIn(&blank<Followed<T>>, &blank<Followed<T>>.value.next), 0,
                            reusesPadding ? 1 : alignof(T), &ownerTag<T>, alignmentAround<T>};
        return findGap(members, sizeof...(Member), start, end, pointers);
    }

    /// Only an object shows whether a gap is the pointer of a further base. The host reports a
    /// constructor that fails.
    static std::size_t findBesidePointers() {
        struct Room {
            alignas(T) char bytes[sizeof(T)];
        };
        auto* const room = new Room();
        std::size_t gap = sizeof...(Member) + 1;
        if (constructAt<T>(room->bytes) == GRAFT_OK) {
            gap = find({alignof(T), room->bytes});
            destroyAt<T>(room->bytes);
        }
        delete room;
        return gap;
    }

    static void run(GraftRegistrar* registrar) {
        std::size_t gap = find({});
        if constexpr (std::is_polymorphic_v<T>) {
            gap = gap <= sizeof...(Member) ? findBesidePointers() : gap;
        }
        if (gap <= sizeof...(Member)) {
            const bool isFirst = gap == sizeof...(Member);
            const ShortText text{
                typeName<T>(), " has a member that GRAFT_TYPE does not list, ",
                isFirst ? "at its start" : "after ",
                isFirst ? "" : toView(listedName(graftMemberNames(GraftListing<T>{}), gap))};
            registrar->api->fail(registrar, GRAFT_ERROR_BAD_DESCRIPTION, toText(text.view()));
        }
    }
};

using Check = void (*)(GraftRegistrar*);

/// Null unless the compiler cannot tell whether the list is whole.
template <class T, class Owners, class... Member>
constexpr Check gapCheckOf(Members<Owners, Member...>* /*members*/) {
    if constexpr (!std::is_void_v<Owners>) {
        if constexpr (Decomposition<T, Owners>::isUnchecked) {
            return &GapCheck<T, Owners, Member...>::run;
        }
    }
    return nullptr;
}

}  // namespace graft::detail
