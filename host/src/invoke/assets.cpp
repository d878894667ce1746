#include "invoke/assets.hpp"

#include "base/text.hpp"
#include "base/unicode.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {
namespace {

bool sameBytes(const Assets::Bytes& one, const Assets::Bytes& other) {
    return one == other || (one && other && *one == *other);
}

}  // namespace

Status checkAssetName(std::string_view name) {
    constexpr std::size_t longest = 1024;
    if (name.size() > longest) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "an asset's name has at most ", longest, " bytes");
    }
    const std::filesystem::path path = pathFromUtf8(name);
    // Windows drops the dots and spaces at the end of a name.
    const auto isParentStep = [](const std::filesystem::path& step) {
        const std::string text = utf8Of(step);
        return text.starts_with("..") && text.find_first_not_of(". ") == std::string::npos;
    };
    const bool escapes =
        name.starts_with('/') ||
        name.find_first_of(std::string_view("\\:\0", 3)) != std::string_view::npos ||
        std::any_of(path.begin(), path.end(), isParentStep);
    if (name.empty() || escapes) {
        return failure(GRAFT_ERROR_INVALID_ARGUMENT, "\"", name,
                       R"(" is no asset's name, which is a relative path with "/" and no "..")");
    }
    return {};
}

void Assets::addFolder(const std::filesystem::path& folder, bool ofPlugins) {
    const std::filesystem::path normal = absolutePathOf(folder) / "";
    if (std::ranges::find(folders_, normal) == folders_.end()) {
        folders_.insert(
            folders_.end() - static_cast<std::ptrdiff_t>(ofPlugins ? 0 : pluginFolders_), normal);
        pluginFolders_ += ofPlugins ? 1 : 0;
    }
}

Assets::Source Assets::locate(std::string_view name) const {
    for (const std::filesystem::path& folder : folders_) {
        std::filesystem::path file = folder / pathFromUtf8(name);
        if (const std::optional<FileStamp> stamp = stampOf(file)) {
            return {std::move(file), stamp};
        }
    }
    return {};
}

Error Assets::missing(std::string_view name) const {
    std::vector<std::string> searched(folders_.size());
    std::ranges::transform(folders_, searched.begin(), utf8Of);
    return failure(GRAFT_ERROR_IO, "there is no asset \"", name, "\"",
                   searched.empty() ? "" : " in ", join(searched, " or "));
}

Result<std::filesystem::path> Assets::find(std::string_view name) const {
    if (const Status status = checkAssetName(name); !status) {
        return status.error();
    }
    Source source = locate(name);
    return source.stamp ? Result(std::move(source.file)) : missing(name);
}

Result<Assets::Bytes> Assets::fetch(std::string_view name) {
    if (const auto held = contents_->find(name); held != contents_->end() && held->second) {
        return held->second;
    }
    if (const Status status = checkAssetName(name); !status) {
        return status.error();
    }
    const auto known = sources_.find(name);
    if (known == sources_.end() && sources_.size() >= mostNames) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "at most ", mostNames, " assets can be asked for");
    }
    // An asset that the copied run did not find stays missing.
    const Source& source = known != sources_.end() && known->second.given
                               ? known->second
                               : (sources_[std::string(name)] = locate(name));
    Bytes& bytes = (*contents_)[std::string(name)];
    if (!source.stamp) {
        return missing(name);
    }
    Result<std::string> content = readFile(source.file, mostBytes);
    if (!content) {
        return content.error();
    }
    ++revision_;
    return bytes = std::make_shared<const std::string>(std::move(*content));
}

Result<std::string_view> Assets::read(std::string_view name, Form form) {
    const Result<Bytes> bytes = fetch(name);
    if (!bytes) {
        return bytes.error();
    }
    Source& source = sources_.find(name)->second;
    source.accepted = true;
    if (form == Form::text && !source.text) {
        constexpr std::string_view mark = "\xef\xbb\xbf";
        const Result<std::string> text = asUtf8(**bytes);
        if (!text) {
            return within(text.error(), name, ": ");
        }
        source.text =
            std::make_shared<const std::string>(*text, text->starts_with(mark) ? mark.size() : 0);
    }
    return std::string_view(form == Form::text ? *source.text : **bytes);
}

Status Assets::refuse(std::string_view name) {
    const auto found = sources_.find(name);
    if (found != sources_.end()) {
        found->second.accepted = false;
    }
    if (found == sources_.end() || !found->second.fallback) {
        return failure(GRAFT_ERROR_ABSENT, "there is no earlier ", name);
    }
    (*contents_)[found->first] = std::exchange(found->second.fallback, nullptr);
    found->second.accepted = true;
    found->second.text = nullptr;
    ++revision_;
    return {};
}

Status Assets::set(std::string_view name, std::string bytes) {
    Status status = checkAssetName(name);
    if (status) {
        sources_[std::string(name)].given = true;
        replace(std::string(name), std::move(bytes));
    }
    return status;
}

void Assets::replace(const std::string& name, std::string bytes) {
    const Bytes next = std::make_shared<const std::string>(std::move(bytes));
    const auto known = contents_->find(name);
    const Bytes old = known != contents_->end() ? known->second : nullptr;
    if (!sameBytes(old, next)) {
        Source& source = sources_[name];
        source.fallback = std::exchange(source.accepted, false) ? old : source.fallback;
        source.text = nullptr;
        contents_ = std::make_shared<AssetContents>(*contents_);
        (*contents_)[name] = next;
        ++revision_;
    }
}

void Assets::refresh(std::size_t count) {
    auto next = sources_.upper_bound(lastChecked_);
    for (std::size_t i = 0; i < std::min(count, sources_.size()); ++i, ++next) {
        next = next != sources_.end() ? next : sources_.begin();
        lastChecked_ = next->first;
        reloadIfChanged(next->first, next->second);
    }
}

void Assets::reloadIfChanged(const std::string& name, Source& source) {
    const Source now = source.given ? Source() : locate(name);
    if (!now.stamp || (now.stamp == source.stamp && now.file == source.file)) {
        return;
    }
    Result<FinishedFile> file = readFinishedFile(now.file, mostBytes);
    if (file || file.error().code != GRAFT_ERROR_INCOMPLETE_FILE) {
        source.file = now.file;
        source.stamp = now.stamp;
    }
    if (file) {
        replace(name, std::move(file->bytes));
    }
}

std::string_view Assets::nameOf(const std::filesystem::path& file) const {
    const auto found =
        !stampOf(file) ? sources_.end() : std::ranges::find_if(sources_, [&](const auto& entry) {
            return isSameFile(entry.second.file, file);
        });
    return found != sources_.end() ? found->first : std::string_view();
}

std::string Assets::nameFor(const std::filesystem::path& file) const {
    const std::filesystem::path whole = absolutePathOf(file);
    for (const std::filesystem::path& folder : folders_) {
        std::string name = utf8Of(whole.lexically_relative(folder));
        std::ranges::replace(name, '\\', '/');
        if (checkAssetName(name)) {
            return name;
        }
    }
    return utf8Of(file.filename());
}

Assets::Origin Assets::originOf(std::string_view name) const {
    const auto known = sources_.find(name);
    const Source source = known != sources_.end() ? known->second : locate(name);
    return {source.file, source.stamp};
}

void Assets::copyFrom(const Assets& other, const AssetContents& contents) {
    folders_ = other.folders_;
    contents_ = std::make_shared<AssetContents>(contents);
    for (const auto& [name, bytes] : contents) {
        const auto known = other.sources_.find(name);
        sources_[name] = {.file = known != other.sources_.end() ? known->second.file : "",
                          .given = true};
    }
}

bool haveSameBytes(const Assets::AssetContents& one, const Assets::AssetContents& other) {
    return std::ranges::all_of(one, [&](const auto& entry) {
        const auto found = other.find(entry.first);
        return found == other.end() || sameBytes(entry.second, found->second);
    });
}

}  // namespace graft::host
