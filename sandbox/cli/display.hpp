#pragma once

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <filesystem>
#include <string_view>

namespace graft::sandbox {

/// The window's interface for the loop and the commands. A window that is only for screenshots is
/// not shown on any screen.
class Display {
public:
    Display() = default;
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    virtual ~Display() = default;

    /// Takes the user's events, draws, and runs the commands that they stand for. False once the
    /// user has closed it.
    virtual bool refresh() = 0;

    /// Writes the keys and the pointer to the World, for the frame that is about to run.
    virtual void feedInput() = 0;

    virtual host::Status screenshot(const std::filesystem::path& file) = 0;
    /// Takes a handle as commands give it, or an empty text for none.
    virtual void select(const std::string& handle) = 0;
    virtual host::Status show(std::string_view panel) = 0;

    /// What it has last drawn: its size, the selection, and where its controls are.
    virtual host::Value describe() = 0;
};

}  // namespace graft::sandbox
