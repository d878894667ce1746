// Lets the host see where an exception was thrown. By the time one is caught, that stack is gone.
//
// The C++ runtime looks for a handler before it unwinds anything, and asks the type_info of each
// catch clause whether it matches. So a clause for a class whose type_info is written by hand runs
// code while the thrower's stack still stands. Nothing is paid until something is thrown.
// On Windows the host sees each throw by itself.
#pragma once

#include <graft/detail/host_table.hpp>

#include <typeinfo>

#if (defined(__GLIBCXX__) || defined(_LIBCPP_VERSION)) && defined(__ELF__) && \
    defined(__GXX_RTTI) && defined(__cpp_exceptions)

#pragma GCC visibility push(hidden)

namespace graft::detail {

/// Its destructor is never defined, so the compiler leaves its type_info to us.
struct ThrowTracer {
    virtual ~ThrowTracer();
};

class ThrowTracerInfo : public std::type_info {
public:
    ThrowTracerInfo() noexcept : type_info("N5graft6detail11ThrowTracerE") {}

#if defined(__GLIBCXX__)
    bool __do_catch(const type_info* /*thrown*/, void** /*object*/,
                    unsigned /*outer*/) const override{
#else
    // libc++abi asks the same slot of the virtual table, but its headers do not declare it.
    virtual bool isPointer() const {
        return false;
    }
    virtual bool isFunction() const {
        return false;
    }
    virtual bool catches(const type_info* /*thrown*/, void** /*object*/) const {
#endif
        if (const GraftRegistrarApi* host = hostTable()) {
            host->noteStack();
} return false;
}  // namespace graft::detail
}
;

[[gnu::used]] inline const ThrowTracerInfo throwTracerInfo __asm__(
    "_ZTIN5graft6detail11ThrowTracerE");

}  // namespace graft::detail

#pragma GCC visibility pop

#else

namespace graft::detail {

/// Here it is only a class that nobody throws.
struct NoThrowTracer {};
using ThrowTracer = NoThrowTracer;

}  // namespace graft::detail

#endif
