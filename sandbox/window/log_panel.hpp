#pragma once

#include "log_book.hpp"

#include <string>

namespace graft::sandbox {

class LogPanel {
public:
    void draw(LogBook& book);

private:
    std::string wanted_;
    bool onlyProblems_ = false;
};

}  // namespace graft::sandbox
