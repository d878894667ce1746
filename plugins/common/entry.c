/* Makes a loadable plugin of a static one, so that its sources are compiled once for both. */
#include <graft/abi/plugin.h>

const GraftPlugin* LINKED_ENTRY(void);

GRAFT_PLUGIN_ENTRY {
    return LINKED_ENTRY();
}
