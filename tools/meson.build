# What the project's own programs build on, and the command.

threads_dep = host_machine.system() == 'emscripten' ? [] : dependency('threads')
compiled_dep = declare_dependency(dependencies: [onnxio_compiled_dep, json_dep, threads_dep])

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
