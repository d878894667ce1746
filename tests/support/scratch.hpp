// Files for tests.
#pragma once

#include <graft/host/paths.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace graft::test {

namespace fs = std::filesystem;
using host::pathFromUtf8;
using host::utf8Of;

/// A new, empty folder that is deleted with this object.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const fs::path& path() const { return path_; }
    fs::path operator/(std::string_view name) const {
        return path_ / pathFromUtf8(name).make_preferred();
    }

private:
    fs::path path_;
};

/// A file or folder of the build, such as "samples/timers", and one of the checkout.
fs::path inBuild(std::string_view path);
fs::path inSource(std::string_view path);

/// The built library of a fixture, such as "tracer_v1".
fs::path fixture(std::string_view name);

/// Copies a fixture into `directory`, over any other version of it: "tracer_v2" becomes tracer.so.
fs::path install(std::string_view name, const fs::path& directory);

/// The same for a fixture that reads a script from its own file; see fixtures/script.hpp.
fs::path install(std::string_view name, const fs::path& directory, std::string_view script);

std::string readText(const fs::path& path);
/// Makes the folders on the way, and overwrites the file in place.
void writeText(const fs::path& path, std::string_view text);
/// Renames a file over another. Windows refuses that for as long as a watcher reads the other.
void moveOver(const fs::path& from, const fs::path& to);

}  // namespace graft::test
