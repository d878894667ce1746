// An engine with a spdlog of its own beside the static host.
#include <graft/host/runtime.hpp>

#include <spdlog/spdlog.h>

int main() {
    spdlog::set_pattern("engine: %v");
    spdlog::set_level(spdlog::level::err);
    graft::host::Runtime runtime;
    runtime.log({graft::LogLevel::info, "game", "through the host"});
    spdlog::log(spdlog::level::err, spdlog::string_view_t("through its own"));
}
