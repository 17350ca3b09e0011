frame_sources = [
    'console.cpp',
    'format.cpp',
    'interruptions.cpp',
    'json.cpp',
    'main.cpp',
    'model_io.cpp',
    'options.cpp',
    'other_models.cpp',
    'platform.cpp',
]

# The files of the commands, which main.cpp lists too.
command_sources = [
    'check.cpp',
    'compare.cpp',
    'convert.cpp',
    'data_files.cpp',
    'diff.cpp',
    'edit.cpp',
    'extract.cpp',
    'fixing.cpp',
    'float16.cpp',
    'infer_shapes.cpp',
    'input_values.cpp',
    'inspect.cpp',
    'inspect_cost.cpp',
    'inspect_weights.cpp',
    'merge.cpp',
    'mobile.cpp',
    'run.cpp',
    'simplify.cpp',
    'tf.cpp',
    'weights.cpp',
]

command_args = []
if runtime_dep.found()
    command_sources += [
        'compare_report.cpp',
        'run_files.cpp',
        'run_inputs.cpp',
        'run_library.cpp',
        'run_results.cpp',
        'run_session.cpp',
        'run_sizes.cpp',
    ]
    command_args += '-DONNXIO_WITH_RUNTIME'
    place = configuration_data()
    place.set_quoted('ONNXIO_RUNTIME_FOLDER', runtime_lib.replace('\\', '/'))
    configure_file(output: 'runtime_folder.hpp', configuration: place)
endif

# CLI11 takes long to optimise, and runs for a moment only.
parser = static_library(
    'parser',
    'parser.cpp',
    dependencies: [onnxio_dep, cli11_dep],
    override_options: ['optimization=0'],
)

command = executable(
    'onnxio',
    frame_sources + command_sources,
    cpp_args: command_args,
    link_with: parser,
    dependencies: [compiled_dep, runtime_loading_dep],
    install: not meson.is_subproject(),
)
