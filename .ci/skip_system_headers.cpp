// A plugin for clang-tidy. Version 14 runs every check over the system's headers and then discards
// what it finds there, which is most of its time. This check keeps the others out of those headers.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using clang::ast_matchers::MatchFinder;

class SkipSystemHeaders : public clang::tidy::ClangTidyCheck {
public:
    using ClangTidyCheck::ClangTidyCheck;

    void registerMatchers(MatchFinder* finder) override {
        finder->addMatcher(clang::ast_matchers::decl().bind("any"), this);
    }

    // The walk copies the scope just after it has matched the whole unit. The scope is then widened
    // again, since a check that follows a call into a system header asks for the parents there.
    void check(const MatchFinder::MatchResult& match) override {
        clang::ASTContext& context = *match.Context;
        if (match.Nodes.getNodeAs<clang::TranslationUnitDecl>("any") != nullptr) {
            context.setTraversalScope(ownDeclarations(context));
            isNarrowed_ = true;
        } else if (std::exchange(isNarrowed_, false)) {
            context.setTraversalScope({context.getTranslationUnitDecl()});
        }
    }

private:
    static std::vector<clang::Decl*> ownDeclarations(const clang::ASTContext& context) {
        std::vector<clang::Decl*> own;
        for (clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
            const clang::SourceLocation place = declaration->getLocation();
            if (place.isInvalid() || !context.getSourceManager().isInSystemHeader(place)) {
                own.push_back(declaration);
            }
        }
        return own;
    }

    bool isNarrowed_ = false;
};

class Module : public clang::tidy::ClangTidyModule {
public:
    void addCheckFactories(clang::tidy::ClangTidyCheckFactories& factories) override {
        factories.registerCheck<SkipSystemHeaders>("graft-skip-system-headers");
    }
};

const clang::tidy::ClangTidyModuleRegistry::Add<Module> registration("graft", "Graft's checks");

}  // namespace
