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
