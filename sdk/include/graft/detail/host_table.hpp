// Reaches the host from where a plugin is given no table: from value operations, and from a throw.
#pragma once

#include <graft/abi/registrar.h>

// Or a new build could share the variable of an old one.
#ifdef __ELF__
#pragma GCC visibility push(hidden)
#endif

namespace graft::detail {

// The host's table, which outlasts the plugin. Runtimes on several threads may store it at once.
// The SDK does without <atomic>, which is slow to compile.
#ifdef __GNUC__
inline const GraftRegistrarApi* hostTablePointer = nullptr;

inline void setHostTable(const GraftRegistrarApi* host) {
    __atomic_store_n(&hostTablePointer, host, __ATOMIC_RELAXED);
}

inline const GraftRegistrarApi* hostTable() {
    return __atomic_load_n(&hostTablePointer, __ATOMIC_RELAXED);
}
#else
inline const GraftRegistrarApi* volatile hostTablePointer = nullptr;

inline void setHostTable(const GraftRegistrarApi* host) {
    hostTablePointer = host;
}

inline const GraftRegistrarApi* hostTable() {
    return hostTablePointer;
}
#endif

inline void noteExceptionText(GraftText what) {
    if (const GraftRegistrarApi* host = hostTable()) {
        host->noteException(what);
    }
}

}  // namespace graft::detail

#ifdef __ELF__
#pragma GCC visibility pop
#endif
