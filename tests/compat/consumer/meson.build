project('consumer', 'cpp', default_options: ['cpp_std=c++11', 'buildtype=plain'])
executable(
    'consumer',
    'main.cpp',
    cpp_args: '-DONNX_NAMESPACE=theirs',
    dependencies: dependency('onnxio-compat-protobuf', fallback: 'onnxio'),
)
