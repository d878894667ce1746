find_package(Boost 1.81 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(spdlog 1.10 REQUIRED)
find_package(Threads REQUIRED)

set(system_sources child.cpp copy_place.cpp crash_handler.cpp directory_watch.cpp durable_file.cpp
                   files.cpp guarded_call.cpp image.cpp library.cpp symbols.cpp traps.cpp
                   watchdog.cpp)
if(WIN32)
    list(APPEND system_sources dwarf_lines.cpp pe_file.cpp system.cpp)
    # ws2_32 is for Boost.Asio, which starts it even for a thread pool.
    set(system_libraries advapi32 dbghelp ws2_32)
else()
    list(APPEND system_sources paths.cpp signals.cpp stack_loan.cpp)
    find_path(BACKWARD_INCLUDE_DIR backward.hpp REQUIRED)
    find_library(DW_LIBRARY dw REQUIRED)
    set(system_libraries $<BUILD_INTERFACE:${DW_LIBRARY}> $<INSTALL_INTERFACE:dw> ${CMAKE_DL_LIBS})
endif()
list(TRANSFORM system_sources PREPEND src/platform/${GRAFT_SYSTEM}/)

# A folder includes only the folders above it here.
add_library(graft_host STATIC
    ${system_sources}
    src/platform/assets.cpp
    src/platform/backup.cpp
    src/platform/checksum.cpp
    src/platform/files.cpp
    src/platform/guard.cpp
    src/platform/guarded_call.cpp
    src/platform/incident.cpp
    src/platform/library.cpp
    src/platform/logger.cpp
    src/platform/private_copy.cpp
    src/platform/sentry.cpp
    src/platform/text.cpp
    src/platform/thread_pool.cpp
    src/platform/unicode.cpp
    src/schema/accessors.cpp
    src/schema/converter.cpp
    src/schema/decoder.cpp
    src/schema/element_matching.cpp
    src/schema/encode.cpp
    src/schema/extraction.cpp
    src/schema/field_path.cpp
    src/schema/field_returns.cpp
    src/schema/former_places.cpp
    src/schema/guide.cpp
    src/schema/instance.cpp
    src/schema/layout_difference.cpp
    src/schema/lineage.cpp
    src/schema/mention.cpp
    src/schema/migration.cpp
    src/schema/name.cpp
    src/schema/numbers.cpp
    src/schema/prototype.cpp
    src/schema/public_schema.cpp
    src/schema/relocation.cpp
    src/schema/risks.cpp
    src/schema/stored_view.cpp
    src/schema/type.cpp
    src/schema/type_diff.cpp
    src/schema/type_options.cpp
    src/schema/type_set.cpp
    src/schema/value.cpp
    src/registry/agreement.cpp
    src/registry/behaviour.cpp
    src/registry/catalog.cpp
    src/registry/description_builder.cpp
    src/registry/guests.cpp
    src/registry/linker.cpp
    src/registry/load_order.cpp
    src/registry/rebuilding.cpp
    src/registry/renames.cpp
    src/registry/shared_options.cpp
    src/registry/signatures.cpp
    src/registry/system_order.cpp
    src/world/actor_records.cpp
    src/world/column.cpp
    src/world/compaction.cpp
    src/world/component_moves.cpp
    src/world/dense_rows.cpp
    src/world/names.cpp
    src/world/parked_entries.cpp
    src/world/pools.cpp
    src/world/prefabs.cpp
    src/world/reclaim.cpp
    src/world/sparse_pool.cpp
    src/world/stash.cpp
    src/world/storage.cpp
    src/world/storage_builder.cpp
    src/world/storage_migration.cpp
    src/world/table.cpp
    src/dispatch/activity.cpp
    src/dispatch/backlog.cpp
    src/dispatch/batch.cpp
    src/dispatch/broadcasts.cpp
    src/dispatch/clock.cpp
    src/dispatch/command_buffer.cpp
    src/dispatch/contacts.cpp
    src/dispatch/creation.cpp
    src/dispatch/dispatcher.cpp
    src/dispatch/drafts.cpp
    src/dispatch/edits.cpp
    src/dispatch/fanout.cpp
    src/dispatch/faults.cpp
    src/dispatch/invoker.cpp
    src/dispatch/layer_keeper.cpp
    src/dispatch/membership.cpp
    src/dispatch/messages.cpp
    src/dispatch/observers.cpp
    src/dispatch/parking.cpp
    src/dispatch/pool_keeper.cpp
    src/dispatch/queries.cpp
    src/dispatch/requirements.cpp
    src/dispatch/residents.cpp
    src/dispatch/scenes.cpp
    src/dispatch/scripts.cpp
    src/dispatch/swarms.cpp
    src/dispatch/systems.cpp
    src/dispatch/teardown.cpp
    src/dispatch/ticker.cpp
    src/dispatch/timers.cpp
    src/dispatch/unparking.cpp
    src/dispatch/workers.cpp
    src/dispatch/writes.cpp
    src/persist/absent_names.cpp
    src/persist/actor_runs.cpp
    src/persist/by_name.cpp
    src/persist/bytes.cpp
    src/persist/comparison.cpp
    src/persist/conformer.cpp
    src/persist/contact_values.cpp
    src/persist/document.cpp
    src/persist/file_content.cpp
    src/persist/framing.cpp
    src/persist/json.cpp
    src/persist/json_save.cpp
    src/persist/moved_fields.cpp
    src/persist/node.cpp
    src/persist/recording.cpp
    src/persist/restoration.cpp
    src/persist/sampling.cpp
    src/persist/save_reader.cpp
    src/persist/save_writer.cpp
    src/persist/saved_backlog.cpp
    src/persist/saved_entries.cpp
    src/persist/saved_holdings.cpp
    src/persist/saved_queues.cpp
    src/persist/saved_state.cpp
    src/persist/scene_changes.cpp
    src/persist/scene_drafts.cpp
    src/persist/scene_edit.cpp
    src/persist/scene_format.cpp
    src/persist/scene_loader.cpp
    src/persist/scene_matching.cpp
    src/persist/scene_needs.cpp
    src/persist/scene_values.cpp
    src/persist/snapshot.cpp
    src/persist/spelling.cpp
    src/persist/stored_types.cpp
    src/persist/timeline.cpp
    src/persist/value_arrays.cpp
    src/persist/value_difference.cpp
    src/persist/world_hash.cpp
    src/bridge/argument_keeper.cpp
    src/bridge/argument_writer.cpp
    src/bridge/assets_api.cpp
    src/bridge/call.cpp
    src/bridge/clock_api.cpp
    src/bridge/creation_api.cpp
    src/bridge/datum.cpp
    src/bridge/entry.cpp
    src/bridge/events_api.cpp
    src/bridge/fields_api.cpp
    src/bridge/inputs.cpp
    src/bridge/layers_api.cpp
    src/bridge/queries_api.cpp
    src/bridge/registrar_api.cpp
    src/bridge/services_api.cpp
    src/bridge/slots_api.cpp
    src/bridge/swarms_api.cpp
    src/bridge/visit_journal.cpp
    src/bridge/world_api.cpp
    src/modules/candidate.cpp
    src/modules/changes.cpp
    src/modules/check.cpp
    src/modules/discovery.cpp
    src/modules/installation.cpp
    src/modules/loader.cpp
    src/modules/module.cpp
    src/modules/probe.cpp
    src/modules/report.cpp
    src/modules/transaction.cpp
    src/modules/watcher.cpp
    src/runtime/cast.cpp
    src/runtime/contents.cpp
    src/runtime/history.cpp
    src/runtime/outputs.cpp
    src/runtime/replayer.cpp
    src/runtime/runtime.cpp
    src/runtime/scene_files.cpp
    src/runtime/survey.cpp
    src/runtime/survey_authoring.cpp
    src/runtime/test_world.cpp
    src/runtime/understudy.cpp
    src/runtime/world.cpp
    src/runtime/world_home.cpp
    src/runtime/world_inputs.cpp
    src/runtime/world_saves.cpp)
graft_unite_folders(graft_host
    src/bridge/registrar_api.cpp src/modules/probe.cpp src/persist/json.cpp src/platform/logger.cpp
    src/platform/${GRAFT_SYSTEM}/symbols.cpp src/platform/thread_pool.cpp)
add_library(Graft::host ALIAS graft_host)
set_target_properties(graft_host PROPERTIES EXPORT_NAME host POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(graft_host
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:include>
    PRIVATE src)
if(NOT WIN32)
    target_include_directories(graft_host SYSTEM PRIVATE ${BACKWARD_INCLUDE_DIR})
    target_compile_definitions(graft_host PRIVATE BACKWARD_HAS_DW=1)
endif()
target_compile_definitions(graft_host PRIVATE BOOST_DLL_USE_STD_FS)
# Headers alone. If they were linked, the package would make its users find them too.
foreach(library Boost::headers nlohmann_json::nlohmann_json)
    target_include_directories(graft_host SYSTEM PRIVATE
                               $<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>)
endforeach()
target_link_libraries(graft_host
    PUBLIC Graft::sdk
    PRIVATE spdlog::spdlog Threads::Threads ${system_libraries})

if(GRAFT_INSTALL)
    install(DIRECTORY include/graft DESTINATION include)
    install(DIRECTORY sample/ DESTINATION share/graft/embedding)
endif()
