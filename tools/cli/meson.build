command_sources = [
]

if command_sources.length() > 0
    command = executable(
        'onnxio',
        command_sources,
        dependencies: [compiled_dep, cli11_dep, runtime_dep],
        install: not meson.is_subproject(),
    )
endif
