// The tables that a plugin calls. Their entries expect a GraftWorld that is a Context.
#pragma once

#include <graft/abi/plugin.h>

namespace graft::host {

const GraftWorldApi& worldApi();

const GraftAssetsApi& assetsApi();
const GraftBuilderApi& builderApi();
const GraftClockApi& clockApi();
const GraftFieldsApi& fieldsApi();
const GraftLayersApi& layersApi();
const GraftMessagesApi& messagesApi();
const GraftPoolsApi& poolsApi();
const GraftProducersApi& producersApi();
const GraftQueriesApi& queriesApi();
const GraftServicesApi& servicesApi();
const GraftSlotsApi& slotsApi();
const GraftSwarmsApi& swarmsApi();

/// The core table's `spawn`, which is written beside the other ways to make an actor.
decltype(GraftWorldApi::spawn) spawnEntry();

}  // namespace graft::host
