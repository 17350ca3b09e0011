# The files that find_package(onnxio) reads. They are templates, so that installing needs no CMake.
package_dir = get_option('datadir') / 'cmake/onnxio'

# A path relative to the package's own folder lets the installed tree move.
include_dir = '${CMAKE_CURRENT_LIST_DIR}'
foreach level : package_dir.split('/')
    include_dir = include_dir / '..'
endforeach
if import('fs').is_absolute(package_dir)
    include_dir = get_option('prefix')
endif

foreach name : ['onnxioConfig.cmake', 'onnxioConfigVersion.cmake']
    configure_file(
        input: name + '.in',
        output: name,
        configuration: {
            'INCLUDE_DIR': include_dir / get_option('includedir'),
            'VERSION': meson.project_version(),
            'MAJOR': meson.project_version().split('.')[0],
        },
        install_dir: package_dir,
    )
endforeach
install_data('onnxioLibraries.cmake', install_dir: package_dir)
