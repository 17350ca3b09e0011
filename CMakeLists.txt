# For FetchContent and add_subdirectory. Meson builds the command and the tests, and installs.
cmake_minimum_required(VERSION 3.14)
project(onnxio VERSION 1.1.0 LANGUAGES CXX)

set(onnxio_INCLUDE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/include")

add_library(onnxio INTERFACE)
add_library(onnxio::onnxio ALIAS onnxio)
target_include_directories(onnxio INTERFACE "${onnxio_INCLUDE_DIR}")
target_compile_features(onnxio INTERFACE cxx_std_20)

include(cmake/onnxioLibraries.cmake)
