project('consumer', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=plain', 'warning_level=0'])
executable('consumer', 'main.cpp', dependencies: dependency('onnxio', version: '>=1.0'))
executable('compiled_consumer', 'compiled.cpp', dependencies: dependency('onnxio-compiled'), build_by_default: false)
