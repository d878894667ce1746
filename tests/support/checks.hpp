// Turning results into things that a test can compare.
#pragma once

#include <graft/host/report.hpp>
#include <graft/host/result.hpp>
#include <graft/result.hpp>

#include <gtest/gtest.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace graft::test {

#ifdef _WIN32
inline constexpr bool onWindows = true;
#else
inline constexpr bool onWindows = false;
#endif

#ifdef _LIBCPP_VERSION
inline constexpr bool withLibcxx = true;
#else
inline constexpr bool withLibcxx = false;
#endif

/// The tests of the build for ARM64 run under qemu-user.
inline constexpr bool underQemu = GRAFT_UNDER_QEMU != 0;

/// Sanitizers, Wine and qemu are slow, so long tests repeat their steps less often there. The plain
/// build for Linux runs them in full.
inline constexpr bool isShortRun = GRAFT_SANITIZED != 0 || onWindows || underQemu;

/// "ok", or the error's name and message, such as "absent: hero: the actor has no t.C".
std::string outcome(const host::Status& status);
std::string outcome(const host::Report& report);
/// The same, or "queued".
std::string outcome(const Result& result);

template <class T>
std::string outcome(const host::Result<T>& result) {
    return outcome(result ? host::Status() : result.error());
}

/// For the steps that set a test up. Each throws, and so fails the test, unless it gets a success.
void must(const host::Status& status);
void must(const Result& result);
host::Report must(host::Report report);

template <class T>
T must(host::Result<T> result) {
    must(result ? host::Status() : result.error());
    return std::move(*result);
}

testing::AssertionResult contains(const std::string& text, std::string_view part);

/// Polls until `condition` holds. It gives up only after much longer than any machine needs.
bool eventually(const std::function<bool()>& condition);

}  // namespace graft::test
