#pragma once

#include <graft/host/world.hpp>

#include <list>
#include <map>
#include <set>

namespace graft::host {

class Installation;

/// Sees to it that no file which a Runtime's Worlds write destroys one that is needed.
class Outputs {
public:
    Outputs(const Installation& installation, const std::list<World>& worlds)
        : installation_(&installation), worlds_(&worlds) {}

    /// World documents both.
    Status check(const std::filesystem::path& file, FileUse use) const;
    Status reserve(const std::filesystem::path& file, FileUse use);

    /// Notes the bytes of a save that was made after a fault, and knows them again.
    void noteFaulted(std::string_view save);
    bool isFaulted(std::string_view save) const;

    /// Writes such a save, and first makes a backup of the file, unless that still has what this
    /// wrote last. Gives the latest backup of the file; empty if there is none.
    Result<std::filesystem::path> writeFaulted(const std::filesystem::path& file,
                                               std::string_view save);

private:
    struct FaultedFile {
        std::optional<std::size_t> digest;
        std::filesystem::path backup;
    };

    /// What the file is to this run, such as "a scene that is loaded". Empty if it may be written.
    std::string roleOf(const std::filesystem::path& file, FileUse use) const;

    const Installation* installation_;
    const std::list<World>* worlds_;
    std::set<std::pair<std::filesystem::path, FileUse>> reserved_;
    std::set<std::size_t> faultedDigests_;
    std::map<std::filesystem::path, FaultedFile> faultedFiles_;
};

}  // namespace graft::host
