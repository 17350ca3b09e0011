# What the project's own programs build on, and the command.

threads_dep = host_machine.system() == 'emscripten' ? [] : dependency('threads')
compiled_dep = declare_dependency(dependencies: [onnxio_compiled_dep, json_dep, threads_dep])

runtime_prefix = get_option('runtime_prefix')
if runtime_prefix == '' or get_option('runtime').disabled()
    runtime_dep = dependency('libonnxruntime', required: get_option('runtime'), include_type: 'system')
    runtime_lib = runtime_dep.found() ? runtime_dep.get_variable(pkgconfig: 'libdir', default_value: '') : ''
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

# The command takes the header alone, and loads the library when it runs a model.
runtime_loading_dep = []
if runtime_dep.found()
    # The library of a prefix may need the newer libstdc++ beside it, which cannot be loaded once the
    # system's is. So the command carries its own. The sanitizers need a shared one, and get the prefix's.
    beside_its_libstdcpp = []
    if runtime_prefix != '' and host_machine.system() == 'linux'
        if get_option('b_sanitize') == 'none'
            beside_its_libstdcpp = cpp.get_supported_link_arguments('-static-libstdc++', '-static-libgcc')
        else
            beside_its_libstdcpp = '-Wl,-rpath,' + runtime_lib
        endif
    endif
    runtime_loading_dep = declare_dependency(
        link_args: beside_its_libstdcpp,
        dependencies: [
            runtime_dep.partial_dependency(compile_args: true, includes: true),
            dependency('dl', required: false),
        ],
    )
endif

cli11_dep = dependency('CLI11', required: wanted['command'], include_type: 'system')
if cli11_dep.found()
    subdir('cli')
endif
