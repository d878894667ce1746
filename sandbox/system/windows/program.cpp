#include "system/program.hpp"

#include <graft/host/paths.hpp>

#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <algorithm>
#include <cstdio>
#include <memory>

namespace graft::sandbox {
namespace {

/// The console outlasts this program, so it gets its settings back.
class Utf8Console {
public:
    Utf8Console() {
        ::SetConsoleCP(CP_UTF8);
        ::SetConsoleOutputCP(CP_UTF8);
    }
    Utf8Console(const Utf8Console&) = delete;
    Utf8Console& operator=(const Utf8Console&) = delete;
    ~Utf8Console() {
        ::SetConsoleCP(input_);
        ::SetConsoleOutputCP(output_);
    }

private:
    UINT input_ = ::GetConsoleCP();
    UINT output_ = ::GetConsoleOutputCP();
};

}  // namespace

// `argv` has lost the letters that the system's code page lacks.
std::vector<std::string> beginProgram(int /*argc*/, const char* const* /*argv*/) {
    static const Utf8Console console;
    for (std::FILE* stream : {stdin, stdout, stderr}) {
        (void)::_setmode(::_fileno(stream), _O_BINARY);
    }
    int count = 0;
    const std::unique_ptr<LPWSTR, decltype(&::LocalFree)> words(
        ::CommandLineToArgvW(::GetCommandLineW(), &count), ::LocalFree);
    std::vector<std::string> texts(static_cast<std::size_t>(count));
    std::transform(words.get(), words.get() + count, texts.begin(),
                   [](LPCWSTR word) { return host::utf8Of(word); });
    return texts;
}

std::filesystem::path programFile() {
    std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
    name.resize(::GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
    return name;
}

std::optional<unsigned> columnsOfTerminal() {
    HANDLE output = ::GetStdHandle(STD_OUTPUT_HANDLE);
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    DWORD mode = 0;
    const bool redraws =
        ::GetConsoleScreenBufferInfo(output, &screen) != FALSE &&
        ::GetConsoleMode(output, &mode) != FALSE &&
        ::SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != FALSE;
    return redraws ? std::optional(static_cast<unsigned>(screen.dwSize.X)) : std::nullopt;
}

// Only a pipe tells how much is waiting. Anything else counts as having nothing yet.
std::optional<std::string> waitingInput() {
    HANDLE input = ::GetStdHandle(STD_INPUT_HANDLE);
    DWORD size = 0;
    if (::PeekNamedPipe(input, nullptr, 0, nullptr, &size, nullptr) == FALSE) {
        return ::GetLastError() == ERROR_BROKEN_PIPE ? std::nullopt
                                                     : std::optional<std::string>("");
    }
    std::string text(size, '\0');
    if (size != 0) {
        ::ReadFile(input, text.data(), size, &size, nullptr);
    }
    return text.substr(0, size);
}

}  // namespace graft::sandbox
