#pragma once

#include <clocale>
#include <string>

namespace graft::lua {

/// While one exists, this thread has the "C" locale. Lua leaves it to the C library to write and
/// read numbers, to compare strings and to change their case.
class CLocale {
public:
    CLocale(const CLocale&) = delete;
    CLocale& operator=(const CLocale&) = delete;

#ifdef _WIN32
    CLocale() {
        std::setlocale(LC_ALL, "C");
    }
    ~CLocale() {
        std::setlocale(LC_ALL, outer_.c_str());
        _configthreadlocale(outerMode_);
    }

private:
    int outerMode_ = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    std::string outer_ = std::setlocale(LC_ALL, nullptr);
#else
    CLocale() = default;
    ~CLocale() {
        uselocale(outer_);
    }

private:
    static locale_t plain() {
        static const locale_t made = newlocale(LC_ALL_MASK, "C", nullptr);
        return made;
    }

    locale_t outer_ = uselocale(plain());
#endif
};

}  // namespace graft::lua
