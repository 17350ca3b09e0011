cmake_minimum_required(VERSION 3.14)
project(consumer LANGUAGES CXX)

if(ONNXIO_URL)
    include(FetchContent)
    FetchContent_Declare(onnxio GIT_REPOSITORY "${ONNXIO_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(onnxio)
else()
    find_package(onnxio 1.0 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE onnxio::onnxio)

add_executable(compiled_consumer EXCLUDE_FROM_ALL compiled.cpp)
target_link_libraries(compiled_consumer PRIVATE onnxio::compiled)
