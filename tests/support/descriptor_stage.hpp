#pragma once

#include "support/stage.hpp"

namespace graft::test {

/// A Stage for plugins that describe themselves through the C ABI alone.
class DescriptorStage : public Stage {
protected:
    using Spoil = std::function<void(GraftTypeDesc&, std::vector<GraftField>&)>;

    /// The outcome of linking a plugin "raw".
    std::string link(std::function<void(GraftRegistrar*)> describe) {
        const auto run = [](GraftRegistrar* registrar, void* userData) -> GraftStatus {
            (*static_cast<decltype(describe)*>(userData))(registrar);
            return GRAFT_OK;
        };
        return outcome(runtime().link({sizeof(GraftPlugin), GRAFT_ABI_VERSION, GRAFT_TEXT("raw"),
                                       GRAFT_TEXT("1"), run, &describe}));
    }

    /// The same for a message "d.Raw" of two ints, after `spoil` has had its way with it.
    std::string linkStruct(const Spoil& spoil) {
        return link([&](GraftRegistrar* registrar) {
            std::vector<GraftField> fields{
                {sizeof(GraftField), GRAFT_TYPE_INT32, GRAFT_TEXT("a"), 0},
                {sizeof(GraftField), GRAFT_TYPE_INT32, GRAFT_TEXT("b"), 4}};
            GraftTypeDesc desc = structOf("d.Raw", fields, 8, 4);
            spoil(desc, fields);
            GraftTypeRef type = 0;
            registrar->api->addType(registrar, &desc, &type);
            registrar->api->addMessage(registrar, type);
        });
    }

    /// The same for structs "d.Level0" and so on. Each has so many fields of the one before, and
    /// the first has bytes.
    std::string linkLevels(const std::vector<std::uint32_t>& widths) {
        return link([&](GraftRegistrar* registrar) {
            GraftTypeRef type = GRAFT_TYPE_UINT8;
            std::uint32_t size = 1;
            for (std::size_t level = 0; level < widths.size(); ++level) {
                std::vector<std::string> names(widths[level]);
                std::vector<GraftField> fields(widths[level]);
                for (std::uint32_t i = 0; i < widths[level]; ++i) {
                    names[i] = "f" + std::to_string(i);
                    fields[i] = {sizeof(GraftField), type, detail::toText(names[i]), i * size};
                }
                size *= widths[level];
                const std::string name = "d.Level" + std::to_string(level);
                const GraftTypeDesc desc = structOf(name, fields, size, 1);
                registrar->api->addType(registrar, &desc, &type);
            }
            registrar->api->addMessage(registrar, type);
        });
    }

private:
    static GraftTypeDesc structOf(std::string_view name, const std::vector<GraftField>& fields,
                                  std::uint32_t size, std::uint32_t alignment) {
        GraftTypeDesc desc{};
        desc.structSize = sizeof(desc);
        desc.name = detail::toText(name);
        desc.size = size;
        desc.alignment = alignment;
        desc.fields = fields.data();
        desc.fieldCount = static_cast<std::uint32_t>(fields.size());
        return desc;
    }
};

}  // namespace graft::test
