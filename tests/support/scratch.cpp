#include "support/scratch.hpp"
#include "support/checks.hpp"

#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

namespace graft::test {

Scratch::Scratch() {
    // Users' paths have spaces and other scripts in them, so these do too.
    do {
        path_ = fs::canonical(fs::temp_directory_path()) /
                pathFromUtf8("graft tëst 勇" + std::to_string(std::random_device()()));
    } while (!fs::create_directory(path_));
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path inBuild(std::string_view path) {
    return fs::absolute(pathFromUtf8(GRAFT_BINARY_DIR "/" + std::string(path))).make_preferred();
}

fs::path inSource(std::string_view path) {
    return fs::absolute(pathFromUtf8(GRAFT_SOURCE_DIR "/" + std::string(path))).make_preferred();
}

fs::path fixture(std::string_view name) {
    return inBuild("tests/fixtures/" + std::string(name) + GRAFT_SUFFIX);
}

fs::path install(std::string_view name, const fs::path& directory) {
    fs::path file = directory / (std::string(name.substr(0, name.rfind("_v"))) + GRAFT_SUFFIX);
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
    moveOver(staged, directory / staged.filename());
    return directory / staged.filename();
}

std::string readText(const fs::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw std::runtime_error("cannot read " + utf8Of(path));
    }
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

void writeText(const fs::path& path, std::string_view text) {
    fs::create_directories(path.parent_path());
    const auto write = [&] {
        return static_cast<bool>(std::ofstream(path, std::ios::binary) << text << std::flush);
    };
    // Windows lets nobody write a file while the watcher reads it.
    if (!(onWindows ? eventually(write) : write())) {
        throw std::runtime_error("cannot write " + utf8Of(path));
    }
}

void moveOver(const fs::path& from, const fs::path& to) {
    std::error_code error;
    eventually([&] {
        fs::rename(from, to, error);
        // MinGW gives the second for a folder that is being listed.
        return error != std::errc::permission_denied && error != std::errc::io_error;
    });
    if (error) {
        throw fs::filesystem_error("cannot rename", from, to, error);
    }
}

}  // namespace graft::test
