cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES CXX)

find_package(Graft REQUIRED)
graft_add_plugin(game SOURCES game.cpp)
