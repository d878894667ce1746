#include "support/scratch.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace graft::test {

Scratch::Scratch() {
    // Users' paths have spaces and other scripts in them, so these do too.
    std::string name = (fs::canonical(fs::temp_directory_path()) / "graft tëst XXXXXX").string();
    if (::mkdtemp(name.data()) == nullptr) {
        throw std::runtime_error("cannot make " + name);
    }
    path_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path fixture(std::string_view name) {
    return fs::path(GRAFT_BINARY_DIR) / "tests/fixtures" / (std::string(name) + ".so");
}

fs::path install(std::string_view name, const fs::path& directory) {
    fs::path file = directory / (std::string(name.substr(0, name.rfind("_v"))) + ".so");
    writeText(file, readText(fixture(name)));
    return file;
}

fs::path install(std::string_view name, const fs::path& directory, std::string_view script) {
    std::string bytes = readText(fixture(name));
    bytes.replace(bytes.find("<the script goes here>"), script.size() + 1,
                  std::string(script) + '\0');
    // By way of another folder, so that a watcher never sees it without the script.
    const fs::path staged = install(name, directory / "staging");
    writeText(staged, bytes);
    fs::rename(staged, directory / staged.filename());
    return directory / staged.filename();
}

std::string readText(const fs::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw std::runtime_error("cannot read " + path.string());
    }
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

void writeText(const fs::path& path, std::string_view text) {
    fs::create_directories(path.parent_path());
    if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) {
        throw std::runtime_error("cannot write " + path.string());
    }
}

}  // namespace graft::test
