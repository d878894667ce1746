// That the docs lead somewhere, and name all that there is.
#include "frozen/declarations.hpp"
#include "pages.hpp"
#include "support/pilot.hpp"

#include <algorithm>
#include <regex>
#include <sstream>

namespace graft::test {
namespace {

std::vector<std::string> anchorsOf(const fs::path& page) {
    std::vector<std::string> anchors = matchesOf("\n#+ (.*)", "\n" + readText(page));
    for (std::string& anchor : anchors) {
        anchor = std::regex_replace(anchor, std::regex(R"(\]\(.*\)|[^\w -])"), "");
        std::ranges::transform(anchor, anchor.begin(), [](unsigned char letter) {
            return static_cast<char>(letter == ' ' ? '-' : std::tolower(letter));
        });
    }
    return anchors;
}

/// Whether it is a word of something in backquotes.
testing::AssertionResult showsName(const std::string& page, const std::string& name) {
    for (const std::string& code : matchesOf("`([^`\n]+)`", page)) {
        if (code.find(name) != std::string::npos &&
            std::ranges::count(matchesOf(R"(([\w-]+))", code), name) > 0) {
            return testing::AssertionSuccess();
        }
    }
    return testing::AssertionFailure() << name << " is missing";
}

/// Its classes, enums and public functions, by the way that clang-format lays them out.
std::vector<std::string> publicNamesIn(const fs::path& header) {
    const std::regex declaration(
        R"(^(?:enum class|class|struct) (\w+)|^(?:    )?(?!return|static_assert)[\w\[][^=(]*[ *&](\w+)\()");
    const std::regex forMacrosOrStd("^[Gg]raft|^std$");
    std::vector<std::string> names;
    std::istringstream lines(readText(header));
    bool inDetail = false;
    bool isHidden = false;
    for (std::string line; std::getline(lines, line) && !line.starts_with("#define");) {
        inDetail = line.ends_with("detail {") || (inDetail && !line.starts_with("}  // namespace"));
        isHidden = line == "private:" || line == "protected:" || (isHidden && line != "};");
        std::smatch found;
        if (!inDetail && !isHidden && line.find("operator") == std::string::npos &&
            std::regex_search(line, found, declaration) &&
            !std::regex_search(found.str(1) + found.str(2), forMacrosOrStd)) {
            names.push_back(found.str(1) + found.str(2));
        }
    }
    return names;
}

TEST(Docs, EveryLinkLeadsToAFileAndAHeading) {
    for (const fs::path& page : pages()) {
        for (const std::string& link : matchesOf(R"(\]\(([^): ]+)\))", readText(page))) {
            const std::size_t hash = link.find('#');
            const fs::path file = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
            ASSERT_TRUE(fs::exists(file)) << page << ": " << link;
            EXPECT_TRUE(hash == std::string::npos ||
                        std::ranges::count(anchorsOf(file), link.substr(hash + 1)) > 0)
                << page << ": " << link;
        }
    }
}

TEST(Docs, TheReadmeListsEveryPage) {
    const std::string readme = readText(inSource("README.md"));
    for (const fs::path& page : pages()) {
        EXPECT_TRUE(page.stem() == "README" ||
                    readme.find(fs::relative(page, inSource("")).string()) != std::string::npos)
            << page;
    }
}

TEST(Docs, TheAbiReferenceHasEveryTableEntryAndStatus) {
    const std::string page = readText(inSource("docs/c-abi.md"));
    const Declarations abi(todaysHeaders());
    for (const auto& [name, members] : abi.structs) {
        for (std::size_t i = 0; name.ends_with("Api") && i < members.size(); ++i) {
            EXPECT_TRUE(showsName(page, i == 0 ? name : members[i].name)) << name;
        }
    }
    const auto statuses = matchesOf(R"re(\d, "(\w+)")re", abi.macros.at("GRAFT_STATUS_TABLE(ROW)"));
    EXPECT_GT(statuses.size(), 40U);
    for (const std::string& status : statuses) {
        EXPECT_TRUE(showsName(page, status));
    }
}

TEST(Docs, TheHostsPageForCHasEveryFunction) {
    const std::string page = readText(inSource("docs/c-host.md"));
    const Declarations api(inSource("host/include"), "graft/host.h");
    EXPECT_GT(api.functions.size(), 60U);
    for (const auto& [name, prototype] : api.functions) {
        EXPECT_TRUE(showsName(page, name));
    }
}

TEST(Docs, TheSdkReferenceHasEveryPublicName) {
    const std::string page = readText(inSource("docs/sdk.md"));
    int names = 0;
    for (const fs::path& header : fs::directory_iterator(todaysHeaders() / "graft")) {
        for (const std::string& name :
             header.extension() == ".hpp" ? publicNamesIn(header) : std::vector<std::string>()) {
            EXPECT_TRUE(showsName(page, name)) << header;
            ++names;
        }
    }
    EXPECT_GT(names, 200);
}

TEST(Docs, TheSandboxPageHasEveryOptionAndTheConsolePageEveryCommand) {
    const Scratch empty;
    const std::vector<std::string> options =
        matchesOf(R"(\n  (--[\w-]+))", mustRun(sandbox({"run", "--help"})));
    const std::vector<std::string> commands =
        matchesOf(R"([\[,]"(\w+))", Pilot({empty.path(), "--headless"}).json("help"));
    EXPECT_GT(options.size() + commands.size(), 80U);
    for (const auto& [page, names] :
         {std::pair("docs/sandbox.md", options), {"docs/console.md", commands}}) {
        for (const std::string& name : names) {
            EXPECT_TRUE(showsName(readText(inSource(page)), name));
        }
    }
}

}  // namespace
}  // namespace graft::test
