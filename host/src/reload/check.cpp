#include "reload/check.hpp"

#include "abi/world_api.hpp"
#include "base/reports.hpp"
#include "base/text.hpp"
#include "catalog/linker.hpp"
#include "catalog/signatures.hpp"
#include "migration/risks.hpp"
#include "os/image.hpp"
#include "os/overwrite.hpp"
#include "reload/changes.hpp"
#include "reload/module.hpp"
#include "save/framing.hpp"
#include "save/restoration.hpp"
#include "types/comparison.hpp"
#include "types/layout_difference.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

/// The plugins of one file or directory, linked. The catalog is destroyed before their code.
struct PluginSet {
    std::vector<std::unique_ptr<Module>> modules;
    Descriptions descriptions;
    std::unique_ptr<Catalog> catalog;
    bool isDirectory = false;
};

Status openPluginSet(const fs::path& path, const Catalog& previous, PluginReader& reader,
                     CodeStore& codeStore, Environment& environment, PluginSet& set) {
    std::error_code unknown;
    set.isDirectory = fs::is_directory(path, unknown);
    const Result<std::vector<fs::path>> files =
        set.isDirectory ? listLibraries(path) : std::vector{path};
    if (!files) {
        return files.error();
    }
    PluginReader::Batch batch;
    for (const fs::path& file : *files) {
        const Result<BuildFilePtr> buildFile = reader.read(file, batch).build;
        if (set.isDirectory && !buildFile && buildFile.error().code == GRAFT_ERROR_NOT_A_PLUGIN) {
            continue;
        }
        Result<std::unique_ptr<Module>> module =
            buildFile ? Module::open(*buildFile, environment, codeStore) : buildFile.error();
        if (!module) {
            return module.error();
        }
        if (findPlugin(set.descriptions, (*module)->name()) != nullptr) {
            return failure(GRAFT_ERROR_DUPLICATE, "two plugins in ", utf8Of(path), " are named ",
                           (*module)->name());
        }
        set.descriptions.push_back(&set.modules.emplace_back(std::move(*module))->description());
    }
    if (set.modules.empty()) {
        return failure(GRAFT_ERROR_NOT_A_PLUGIN, "there are no plugins in ", utf8Of(path));
    }
    const NameIndex names(previous);
    Linker linker(previous, names, std::make_unique<Catalog>(previous), set.descriptions,
                  set.isDirectory ? Absences::refused : Absences::allowed);
    if (const std::optional<Refusal> refusal = linker.link()) {
        return within(refusal->error, utf8Of(path), ": ");
    }
    set.catalog = linker.finish();
    return {};
}

void planPlugins(const PluginSet& before, const PluginSet& after, Report& report) {
    using Action = Report::PluginChange::Action;
    for (const Description* plugin : before.descriptions) {
        if (findPlugin(after.descriptions, plugin->name) == nullptr) {
            report.plugins.push_back({Action::unloaded, plugin->name, plugin->version.text});
        }
    }
    for (const PluginEntry& entry : after.catalog->plugins()) {
        const Description& plugin = *entry.description;
        const bool wasThere = findPlugin(before.descriptions, plugin.name) != nullptr;
        report.plugins.push_back(
            {wasThere ? Action::reloaded : Action::loaded, plugin.name, plugin.version.text});
        report.plugins.back().hooks = hooksOf(plugin);
    }
}

/// By type: the layout that the catalog's plugins were built with, or null.
std::vector<const Type*> layoutsIn(const Catalog& catalog) {
    std::vector<const Type*> layouts(catalog.types().size());
    for (const PluginEntry& plugin : catalog.plugins()) {
        for (const auto& [id, type] : plugin.declared) {
            layouts[type.index] =
                layouts[type.index] != nullptr ? layouts[type.index] : type.layout;
        }
    }
    return layouts;
}

void findRisks(const Catalog& before, const Catalog& after, Report& report) {
    const std::vector<const Type*> oldLayouts = layoutsIn(before);
    const std::vector<const Type*> newLayouts = layoutsIn(after);
    for (std::size_t index = 0; index < before.types().size(); ++index) {
        const auto type = static_cast<TypeIndex>(index);
        const Type* from = oldLayouts[type];
        const Type* to = newLayouts[type];
        if (from == nullptr || to == nullptr || sameLayout(*from, *to)) {
            continue;
        }
        if (after.type(type).owner == noPlugin) {
            report.risks.push_back(
                failure(GRAFT_ERROR_LAYOUT_CONFLICT, to->name, " has changed (",
                        firstDifference(*from, *to),
                        "), so the reload waits for the plugin that declares it"));
        } else {
            const std::vector<Error> risks =
                risksOf(*from, after.type(type).prototype->sharedType());
            report.risks.insert(report.risks.end(), risks.begin(), risks.end());
        }
    }
}

/// For a plugin that is checked alone. In a directory, the linker has compared it with the others.
void findServiceRisks(const Description& before, const Description& after, Report& report) {
    for (const ServiceSignature& now : after.signatures) {
        const ServiceSignature* old = findSignature(before, now.name);
        if (old == nullptr || &now != findSignature(after, now.name)) {
            continue;
        }
        std::string difference = signatureDifference(*old, now);
        if (difference.empty() && now.isOffered && now.members.size() < old->members.size()) {
            difference = concat("it has lost the member ", old->members.back());
        }
        if (!difference.empty()) {
            report.risks.push_back(failure(GRAFT_ERROR_LAYOUT_CONFLICT, "the service ", now.name,
                                           " has changed (", difference,
                                           "), so the reload waits for the plugins that ",
                                           now.isOffered ? "call" : "offer", " it"));
        }
    }
}

/// Anything that is not a library is taken for a save, so that its mistakes are reported as a
/// save's.
std::optional<std::string> readIfSave(const fs::path& path) {
    Result<std::string> bytes =
        stampOf(path) && !isNamedLikeLibrary(path) ? readLastWhole(path, mostBinaryBytes) : Error();
    return bytes && !beginsLikeImage(*bytes) ? std::optional(std::move(*bytes)) : std::nullopt;
}

Status checkSave(const SaveData& save, Catalog& catalog, Environment& environment, Report& report) {
    Restoration restoration(environment, catalog, worldTables());
    Status status = restoration.run(save, Loss::refuse);
    if (status) {
        planRestore(restoration, catalog, report);
    }
    return status;
}

}  // namespace

Report checkReload(const fs::path& before, const fs::path& after, PluginReader& reader,
                   CodeStore& codeStore, Environment& environment) {
    Report report;
    PluginSet old;
    PluginSet next;
    const std::optional<std::string> save = readIfSave(before);
    const Catalog none;
    Status status =
        save ? Status() : openPluginSet(before, none, reader, codeStore, environment, old);
    status = status ? openPluginSet(after, save ? none : *old.catalog, reader, codeStore,
                                    environment, next)
                    : status;
    status = status && save ? checkSave({*save, utf8Of(before)}, *next.catalog, environment, report)
                            : status;
    if (!status) {
        return refusedFor(status.error());
    }
    report.outcome = Report::Outcome::planned;
    if (!save) {
        planPlugins(old, next, report);
        planChanges(*old.catalog, *next.catalog, report);
        findRisks(*old.catalog, *next.catalog, report);
        if (!next.isDirectory) {
            findServiceRisks(*old.descriptions.front(), *next.descriptions.front(), report);
        }
    }
    return report;
}

}  // namespace graft::host
