#include "modules/check.hpp"

#include "bridge/world_api.hpp"
#include "modules/changes.hpp"
#include "modules/module.hpp"
#include "persist/framing.hpp"
#include "platform/image.hpp"
#include "registry/linker.hpp"
#include "registry/signatures.hpp"
#include "schema/layout_difference.hpp"
#include "schema/risks.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

/// The plugins of one file or directory, linked. The catalog goes before their code.
struct Side {
    std::vector<std::unique_ptr<Module>> modules;
    Descriptions descriptions;
    std::unique_ptr<Catalog> catalog;
    bool isWhole = false;
};

Status openSide(const fs::path& path, const Catalog& previous, CandidateMaker& maker,
                Environment& environment, Side& side) {
    std::error_code unknown;
    const bool isWhole = fs::is_directory(path, unknown);
    const Result<std::vector<fs::path>> files = isWhole ? listLibraries(path) : std::vector{path};
    if (!files) {
        return files.error();
    }
    for (const fs::path& file : *files) {
        const Result<CandidatePtr> candidate = maker.take(file);
        if (isWhole && !candidate && candidate.error().code == GRAFT_ERROR_NOT_A_PLUGIN) {
            continue;
        }
        Result<std::unique_ptr<Module>> module =
            candidate ? Module::open(*candidate, environment) : candidate.error();
        if (!module) {
            return module.error();
        }
        if (findPlugin(side.descriptions, (*module)->name()) != nullptr) {
            return failure(GRAFT_ERROR_DUPLICATE, "two plugins in ", utf8Of(path), " are named ",
                           (*module)->name());
        }
        side.descriptions.push_back(&side.modules.emplace_back(std::move(*module))->description());
    }
    if (side.modules.empty()) {
        return failure(GRAFT_ERROR_NOT_A_PLUGIN, "there are no plugins in ", utf8Of(path));
    }
    Linker linker(previous, side.descriptions, isWhole ? Absences::refused : Absences::allowed);
    if (const Objection objection = linker.link()) {
        return within(objection->error, utf8Of(path), ": ");
    }
    side.catalog = linker.finish();
    side.isWhole = isWhole;
    return {};
}

void planPlugins(const Side& before, const Side& after, Report& report) {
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

/// The layout that some plugin of the catalog was built with, or null.
const Type* layoutOf(const Catalog& catalog, TypeIndex type) {
    for (const PluginEntry& plugin : catalog.plugins()) {
        if (const auto found = plugin.declared.find(catalog.type(type).id);
            found != plugin.declared.end()) {
            return found->second.layout;
        }
    }
    return nullptr;
}

void findRisks(const Catalog& before, const Catalog& after, Report& report) {
    for (std::size_t index = 0; index < before.types().size(); ++index) {
        const auto type = static_cast<TypeIndex>(index);
        const Type* from = layoutOf(before, type);
        const Type* to = layoutOf(after, type);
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

/// For a plugin that is judged alone. In a directory, linking has compared it with all others.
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

/// Anything that is not a library is taken for a save, so that its mistakes are told as such.
std::optional<std::string> readIfSave(const fs::path& path) {
    Result<std::string> bytes =
        stampOf(path) && !isNamedLikeLibrary(path) ? readFile(path, mostBinaryBytes) : Error();
    return bytes && !beginsLikeImage(*bytes) ? std::optional(std::move(*bytes)) : std::nullopt;
}

Status checkSave(const SaveData& save, Catalog& catalog, Environment& environment, Report& report) {
    Restoration restoration(environment, catalog, worldApi());
    Status status = restoration.run(save, Loss::refuse);
    if (status) {
        planRestore(restoration, report);
    }
    return status;
}

}  // namespace

Report checkReload(const fs::path& before, const fs::path& after, CandidateMaker& maker,
                   Environment& environment) {
    Report report;
    Side old;
    Side next;
    const std::optional<std::string> save = readIfSave(before);
    const Catalog none;
    Status status = save ? Status() : openSide(before, none, maker, environment, old);
    status =
        status ? openSide(after, save ? none : *old.catalog, maker, environment, next) : status;
    status = status && save ? checkSave({*save, utf8Of(before)}, *next.catalog, environment, report)
                            : status;
    if (!status) {
        report.outcome = Report::Outcome::refused;
        report.refusals.push_back({status.error()});
        return report;
    }
    report.outcome = Report::Outcome::planned;
    if (!save) {
        planPlugins(old, next, report);
        planChanges(*old.catalog, *next.catalog, report);
        findRisks(*old.catalog, *next.catalog, report);
        if (!next.isWhole) {
            findServiceRisks(*old.descriptions.front(), *next.descriptions.front(), report);
        }
    }
    return report;
}

}  // namespace graft::host
