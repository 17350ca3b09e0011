project(
    'onnxio',
    'cpp',
    version: '1.0.0',
    license: 'MIT',
    meson_version: '>=1.0.0',
    default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=3'],
)

# The library: a folder of headers, with no flag and nothing to link.
onnxio_dep = declare_dependency(include_directories: include_directories('include'))
meson.override_dependency('onnxio', onnxio_dep)

if not meson.is_subproject()
    install_subdir('include/onnxio', install_dir: get_option('includedir'))
    install_data('LICENSE', install_dir: get_option('datadir') / 'licenses/onnxio')
    import('pkgconfig').generate(
        name: 'onnxio',
        description: 'Read, edit and write ONNX models from C++20 headers',
        install_dir: get_option('datadir') / 'pkgconfig',
    )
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

cpp = meson.get_compiler('cpp')
fs = import('fs')
add_project_arguments(
    cpp.get_supported_arguments('-Wconversion', '-Wsign-conversion', '-Wshadow', '-Wold-style-cast'),
    language: 'cpp',
)

subdir('tools')
if wanted['examples'].allowed()
    subdir('examples')
endif
if wanted['tests'].allowed()
    subdir('tests')
endif
