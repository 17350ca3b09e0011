# What the project's own programs build on, and the command.

json_dep = dependency('nlohmann_json', required: false, include_type: 'system')
threads_dep = host_machine.system() == 'emscripten' ? [] : dependency('threads')

# The library with its codecs compiled once, for the command, the examples and the tests.
header_dep = declare_dependency(
    compile_args: '-DONNXIO_SEPARATE_COMPILATION',
    dependencies: [onnxio_dep, json_dep, threads_dep],
)
compiled_dep = declare_dependency(
    link_with: static_library('codecs', 'codecs.cpp', dependencies: header_dep, build_by_default: false),
    dependencies: header_dep,
)

runtime_prefix = get_option('runtime_prefix')
if runtime_prefix == '' or get_option('runtime').disabled()
    runtime_dep = dependency('libonnxruntime', required: get_option('runtime'), include_type: 'system')
else
    runtime_lib = runtime_prefix / 'lib'
    runtime_dep = cpp.find_library('onnxruntime', dirs: runtime_lib, required: get_option('runtime'))
    if runtime_dep.found()
        # conda-forge keeps the headers one folder down, Microsoft's archives at the top.
        runtime_include = runtime_prefix / 'include'
        if fs.is_dir(runtime_include / 'onnxruntime')
            runtime_include = runtime_include / 'onnxruntime'
        endif
        runtime_dep = declare_dependency(
            compile_args: '-isystem' + runtime_include,
            # The library may need a newer libstdc++ than the compiler's, and brings it along.
            link_args: ['-Wl,-rpath,' + runtime_lib, '-Wl,--allow-shlib-undefined'],
            dependencies: runtime_dep,
        )
    endif
endif

cli11_dep = dependency('CLI11', required: wanted['command'], include_type: 'system')
if cli11_dep.found()
    subdir('cli')
endif
