// Refuses a plugin if a class has room between its listed members for one that is not listed.
#pragma once

#include <graft/abi/registrar.h>
#include <graft/detail/members.hpp>
#include <graft/detail/short_text.hpp>

#include <cstddef>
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

/// The position in `members` of the member after which too many bytes follow for padding, `count`
/// for a gap at the start, or more if there is none. `end` is where the data of the class ends.
inline std::size_t findGap(const Placement* members, std::size_t count, bool isPolymorphic,
                           Placement end) {
    const Placement start{0, isPolymorphic ? sizeof(void*) : 0, 1, nullptr, 1};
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
        // Each further polymorphic base brings a pointer of its own.
        const bool mayBePointers =
            isPolymorphic && next->owner != before.owner && next->offset % sizeof(void*) == 0;
        if (next->offset >= from + alignment && !mayBePointers) {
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

template <class T, class Owners, class... Member>
struct GapCheck;

template <class T, class... Owner, class... Member>
struct GapCheck<T, Types<Owner...>, Member...> {
    /// With `alignas` in the class, any member may be the one that has asked for more.
    static constexpr bool isRaised = (alignof(T) > alignof(void*) || !std::is_polymorphic_v<T>)&&(
        (alignof(T) > alignof(Member)) && ...);

    static void run(GraftRegistrar* registrar) {
        const void* const* address = blankMembers<T>.at;
        const Placement members[] = {{offsetIn(&blank<T>, *address++), sizeof(Member),
                                      isRaised ? alignof(T) : alignof(Member), &ownerTag<Owner>,
                                      alignof(Owner)}...};
        const Placement end{offsetIn(&blank<Followed<T>>, &blank<Followed<T>>.value.next), 0,
                            reusesPadding ? 1 : alignof(T), &ownerTag<T>, alignof(T)};
        const std::size_t gap = findGap(members, sizeof...(Member), std::is_polymorphic_v<T>, end);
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
