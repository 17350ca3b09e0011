project(
    'onnxio',
    'cpp',
    version: '1.1.0',
    license: 'MIT',
    meson_version: '>=1.0.0',
    default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=3'],
)

cpp = meson.get_compiler('cpp')
if not meson.is_subproject()
    add_project_arguments(
        cpp.get_supported_arguments('-Wconversion', '-Wsign-conversion', '-Wshadow', '-Wold-style-cast'),
        language: 'cpp',
    )
endif

# The library: a folder of headers, with no flag and nothing to link.
onnxio_dep = declare_dependency(include_directories: include_directories('include'))
meson.override_dependency('onnxio', onnxio_dep)

# The same with the codecs and passes compiled once. It is built only for a program that links it.
compiled_sources = []
parts = [
    'codecs',
    'convert',
    'cost',
    'edit',
    'graph',
    'ir',
    'mobile',
    'ops',
    'opsets',
    'ort',
    'passes',
    'safetensors',
    'shapes',
    'simplify',
    'tensorflow',
]
foreach part : parts
    compiled_sources += files('include/onnxio/compiled' / part + '.cpp')
endforeach
# Once a subproject has found the system's nlohmann_json, Meson refuses the parent's own copy.
json_dep = declare_dependency()
if not (meson.is_subproject() and cpp.has_header('nlohmann/json.hpp'))
    json_dep = dependency('nlohmann_json', required: false, include_type: 'system')
endif
install_compiled = get_option('install_compiled') and not meson.is_subproject()
compiled = static_library(
    'onnxio-compiled',
    compiled_sources,
    cpp_args: '-DONNXIO_COMPILED',
    dependencies: [onnxio_dep, json_dep],
    build_by_default: install_compiled,
    install: install_compiled,
)
onnxio_compiled_dep = declare_dependency(
    compile_args: '-DONNXIO_COMPILED',
    link_with: compiled,
    dependencies: onnxio_dep,
)
meson.override_dependency('onnxio-compiled', onnxio_compiled_dep)

# The classes with libprotobuf's interface. Only their own file needs C++20, so its users keep their standard.
compat = static_library(
    'onnxio-compat',
    'include/onnxio/compat/compat.cpp',
    dependencies: [onnxio_dep, json_dep],
    override_options: ['cpp_std=c++20'],
    build_by_default: install_compiled,
    install: install_compiled,
)
onnxio_compat_dep = declare_dependency(
    include_directories: 'include/onnxio/compat/onnx_root',
    link_with: compat,
    dependencies: onnxio_dep,
)
onnxio_compat_protobuf_dep = declare_dependency(
    include_directories: 'include/onnxio/compat/protobuf_root',
    dependencies: onnxio_compat_dep,
)
meson.override_dependency('onnxio-compat', onnxio_compat_dep)
meson.override_dependency('onnxio-compat-protobuf', onnxio_compat_protobuf_dep)

if not meson.is_subproject()
    install_subdir('include/onnxio', install_dir: get_option('includedir'))
    install_data('LICENSE', install_dir: get_option('datadir') / 'licenses/onnxio')
    import('pkgconfig').generate(
        name: 'onnxio',
        description: 'Read, edit and write ONNX models from C++20 headers',
        install_dir: get_option('datadir') / 'pkgconfig',
    )
    if install_compiled
        import('pkgconfig').generate(
            name: 'onnxio-compiled',
            description: 'onnxio with its codecs and passes compiled once',
            libraries: ['-L${libdir}', '-lonnxio-compiled'],
            extra_cflags: '-DONNXIO_COMPILED',
            install_dir: get_option('datadir') / 'pkgconfig',
        )
        import('pkgconfig').generate(
            name: 'onnxio-compat',
            description: 'The ONNX classes of libprotobuf, without libprotobuf',
            libraries: ['-L${libdir}', '-lonnxio-compat'],
            subdirs: ['onnxio/compat/onnx_root', '.'],
            install_dir: get_option('datadir') / 'pkgconfig',
        )
        import('pkgconfig').generate(
            name: 'onnxio-compat-protobuf',
            description: 'Stand-ins for the google/protobuf headers that go with onnxio-compat',
            requires: 'onnxio-compat',
            subdirs: 'onnxio/compat/protobuf_root',
            install_dir: get_option('datadir') / 'pkgconfig',
        )
    endif
    subdir('cmake')
endif

# A subproject stops here, unless its parent enables a program by name.
wanted = {}
foreach feature : ['command', 'examples', 'tests']
    wanted += {feature: get_option(feature).disable_auto_if(meson.is_subproject())}
endforeach
if wanted['command'].disabled() and wanted['examples'].disabled() and wanted['tests'].disabled()
    subdir_done()
endif

fs = import('fs')
subdir('tools')
if wanted['examples'].allowed()
    subdir('examples')
endif
if wanted['tests'].allowed()
    subdir('tests')
endif
