// Figures are drawn as text, one letter a pixel. Ground and hills are computed.
#include "art.hpp"

#include <stb_image_write.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace platformer::art {
namespace {

constexpr int cell = 12;

/// Frames stand side by side, with a space between.
constexpr std::string_view hero = R"(
....oooo.... ....oooo.... ....oooo.... ....oooo....
...oooooo... ...oooooo... ...oooooo... ...oooooo...
...ossks.... ...ossks.... ...ossks.... ...ossks..s.
...osssss... ...osssss... ...osssss... .s.osssss.r.
....ssss.... ....ssss.... ....ssss.... .r..ssss.rr.
...wwwwww... ..wwwwwww... .wwwwwwww... .rrwwwwwwr..
..rrrrrrrr.. .srrrrrrrrs. ...rrrrrr... ...rrrrrr...
..srrrrrrs.. ...rrrrrr... ...rrsrrr... ...rrrrrr...
...bbwbbb... ...bbwbbb... ...bbwbbb... ...bbwbbb...
...rr..rr... ..rrr..rrr.. ....rrrr.... ..rrr..rrb..
...rr..rr... .brr....rr.. ....rrr..... .bb.....bb..
...bbb.bbb.. .bb.....bbb. ....bbbb.... ............
)";

constexpr std::string_view slime = R"(
............ ............
............ ............
............ ............
....pppp.... ............
...pppppp... ............
..pPpppppp.. ...pppppp...
..pPpwkpwk.. .ppPppppppp.
.ppppwkpwkp. .pPpppwkpwk.
.pppppppppp. ppppppwkpwkp
.ppppppkkpp. pppppppppppp
.pppppppppp. pppppppkkppp
..pppppppp.. .pppppppppp.
)";

constexpr std::string_view king = R"(
...y.yy.y... ...y.yy.y...
...yyyyyy... ...yyyyyy...
...yryyry... ...yryyry...
..pppppppp.. ..pppppppp..
.pPppppppppp .pPppkkpkkp.
.pPppwkpwkp. .pPppwrpwrp.
pppppwkpwkpp pppppppppppp
pppppppppppp ppppkwkkwkkp
ppppkkkkkkpp ppppkkkkkkkp
pppppwppwppp ppppkkrrrkkp
pppppppppppp pppppkkkkkpp
.pppppppppp. .pppppppppp.
)";

/// Two coins, key, lock, feather, wand; two flags, gate, crown, spikes, lantern; spark, bolt, and a
/// turret's base and head.
constexpr std::string_view things = R"(
............ ............ ............ ....mmmm.... .........ww. ........y...
............ ............ ............ ...m....m... .......wwww. .......yyy..
....oooo.... .....oo..... ............ ...m....m... ......wwwcw. ......yywyy.
...oyyyyo... ....oyyo.... .yyy........ ...m....m... .....wwwcww. .......yyy..
..oyywyyyo.. ....oywo.... yy.yy....... ..oooooooo.. ....wwwcww.. ......b.y...
..oywyyyyo.. ....oywo.... y...yyyyyyyy ..oyyyyyyo.. ...wwwcwww.. .....bb.....
..oyyyyyyo.. ....oyyo.... yy.yyoooyoyo ..oyykkyyo.. ...wwcwww... ....bb......
..oyyyyyyo.. ....oyyo.... .yyy....y.y. ..oyykkyyo.. ...wcwww.... ...bb.......
...oyyyyo... ....oyyo.... ............ ..oyyykyyo.. ...cww...... ..bb........
....oooo.... .....oo..... ............ ..oyyykyyo.. ..c......... .bb.........
............ ............ ............ ..oyyyyyyo.. .c.......... ............
............ ............ ............ ..oooooooo.. ............ ............
...y........ ...y........ ....mmmm.... ............ ............ .....kk.....
...w........ ...wrrr..... ..mmmbbmmm.. ............ ............ ....k..k....
...w........ ...wrrrrrr.. .mmbbbkbbmm. y....yy....y ............ ....kkkk....
...w........ ...wrrrrrrrr .mbbbbkbbbm. yy..yyyy..yy ............ ...kooook...
...w........ ...wrrrrrr.. mmbbbbkbbbmm yyy.yyyy.yyy ............ ...koyyok...
...w........ ...wrrr..... mmkkkkkkkkmm yyyyyyyyyyyy ............ ...kywwyk...
...wmm...... ...w........ mmbbbbkbbbmm yryyyuuyyyry .w...w...w.. ...kywwyk...
...wmmm..... ...w........ mmbbbykybbmm yyyyyuuyyyyy .w...w...w.. ...koyyok...
...wmmm..... ...w........ mmbbbbkbbbmm oooooooooooo wwm.wwm.wwm. ...kooook...
...wmm...... ...w........ mmkkkkkkkkmm ............ wwm.wwm.wwm. ....kkkk....
...w........ ...w........ mmbbbbkbbbmm ............ wmmmwmmmwmmm ............
..mmm....... ..mmm....... mmbbbbkbbbmm ............ MMMMMMMMMMMM ............
............ ............ ............ ............ ............ ............
............ ............ ............ ............ ............ ............
............ ............ ............ ............ ............ ............
.......y.... ............ ............ ....mmmm.... ............ ............
......ywy... .....rrr.... ............ ...mwmmmm... ............ ............
.c.cyywwwy.. ..r.rroor... ............ ...mmrrmmmmw ............ ............
..c.yywwwy.. ...rrroor... ....MMMM.... ...mmrrmmmmw ............ ............
......ywy... .....rrr.... ....MMMM.... ...mmmmmm... ............ ............
.......y.... ............ ...mMMMMm... ....mmmm.... ............ ............
............ ............ ..mmmmmmmm.. ............ ............ ............
............ ............ .mmrmmmmrmm. ............ ............ ............
............ ............ .MMMMMMMMMM. ............ ............ ............
)";

using Pixel = std::array<std::uint8_t, 4>;

Pixel colourOf(char letter) {
    static const std::map<char, Pixel> palette{
        {'.', {0, 0, 0, 0}},         {'k', {30, 24, 40, 255}},    {'w', {250, 250, 245, 255}},
        {'r', {220, 60, 60, 255}},   {'o', {215, 135, 30, 255}},  {'y', {255, 215, 70, 255}},
        {'g', {95, 185, 75, 255}},   {'G', {60, 140, 65, 255}},   {'c', {130, 215, 245, 255}},
        {'u', {40, 65, 170, 255}},   {'p', {150, 75, 195, 255}},  {'P', {215, 165, 240, 255}},
        {'s', {250, 200, 160, 255}}, {'b', {135, 88, 52, 255}},   {'B', {108, 68, 42, 255}},
        {'m', {150, 152, 168, 255}}, {'M', {100, 102, 122, 255}}, {'d', {48, 42, 68, 255}},
        {'D', {38, 33, 56, 255}},    {'h', {98, 158, 205, 255}},  {'H', {92, 160, 160, 255}}};
    return palette.at(letter);
}

/// `letterAt(x, y)` gives each pixel, with Y down.
template <class Painter>
void paint(const std::filesystem::path& file, int width, int height, Painter letterAt) {
    std::vector<Pixel> pixels;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            pixels.push_back(colourOf(letterAt(x, y)));
        }
    }
    std::string png;
    const auto append = [](void* text, void* bytes, int size) {
        static_cast<std::string*>(text)->append(static_cast<char*>(bytes),
                                                static_cast<std::size_t>(size));
    };
    if (stbi_write_png_to_func(append, &png, width, height, 4, pixels.data(), 0) == 0) {
        throw std::runtime_error("no memory for " + file.filename().string());
    }
    replaceFile(file, png);
}

void draw(const std::filesystem::path& file, std::string_view text) {
    const auto line = static_cast<int>(text.find('\n', 1));
    const int lines = static_cast<int>(text.size()) / line;
    paint(file, line / (cell + 1) * cell, lines, [&](int x, int y) {
        const int index = 1 + y * line + x + x / cell;
        return text.at(static_cast<std::size_t>(index));
    });
}

char earth(int x, int y) {
    return (x % cell * 7 + y % cell * 5) % 17 == 3 ? 'B' : 'b';
}

char grass(int x, int depth, int y) {
    const int blade = 3 + x * 5 % 3;
    if (depth > blade) {
        return earth(x, y);
    }
    return depth < blade - 1 ? 'g' : 'G';
}

bool isMortar(int x, int y) {
    return y % 6 == 5 || (x + y / 6 * 6) % cell == 0;
}

/// Grass, earth, stone, a plank, and the wall behind a hall.
char tile(int x, int y) {
    const std::array letters{grass(x, y, y), earth(x, y), isMortar(x, y) ? 'M' : 'm',
                             y < 4 ? (y == 3 || x % 6 == 0 ? 'B' : 'o') : '.',
                             isMortar(x, y) ? 'D' : 'd'};
    return letters.at(static_cast<std::size_t>(x / cell));
}

char hills(int x, int y) {
    const auto ridge = [x](double level, double size, double period) {
        return level + size * (std::sin(x / period) + 0.5 * std::sin(x / period * 2.3 + 1));
    };
    if (y > ridge(38, 8, 37)) {
        return 'H';
    }
    return y > ridge(18, 11, 53) ? 'h' : '.';
}

}  // namespace

void paintPictures(const std::filesystem::path& folder) {
    draw(folder / "hero.png", hero);
    draw(folder / "slime.png", slime);
    draw(folder / "king.png", king);
    draw(folder / "things.png", things);
    paint(folder / "tiles.png", 5 * cell, cell, tile);
    paint(folder / "hills.png", 120 * cell, 10 * cell, hills);
    paint(folder / "ramp.png", 3 * cell, 2 * cell, [](int x, int y) {
        const int depth = y - (2 * cell - 1 - 2 * x / 3);
        return depth < 0 ? '.' : grass(x, depth, y);
    });
}

}  // namespace platformer::art
