#include "bridge/entry.hpp"

namespace graft::host {

GraftStatus refuseThread(Call call) {
    if (CommandBuffer* commands = call.commands()) {
        commands->record([call] {
            call.logMistake(call.errors().fail(GRAFT_ERROR_WRONG_THREAD,
                                               "a parallel hook made a call that only the game "
                                               "thread may make, and it failed; take components as "
                                               "siblings, and resources as parameters"));
            return GRAFT_OK;
        });
    }
    return GRAFT_ERROR_WRONG_THREAD;
}

}  // namespace graft::host
