#pragma once

#include "catalog/description.hpp"
#include "invoke/context.hpp"
#include "invoke/environment.hpp"
#include "reload/build_file.hpp"

#include <graft/abi/plugin.h>

#include <memory>

namespace graft::host {

class CodeStore;
struct LoadedCode;

/// One build of a plugin: its description, and its code. The code retires with this object.
class Module {
public:
    /// Runs the static initialisers of the plugin and its libraries, and its description.
    static Result<std::unique_ptr<Module>> open(BuildFilePtr buildFile, Environment& environment,
                                                CodeStore& codeStore);

    /// For a plugin that is part of the program.
    static Result<std::unique_ptr<Module>> link(const GraftPlugin& plugin,
                                                Environment& environment);

    /// A linked plugin for a second Runtime, which must not outlive `lender`.
    static std::unique_ptr<Module> borrow(const Module& lender, Environment& environment);

    Module(BuildFilePtr buildFile, Environment& environment);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;
    ~Module();

    const Description& description() const { return description_; }
    const std::string& name() const { return description_.name; }
    /// These are null for a linked plugin.
    const BuildFile* file() const { return file_.get(); }
    const BuildFilePtr& sharedFile() const { return file_; }
    LoadedCode* code() const { return code_; }
    Build& build() { return build_; }
    /// Of the path of its file, since comparing paths is slow.
    std::size_t originHash() const { return originHash_; }

    /// Runs the destructors of its closures, once nothing else points into it.
    void release() noexcept;

    /// From now on its contexts refuse every call.
    void abandon() noexcept;

private:
    void adopt(Description description);
    void adoptLinked(Description description);

    BuildFilePtr file_;
    std::size_t originHash_ = file_ ? hash_value(file_->origin) : 0;
    CodeStore* codeStore_ = nullptr;
    LoadedCode* code_ = nullptr;
    Build build_;
    Description description_;
};

}  // namespace graft::host
