# The targets that hold code, for a clone and for an installed package. The consumer's own compiler builds
# them from the sources under `onnxio_INCLUDE_DIR`, and only where something links them.

if(NOT TARGET onnxio::compiled)
    file(GLOB onnxio_compiled_sources "${onnxio_INCLUDE_DIR}/onnxio/compiled/*.cpp")
    add_library(onnxio_compiled STATIC EXCLUDE_FROM_ALL ${onnxio_compiled_sources})
    add_library(onnxio::compiled ALIAS onnxio_compiled)
    target_include_directories(onnxio_compiled PUBLIC "${onnxio_INCLUDE_DIR}")
    target_compile_definitions(onnxio_compiled PUBLIC ONNXIO_COMPILED)
    target_compile_features(onnxio_compiled PUBLIC cxx_std_20)
    target_link_libraries(onnxio_compiled PRIVATE $<TARGET_NAME_IF_EXISTS:nlohmann_json::nlohmann_json>)
    set_target_properties(onnxio_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

# The classes with libprotobuf's interface. Only their own file needs C++20, so its users keep their standard.
if(NOT TARGET onnxio::compat)
    set(onnxio_compat_dir "${onnxio_INCLUDE_DIR}/onnxio/compat")
    add_library(onnxio_compat STATIC EXCLUDE_FROM_ALL "${onnxio_compat_dir}/compat.cpp")
    add_library(onnxio::compat ALIAS onnxio_compat)
    target_include_directories(onnxio_compat PUBLIC "${onnxio_compat_dir}/onnx_root" "${onnxio_INCLUDE_DIR}")
    target_link_libraries(onnxio_compat PRIVATE $<TARGET_NAME_IF_EXISTS:nlohmann_json::nlohmann_json>)
    target_compile_features(onnxio_compat PRIVATE cxx_std_20)
    set_target_properties(onnxio_compat PROPERTIES POSITION_INDEPENDENT_CODE ON)

    add_library(onnxio_compat_protobuf INTERFACE)
    add_library(onnxio::compat_protobuf ALIAS onnxio_compat_protobuf)
    target_include_directories(onnxio_compat_protobuf INTERFACE "${onnxio_compat_dir}/protobuf_root")
    target_link_libraries(onnxio_compat_protobuf INTERFACE onnxio_compat)
endif()
