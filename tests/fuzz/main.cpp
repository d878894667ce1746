// graft-fuzz --target=NAME [--seeds=FOLDER] [libFuzzer's arguments]
#include "support/scratch.hpp"
#include "targets.hpp"

#include <cstdint>
#include <cstdlib>
#include <iostream>

namespace {

const graft::fuzz::Target* chosen = nullptr;

/// libFuzzer leaves arguments with two dashes alone.
std::string_view option(std::span<char*> arguments, std::string_view prefix) {
    for (const std::string_view argument : arguments) {
        if (argument.starts_with(prefix)) {
            return argument.substr(prefix.size());
        }
    }
    return {};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* count, char*** values) {
    const std::span arguments(*values, static_cast<std::size_t>(*count));
    const bool lists = !option(arguments, "--list=").empty();
    for (const graft::fuzz::Target& target : graft::fuzz::targets()) {
        chosen = target.name == option(arguments, "--target=") ? &target : chosen;
        if (lists) {
            std::cout << target.name << "\n";
        }
    }
    if (lists) {
        std::exit(0);
    }
    if (chosen == nullptr) {
        std::cerr << "--target= takes one of the names that --list=all prints\n";
        std::exit(2);
    }
    if (const std::filesystem::path folder = option(arguments, "--seeds="); !folder.empty()) {
        int number = 0;
        for (const std::string& seed : chosen->seeds()) {
            graft::test::writeText(folder / ("seed-" + std::to_string(++number)), seed);
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen->run({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
