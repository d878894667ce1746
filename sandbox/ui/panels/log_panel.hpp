#pragma once

#include "ui/log_buffer.hpp"

#include <string>

namespace graft::sandbox {

class LogPanel {
public:
    void draw(LogBuffer& log);

private:
    std::string wanted_;
    bool onlyProblems_ = false;
};

}  // namespace graft::sandbox
