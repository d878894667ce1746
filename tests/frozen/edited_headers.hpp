#pragma once

#include "declarations.hpp"

#include <regex>

namespace graft::test {

template <class... Parts>
std::string joined(const Parts&... parts) {
    std::string text;
    (text.append(parts), ...);
    return text;
}

/// A copy of frozen headers, by default of ABI 1's, to change as a later or an earlier release
/// might have.
class EditedHeaders {
public:
    EditedHeaders() : EditedHeaders(frozenHeaders(), "graft/abi") {}
    /// `edit` looks for a header in the folder `within`.
    EditedHeaders(const fs::path& include, fs::path within) : within_(std::move(within)) {
        fs::copy(include, folder(), fs::copy_options::recursive);
    }

    fs::path folder() const { return scratch_ / "include"; }

    /// Replaces the first match of a regular expression. It throws if there is none.
    EditedHeaders& edit(const std::string& header, const std::string& pattern,
                        const std::string& replacement) {
        const fs::path file = folder() / within_ / header;
        const std::string before = readText(file);
        const std::string after = std::regex_replace(before, std::regex(pattern), replacement,
                                                     std::regex_constants::format_first_only);
        if (after == before) {
            throw std::runtime_error(header + " has no " + pattern);
        }
        writeText(file, after);
        return *this;
    }

    EditedHeaders& append(const std::string& header, const std::string& name,
                          const std::string& member) {
        return edit(header, "\\} " + name + ";", member + ";\n$&");
    }

    EditedHeaders& raiseVersion(unsigned to) {
        return edit("base.h", "GRAFT_ABI_VERSION 1U",
                    "GRAFT_ABI_VERSION " + std::to_string(to) + "U");
    }

private:
    fs::path within_;
    Scratch scratch_;
};

}  // namespace graft::test
