sources = [
    'test_absurd.cpp',
    'test_dim.cpp',
    'test_infer.cpp',
]
scripts = {
    'test_declared.py': 'reference',
    'test_microsoft.py': 'runtime',
    'test_reference.py': 'reference',
    'test_runtime.py': 'runtime',
}
