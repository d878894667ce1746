// Files for tests.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace graft::test {

namespace fs = std::filesystem;

/// A new, empty folder that is deleted with this object.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const fs::path& path() const { return path_; }
    fs::path operator/(const fs::path& name) const { return path_ / name; }

private:
    fs::path path_;
};

/// The built library of a fixture, such as "tracer_v1".
fs::path fixture(std::string_view name);

/// Copies a fixture into `directory`, over any other version of it: "tracer_v2" becomes tracer.so.
fs::path install(std::string_view name, const fs::path& directory);

/// The same for a fixture that reads a script from its own file; see fixtures/script.hpp.
fs::path install(std::string_view name, const fs::path& directory, std::string_view script);

std::string readText(const fs::path& path);
/// Makes the folders on the way, and overwrites the file in place.
void writeText(const fs::path& path, std::string_view text);

}  // namespace graft::test
