// Contacts and vectors, as saves and recorded calls hold them.
#pragma once

#include "persist/node.hpp"

#include <graft/abi/producers.h>

namespace graft::host {

Value toValue(const GraftContact& contact);
GraftContact readContact(Node node);
Value toValue(GraftVec3 vector);
GraftVec3 readVector(Node node);

}  // namespace graft::host
