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
inline const GraftRegistrarApi* witnessTable = nullptr;

inline void setWitness(const GraftRegistrarApi* host) {
    __atomic_store_n(&witnessTable, host, __ATOMIC_RELAXED);
}

inline const GraftRegistrarApi* witness() {
    return __atomic_load_n(&witnessTable, __ATOMIC_RELAXED);
}
#else
inline const GraftRegistrarApi* volatile witnessTable = nullptr;

inline void setWitness(const GraftRegistrarApi* host) {
    witnessTable = host;
}

inline const GraftRegistrarApi* witness() {
    return witnessTable;
}
#endif

inline void tellWitness(GraftText what) {
    if (const GraftRegistrarApi* host = witness()) {
        host->noteException(what);
    }
}

}  // namespace graft::detail

#ifdef __ELF__
#pragma GCC visibility pop
#endif
