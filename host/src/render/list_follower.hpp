#pragma once

#include "render/render_rows.hpp"
#include "storage/roster.hpp"

#include <graft/host/render_feed.hpp>

namespace graft::host {

class RowReader;

/// Keeps the rows of one selection equal to a World.
class ListFollower {
public:
    explicit ListFollower(RenderSelection selection);

    /// Makes the next `rows`, and gives the first thing that could not be read. If it throws, the
    /// rows are as they were.
    Status follow(const Storage& storage);
    /// The next `follow` will be given another World.
    void forgetWorld() { moment_ = 0; }

    const std::shared_ptr<const RenderRows>& rows() const { return rows_; }

private:
    void followActors(const Storage& storage, GraftMoment moment, RowReader& reader,
                      RenderRowsEditor& editor);

    RenderSelection selection_;
    std::shared_ptr<const RenderRows> rows_;
    std::uint64_t edition_ = 0;
    /// When `rows_` were read. Zero if everything has to be read again.
    GraftMoment moment_ = 0;
    ActorRoster roster_;
};

}  // namespace graft::host
