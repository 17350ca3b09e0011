example_names = [
    'edit_model',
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
    examples += {name: executable(name, name + '.cpp', dependencies: needs)}
endforeach
