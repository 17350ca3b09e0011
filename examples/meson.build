example_names = [
    'edit_model',
    'fuse_pattern',
    'make_sample',
    'mnist',
    'to_float16',
]

# These also need ONNX Runtime.
runtime_example_names = [
    'run_model',
]

examples = {}
foreach name : example_names + (runtime_dep.found() ? runtime_example_names : [])
    needs = name in runtime_example_names ? [compiled_dep, runtime_dep] : [compiled_dep]
    # Optimising them would take minutes, and the codecs that they call are optimised anyway.
    program = executable(name, name + '.cpp', dependencies: needs, override_options: ['optimization=0'])
    examples += {name: program}
endforeach
