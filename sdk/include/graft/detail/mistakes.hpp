// The compile errors about a listed type. Each is raised inside a function that GRAFT_TYPE defines,
// so that the compiler shows the user's line. Its template arguments name the type and the member.
#pragma once

#include <graft/type.hpp>

#include <cstddef>
#include <type_traits>

namespace graft::mistake {

/// Shows a member in a compiler's message.
template <auto name>
struct Member;

template <std::size_t size>
struct Name {
    constexpr explicit Name(const char* letters) {
        for (std::size_t i = 0; i + 1 < size; ++i) {
            text[i] = letters[i];
        }
    }

    char text[size]{};
};

// GRAFT_TYPE converts the user's text to a mistake, which puts the error at that text.
#if defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 12)
#define GRAFT_DETAIL_MISTAKE(Mistake, cure)                                \
    template <class Type, class... Where>                                  \
    struct Mistake {                                                       \
        __attribute__((unavailable("graft: " cure))) Mistake(const char*); \
    }
#else
#define GRAFT_DETAIL_MISTAKE(Mistake, cure)                                        \
    template <class Type, class... Where>                                          \
    struct Mistake {                                                               \
        Mistake(const char*) { static_assert(sizeof(Type) == 0, "graft: " cure); } \
    }
#endif

GRAFT_DETAIL_MISTAKE(NeedsList,
                     "only an aggregate with no data in its bases and at most 63 members lists "
                     "itself; name all data members in GRAFT_TYPE, the inherited ones too");
GRAFT_DETAIL_MISTAKE(Unreachable,
                     "this member is private, misspelt, a reference or a bit-field; for a private "
                     "one, write GRAFT_FRIEND; in the class that declares it");
GRAFT_DETAIL_MISTAKE(StaticMember, "a static member is no field; take it off the list");
GRAFT_DETAIL_MISTAKE(LeftOut,
                     "GRAFT_TYPE must list every member, the inherited ones too, or for an "
                     "aggregate with no base none at all");
GRAFT_DETAIL_MISTAKE(NoAddress,
                     "a bit-field or a member of a virtual base cannot be a field; use a whole "
                     "bool or integer, or an enum with GRAFT_FLAGS");
GRAFT_DETAIL_MISTAKE(NoDefault,
                     "a type needs a default constructor, which gives new fields their values");
GRAFT_DETAIL_MISTAKE(NotCopyable,
                     "a type must be copyable, unless a std::unique_ptr is what prevents it; wrap "
                     "a member that is not in graft::Transient<T>");
GRAFT_DETAIL_MISTAKE(ConstField, "a field cannot be const, since a reload writes it");
GRAFT_DETAIL_MISTAKE(ActorField, "a field keeps a graft::ActorRef, not a graft::Actor");
GRAFT_DETAIL_MISTAKE(UnlistedEnum, "list this enum with GRAFT_ENUM or GRAFT_FLAGS");
GRAFT_DETAIL_MISTAKE(UnlistedBase,
                     "list the class that this field points to with GRAFT_TYPE, and give it a "
                     "virtual destructor; such a field also needs RTTI");
GRAFT_DETAIL_MISTAKE(PointerInKey, "the key of a map cannot hold a std::unique_ptr");
GRAFT_DETAIL_MISTAKE(BadCodec, "Codec<T>::decode must take what encode gives, and return a T");
GRAFT_DETAIL_MISTAKE(UnsafeField,
                     "a field of this type cannot outlive a reload. List a struct with GRAFT_TYPE, "
                     "or give it a graft::Codec<T>; wrap a pointer, view or callback in "
                     "graft::Transient<T>");
GRAFT_DETAIL_MISTAKE(BadVersion, "a typeVersion starts at 1");
GRAFT_DETAIL_MISTAKE(BadMigrate, "migrate must be public, and void migrate(const graft::Stored&)");
GRAFT_DETAIL_MISTAKE(NoVersion,
                     "migrate runs only when a type's version rises; give it a static constexpr "
                     "unsigned typeVersion");
GRAFT_DETAIL_MISTAKE(BadDecode,
                     "decode must be bool decode(const graft::Stored&), and say whether it has "
                     "read the entry");

/// A warning.
template <class Type, class Function, class Hook>
struct NearlyAHook {
    [[deprecated(
        "graft: this function is nearly a hook, and is never called; give it the hook's "
        "name, or make it private")]] NearlyAHook(const char* /*name*/) {}
};

}  // namespace graft::mistake

namespace graft::detail {

/// A constant expression goes on, so that no further error follows.
template <template <class, class...> class Mistake, class T, class... Where>
constexpr void report() {
    if (!std::is_constant_evaluated()) {
        graftReport(GraftListing<T>{}, static_cast<Mistake<T, Where...>*>(nullptr));
    }
}

}  // namespace graft::detail
