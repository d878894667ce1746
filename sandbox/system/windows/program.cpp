#include "system/program.hpp"

#include <graft/host/paths.hpp>

#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <utility>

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

HANDLE reservedOutput = nullptr;

template <class Function>
Function* functionIn(HMODULE library, const char* name) {
    return reinterpret_cast<Function*>(reinterpret_cast<void*>(::GetProcAddress(library, name)));
}

/// The calls of one C runtime. Each has descriptors and streams of its own.
struct CRuntime {
    std::intptr_t (*handleOf)(int);
    int (*close)(int);
    int (*dup2)(int, int);
    int (*setvbuf)(std::FILE*, char*, int, std::size_t);
    std::array<std::FILE*, 2> outputs;
};

/// The Universal C Runtime is a part of Windows 10, and plugins by MSVC use it.
CRuntime universalCRuntime() {
    HMODULE library = ::LoadLibraryExW(L"ucrtbase.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
    const auto stream = functionIn<std::FILE*(unsigned)>(library, "__acrt_iob_func");
    return {functionIn<std::intptr_t(int)>(library, "_get_osfhandle"),
            functionIn<int(int)>(library, "_close"),
            functionIn<int(int, int)>(library, "_dup2"),
            functionIn<int(std::FILE*, char*, int, std::size_t)>(library, "setvbuf"),
            {stream(1), stream(2)}};
}

/// Windows has no wait that serves pipes, files and consoles alike, so a thread does the reading.
/// The thread lasts as long as the process, and touches no heap.
class InputReader {
public:
    std::optional<std::string> read(std::chrono::milliseconds timeout) {
        if (thread_ == nullptr) {
            return std::nullopt;
        }
        if (!std::exchange(isReading_, true)) {
            ::SetEvent(asked_);
        }
        if (::WaitForSingleObject(done_, static_cast<DWORD>(timeout.count())) != WAIT_OBJECT_0) {
            return "";
        }
        isReading_ = false;
        return size_ != 0 ? std::optional(std::string(bytes_.data(), size_)) : std::nullopt;
    }

private:
    static DWORD WINAPI keepReading(void* context) {
        auto& self = *static_cast<InputReader*>(context);
        while (::WaitForSingleObject(self.asked_, INFINITE) == WAIT_OBJECT_0) {
            self.size_ = 0;
            ::ReadFile(::GetStdHandle(STD_INPUT_HANDLE), self.bytes_.data(),
                       static_cast<DWORD>(self.bytes_.size()), &self.size_, nullptr);
            ::SetEvent(self.done_);
        }
        return 0;
    }

    HANDLE asked_ = ::CreateEventW(nullptr, FALSE, FALSE, nullptr);
    HANDLE done_ = ::CreateEventW(nullptr, FALSE, FALSE, nullptr);
    std::array<char, 1U << 16U> bytes_{};
    DWORD size_ = 0;
    bool isReading_ = false;
    HANDLE thread_ = ::CreateThread(nullptr, 0, keepReading, this, 0, nullptr);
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

void reserveStandardOutput() {
    ::DuplicateHandle(::GetCurrentProcess(), ::GetStdHandle(STD_OUTPUT_HANDLE),
                      ::GetCurrentProcess(), &reservedOutput, 0, FALSE, DUPLICATE_SAME_ACCESS);
    const CRuntime own{::_get_osfhandle, ::_close, ::_dup2, std::setvbuf, {stdout, stderr}};
    const CRuntime universal = universalCRuntime();
    own.close(1);
    own.dup2(2, 1);
    // Both runtimes held the closed handle. Usually the new handle has got the same number.
    if (universal.handleOf(1) != own.handleOf(1)) {
        universal.close(1);
        universal.dup2(2, 1);
    }
    for (const CRuntime& runtime : {own, universal}) {
        for (std::FILE* stream : runtime.outputs) {
            runtime.setvbuf(stream, nullptr, _IONBF, 0);
        }
    }
    ::SetStdHandle(STD_OUTPUT_HANDLE, ::GetStdHandle(STD_ERROR_HANDLE));
}

bool writeReservedOutput(std::string_view bytes) {
    constexpr std::size_t mostAtOnce = std::size_t{1} << 24U;
    for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
        const auto size = static_cast<DWORD>(std::min(bytes.size(), mostAtOnce));
        if (::WriteFile(reservedOutput, bytes.data(), size, &written, nullptr) == FALSE) {
            return false;
        }
    }
    return true;
}

void setDefaultVariable(const char* variable, const std::filesystem::path& value) {
    const std::filesystem::path name = variable;
    if (::GetEnvironmentVariableW(name.c_str(), nullptr, 0) == 0) {
        ::SetEnvironmentVariableW(name.c_str(), value.c_str());
    }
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

std::optional<std::string> readInput(std::chrono::milliseconds timeout) {
    static InputReader reader;
    return reader.read(timeout);
}

}  // namespace graft::sandbox
