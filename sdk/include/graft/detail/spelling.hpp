// What can be told of a type without completing it.
#pragma once

#include <cstddef>
#include <string_view>

namespace graft::detail {

/// The compiler's spelling of `T` up to its template arguments, such as "std::__cxx11::list".
template <class T>
constexpr auto spelling() {
#if defined(_MSC_VER) && !defined(__clang__)
    const std::string_view signature = __FUNCSIG__;
    const std::size_t begin = signature.find(' ', signature.find("spelling<")) + 1;
#else
    const std::string_view signature = __PRETTY_FUNCTION__;
    const std::size_t begin = signature.find("T = ") + 4;
#endif
    return signature.substr(begin, signature.find_first_of("<>]", begin) - begin);
}

template <class T>
inline constexpr bool isStandard = spelling<T>().starts_with("std::");

/// Of a template that takes only types.
template <class T>
inline constexpr bool isTemplateInstance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool isTemplateInstance<Template<Arguments...>> = true;

/// Whether it is from a library whose containers never point to static data. Others do, for example
/// to spare an empty hash table its allocation.
template <class T>
inline constexpr bool isSelfContained = isStandard<T> ||
                                        spelling<T>().starts_with("boost::container::");

}  // namespace graft::detail
