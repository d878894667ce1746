#include "art.hpp"

#include <fstream>
#include <iostream>

void platformer::art::replaceFile(const std::filesystem::path& file, std::string_view bytes) {
    std::filesystem::path draft = file;
    draft += ".new";
    std::ofstream stream;
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    stream.open(draft, std::ios::binary);
    stream << bytes;
    stream.close();
    std::filesystem::rename(draft, file);
}

int main(int count, char** arguments) {
    if (count != 2) {
        std::cerr << "usage: platformer-artist FOLDER\n";
        return 2;
    }
    try {
        platformer::art::paintPictures(arguments[1]);
        platformer::art::composeSounds(arguments[1]);
    } catch (const std::exception& error) {
        std::cerr << "cannot write to " << arguments[1] << ": " << error.what() << '\n';
        return 1;
    }
    return 0;
}
