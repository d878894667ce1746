// What the bytes of a shared library show, without running any of it.
#pragma once

#include "os/symbol_table.hpp"

#include <graft/host/result.hpp>

#include <string_view>

namespace graft::host {

/// Succeeds if the bytes are a whole shared library for this machine. Mapping a truncated one would
/// kill the process. The message is a predicate, to follow the file's name.
Status checkImage(std::string_view bytes);

/// Whether they begin as a library of this system does.
bool beginsLikeImage(std::string_view bytes);

// These take a whole library.

bool exportsPluginEntry(std::string_view bytes);

/// Whether the system may keep it in memory once it is closed, and run more of its code: it has a
/// thread_local with a destructor, or was linked with `nodelete`.
bool mayStayMapped(std::string_view bytes);

/// Whether it has a call that waits for a thread's end.
bool mayJoinThreads(std::string_view bytes);

/// Whether it calls a function of the program, or of the library that the host is in.
bool callsProgram(std::string_view bytes);

/// Whether it calls the Tracy profiler, which keeps the addresses of names and source locations.
bool callsTracy(std::string_view bytes);

/// The symbols' names point into `bytes`.
std::vector<SymbolTable::Symbol> symbolsOf(std::string_view bytes);

}  // namespace graft::host
