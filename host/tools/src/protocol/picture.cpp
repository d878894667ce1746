#include <graft/tools/members.hpp>
#include <graft/tools/picture.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace graft::tools {
namespace {

/// Names each member of a picture once, for both directions. `Stream` passes the leaves.
template <class Stream>
class PictureWalk : public Stream {
public:
    using Stream::pass;
    using Stream::Stream;

    void pass(Picture& picture) {
        all(picture.hasShapes, picture.camera.centre, picture.camera.height,
            picture.look.background, picture.look.ambient, picture.look.lights, picture.shapes,
            picture.sprites, picture.particles, picture.leftOut, picture.lamps, picture.captions,
            picture.wires, picture.bars, picture.texts, picture.selection, picture.selectedAt);
    }

private:
    template <class... Parts>
    void all(Parts&... parts) {
        (pass(parts), ...);
    }

    template <class Enum>
    void passMember(Enum& member, Enum last) {
        auto number = static_cast<std::uint32_t>(member);
        pass(number);
        member = static_cast<Enum>(std::min(number, static_cast<std::uint32_t>(last)));
    }

    void pass(bool& flag) { passMember(flag, true); }
    void pass(Vec3& vector) { all(vector.x, vector.y, vector.z); }
    void pass(core::Color& colour) { all(colour.r, colour.g, colour.b, colour.a); }
    void pass(Wire& wire) { all(wire.points, wire.colour); }

    void pass(Figure& figure) {
        passMember(figure.form, core::Form::wedge);
        all(figure.centre.x, figure.centre.y, figure.right, figure.up, figure.colour,
            figure.sprite);
    }

    void pass(core::Sprite& sprite) {
        all(sprite.image, sprite.columns, sprite.rows, sprite.frame, sprite.flipX, sprite.flipY,
            sprite.tiled, sprite.smooth);
        sprite.columns = std::max(sprite.columns, 1U);
        sprite.rows = std::max(sprite.rows, 1U);
    }

    void pass(Lamp& lamp) {
        passMember(lamp.light.kind, core::LightKind::sun);
        all(lamp.light.color, lamp.light.intensity, lamp.light.range, lamp.light.cone,
            lamp.pose.position, lamp.pose.rotation);
    }

    void pass(Caption& caption) {
        passMember(caption.text.align, core::Align::right);
        all(caption.text.text, caption.text.height, caption.text.color, caption.position);
    }

    void pass(core::ScreenBar& bar) {
        passMember(bar.anchor, core::Anchor::bottomRight);
        all(bar.value, bar.offset, bar.size, bar.color, bar.background);
    }

    void pass(core::ScreenText& text) {
        passMember(text.anchor, core::Anchor::bottomRight);
        all(text.text, text.offset, text.height, text.color);
    }

    template <class Element>
    void pass(std::vector<Element>& list) {
        auto count = static_cast<std::uint32_t>(list.size());
        pass(count);
        list.resize(Stream::boundedCount(count));
        for (Element& element : list) {
            pass(element);
        }
    }

    template <class Held>
    void pass(std::optional<Held>& maybe) {
        bool isThere = maybe.has_value();
        pass(isThere);
        if (isThere) {
            pass(maybe ? *maybe : maybe.emplace());
        }
    }
};

/// A number is 32 bits, as letters from "a" to "p". A Value for each is too slow for a viewport.
/// The low halves of its bytes come first, and then the high halves.
constexpr std::size_t lettersOfNumber = 8;
constexpr std::uint64_t eachLetterA = 0x6161616161616161;
constexpr std::uint64_t lowHalves = 0x0F0F0F0F0F0F0F0F;

class PictureWriter {
public:
    explicit PictureWriter(std::size_t expected) { numbers_.reserve(expected * lettersOfNumber); }

    void pass(float number) { pass(std::bit_cast<std::uint32_t>(number)); }
    void pass(std::uint32_t number) {
        const std::uint64_t spread =
            (number | std::uint64_t{number & 0xF0F0F0F0U} << 28U) & lowHalves;
        numbers_.append(
            std::bit_cast<std::array<char, lettersOfNumber>>(spread + eachLetterA).data(),
            lettersOfNumber);
    }
    void pass(const std::string& text) { texts_.emplace_back(text); }
    static std::size_t boundedCount(std::size_t count) { return count; }

    host::Value finish() {
        host::Value value;
        value.set("numbers", std::move(numbers_));
        value.set("texts", std::move(texts_));
        return value;
    }

private:
    std::string numbers_;
    host::Value::List texts_;
};

/// What is missing reads as zero.
class PictureReader {
public:
    explicit PictureReader(const host::Value& value) : texts_(elementsOf(value, "texts")) {
        if (const auto* numbers = memberOrNull(value, "numbers").as<std::string>()) {
            numbers_ = *numbers;
        }
    }

    void pass(float& number) { number = std::bit_cast<float>(takeNumber()); }
    void pass(std::uint32_t& number) { number = takeNumber(); }
    void pass(std::string& text) {
        text = texts_.empty() ? "" : textOf(std::exchange(texts_, texts_.subspan(1)).front());
    }

    /// Each element has at least three numbers.
    std::size_t boundedCount(std::size_t count) const {
        return std::min(count, numbers_.size() / lettersOfNumber / 3);
    }

private:
    std::uint32_t takeNumber() {
        if (numbers_.size() < lettersOfNumber) {
            return 0;
        }
        std::uint64_t letters = 0;
        std::memcpy(&letters, numbers_.data(), lettersOfNumber);
        numbers_.remove_prefix(lettersOfNumber);
        const std::uint64_t spread = (letters - eachLetterA) & lowHalves;
        return static_cast<std::uint32_t>(spread | (spread >> 32U) << 4U);
    }

    std::string_view numbers_;
    std::span<const host::Value> texts_;
};

}  // namespace

host::Value valueOfPicture(Picture picture) {
    constexpr std::size_t forEachFigure = 14;
    constexpr std::size_t forTheRest = 4096;
    PictureWalk<PictureWriter> walk(
        forEachFigure *
            (picture.shapes.size() + picture.particles.size() + picture.sprites.size()) +
        forTheRest);
    walk.pass(picture);
    return walk.finish();
}

Picture pictureIn(const host::Value& value) {
    Picture picture;
    PictureWalk<PictureReader>(value).pass(picture);
    for (std::vector<Figure>* figures : {&picture.shapes, &picture.particles}) {
        std::erase_if(*figures, [&](const Figure& figure) {
            return figure.sprite > picture.sprites.size() || !core::isFinite(figure.centre) ||
                   !std::isfinite(figure.radius());
        });
    }
    if (picture.selection && !std::isfinite(picture.selection->radius())) {
        picture.selection.reset();
    }
    if (!core::isFinite(picture.camera.centre) || !std::isnormal(picture.camera.height)) {
        picture.camera = {};
    }
    return picture;
}

}  // namespace graft::tools
