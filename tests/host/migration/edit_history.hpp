// A type whose fields, at every depth, are removed, restored, renamed and moved over several
// builds, and what each build has to hold of a value that the first was given.
#pragma once

#include "support/shapes.hpp"

#include <graft/host/value.hpp>

#include <map>
#include <set>
#include <string>

namespace graft::test {

class EditHistory {
public:
    static constexpr int lastBuild = 4;

    /// In the last build each field is there, and says where it came from.
    explicit EditHistory(Shape original);

    /// "s.Data" and "s.Other" as one build has them.
    struct Build {
        std::vector<Shape> shapes;
        std::vector<host::Value> values;
        /// The names of fields that have a value, and cannot hold it in this build.
        std::set<std::string> waiting;
    };
    Build build(int number, const host::Value& original) const;

    /// Whether a field in a list is ever renamed or moved before that is declared. What an element
    /// held meanwhile is a stand-in, which may leave it unrecognised afterwards.
    bool hasStandInsInLists() const { return hasStandInsInLists_; }

    /// Such as "late move out" and "depth 2".
    const std::set<std::string>& words() const { return words_; }

private:
    enum class Kind { none, remove, rename, moveIn, moveOut, moveAcross };

    /// The field is away from its first place in the builds from `first` to before `undone`.
    struct Edit {
        Kind kind = Kind::none;
        int first = 0;
        int declared = 0;
        int undone = 0;
    };

    struct Surroundings {
        int depth = 0;
        bool inList = false;
        /// The struct is itself a field of a struct, and keeps that name.
        bool canLeave = false;
        bool isRemoved = false;
    };

    class Viewer;

    void invent(const Shape& shape, Surroundings around);
    Edit inventEdit(Surroundings around);

    Shape original_;
    /// By the first name of the field.
    std::map<std::string, Edit> edits_;
    bool hasStandInsInLists_ = false;
    std::set<std::string> words_;
};

}  // namespace graft::test
