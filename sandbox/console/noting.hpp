// What each command that edits leaves for `savescene` to write.
#pragma once

#include "commands.hpp"

namespace graft::sandbox {

/// This one destroys too, so as to note the children and others that go with the actor.
Reply destroyAndNote(Game& game, const Arguments& arguments);

void noteSpawn(Game& game, const Arguments& arguments, const host::Value& reply);
void noteClone(Game& game, const Arguments& arguments, const host::Value& reply);
void noteActive(Game& game, const Arguments& arguments, const host::Value& reply);
void noteComponent(Game& game, const Arguments& arguments, const host::Value& reply);
void noteField(Game& game, const Arguments& arguments, const host::Value& reply);
void noteResource(Game& game, const Arguments& arguments, const host::Value& reply);
void noteLayer(Game& game, const Arguments& arguments, const host::Value& reply);

}  // namespace graft::sandbox
